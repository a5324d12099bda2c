/* Sends 100 items through many plain streams: `streams chain|fan-out|fan-in COUNT`. */
#include "strm.h"

#define ITEMS 100

static long arrived;

static void produce(strm_stream *strm, void *unused) {
  (void)unused;
  if ((*(int *)strm->data)++ < ITEMS)
    strm_emit(strm, "item", produce);
  else
    strm_close(strm);
}

static void pass_on(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void count(strm_stream *strm, void *item) {
  (void)strm, (void)item;
  arrived++;
}

static void free_data(strm_stream *strm, void *unused) {
  (void)unused;
  free(strm->data);
}

static strm_stream *new_source(void) {
  return strm_alloc_stream(strm_task_prod, produce, free_data, calloc(1, sizeof(int)));
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int is_chain = strcmp(argv[1], "chain") == 0, is_fan_in = strcmp(argv[1], "fan-in") == 0;
  long streams = strtol(argv[2], NULL, 10);
  strm_stream *from = NULL, *sink = strm_alloc_stream(strm_task_cons, count, NULL, NULL);
  for (long i = 0; i < streams; i++) {
    strm_stream *stage = strm_alloc_stream(strm_task_filt, pass_on, NULL, NULL);
    if (from == NULL || is_fan_in)
      from = new_source();
    strm_connect(from, stage);
    if (!is_chain || i == streams - 1)
      strm_connect(stage, sink);
    if (is_chain)
      from = stage;
  }
  return strm_loop() && arrived == ITEMS * (is_chain ? 1 : streams) ? EXIT_SUCCESS : EXIT_FAILURE;
}
