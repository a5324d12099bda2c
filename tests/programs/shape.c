/* Sends a few items through any graph. Usage: shape FROM TO [FROM TO]...
 * The operands name streams. The first is the producer, and one named "fail" fails. */
#include "strm.h"

#define MOST_STREAMS 4096
#define ITEMS 3

/* A stream passes on only so many items, so that they do not circle for ever. */
static struct stage {
  const char *name;
  strm_stream *strm;
  int passed;
} stages[MOST_STREAMS];

static void produce(strm_stream *strm, void *unused) {
  (void)unused;
  struct stage *stage = strm->data;
  if (stage->passed++ < ITEMS)
    strm_emit(strm, "item", produce);
  else
    strm_close(strm);
}

static void pass_on(strm_stream *strm, void *item) {
  struct stage *stage = strm->data;
  if (strcmp(stage->name, "fail") == 0)
    strm_fail(strm, "it was told <b>to</b>");
  else if (stage->passed++ < ITEMS)
    strm_emit(strm, item, NULL);
}

static strm_stream *named(const char *name) {
  struct stage *stage = stages;
  while (stage->name != NULL && strcmp(stage->name, name) != 0)
    stage++;
  if (stage->name == NULL) {
    stage->name = name;
    stage->strm = stage == stages ? strm_alloc_stream(strm_task_prod, produce, NULL, stage)
                                  : strm_alloc_stream(strm_task_filt, pass_on, NULL, stage);
    strm_set_name(stage->strm, name);
  }
  return stage->strm;
}

int main(int argc, char **argv) {
  if (argc > MOST_STREAMS)
    return 2;
  for (int i = 1; i + 1 < argc; i += 2) {
    strm_stream *from = named(argv[i]);
    strm_connect(from, named(argv[i + 1]));
  }
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
