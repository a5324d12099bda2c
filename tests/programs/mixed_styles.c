/* Runs the examples of docs/examples/styles/ in one pipeline, from standard input to output:
 *
 *     mixed_styles 'go {...}; go {...}' pairs_waker go count_coroutine go
 *
 * Each `go` stands for the next block of the program, which connects nothing itself. */
#include "core/stream.h"
#include "lang/lang.h"

/* Each example's main() gets a name of its own, made from the number of its inclusion. */
#define PASTE(a, b) a##b
#define NUMBERED(number) PASTE(example_main_, number)
#define main NUMBERED(__COUNTER__)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "docs/examples/styles/count_callback.c"
#include "docs/examples/styles/count_coroutine.c"
#include "docs/examples/styles/count_waker.c"
#include "docs/examples/styles/pairs_callback.c"
#include "docs/examples/styles/pairs_coroutine.c"
#include "docs/examples/styles/pairs_waker.c"
/* NOLINTEND(bugprone-suspicious-include) */
#undef main

/* Passes three lines on, and closes under the stages before it, wherever they are waiting. */
static void take_three(strm_stream *strm, void *unused) {
  (void)strm, (void)unused;
  strm_value line;
  for (int i = 0; i < 3 && strm_co_recv(&line); i++)
    strm_co_emit(&line);
}

static strm_stream *three(void) {
  return strm_coroutine(strm_task_filt, take_three, NULL, 0);
}

#define MAKER(name)                                                                                \
  { #name, name }

static const struct {
  const char *name;
  strm_stream *(*make)(void);
} makers[] = {MAKER(pairs_callback),  MAKER(pairs_coroutine), MAKER(pairs_waker), MAKER(three),
              MAKER(count_coroutine), MAKER(count_callback),  MAKER(count_waker)};

static strm_stream *make_stage(const char *name, strm_stream **next_block) {
  for (size_t i = 0; i < sizeof makers / sizeof *makers; i++)
    if (strcmp(name, makers[i].name) == 0)
      return makers[i].make();
  strm_stream *block = *next_block;
  *next_block = strm_next_open(block);
  return block;
}

/* This is the loop's first task, so the program has made its blocks and none has run. */
static void connect_stages(strm_stream *none, void *names) {
  (void)none;
  strm_stream *next_block = strm_oldest_open(), *last = strm_read_lines(0);
  for (char **name = names; *name != NULL; name++) {
    strm_stream *stage = make_stage(*name, &next_block);
    strm_connect(last, stage);
    last = stage;
  }
  strm_connect(last, strm_write_lines(1));
}

int main(int argc, char **argv) {
  struct program *program = argc > 2 ? program_compile("blocks", argv[1], strlen(argv[1])) : NULL;
  if (program == NULL)
    return 2;
  strm_task_push(NULL, connect_stages, argv + 2);
  int succeeded = program_run(program, NULL);
  program_free(program);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
