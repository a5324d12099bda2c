/* Finding: the program died in a task. It takes for granted that every line has a colon. */
#include "strm.h"

static void keep_value(strm_stream *strm, void *line) {
  char *colon = strchr(line, ':');
  if (colon == NULL)
    abort(); /* strm_fail(strm, "a line has no colon") belongs here */
  strm_emit(strm, colon + 1, NULL);
}

int main(void) {
  strm_stream *filter = strm_alloc_stream(strm_task_filt, keep_value, NULL, NULL);
  strm_connect(strm_readio(0), filter);
  strm_connect(filter, strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
