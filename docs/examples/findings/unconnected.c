/* Finding: a stream was never connected. Nothing is printed, as nothing leads to the writer. */
#include "strm.h"

static void pass(strm_stream *strm, void *line) {
  strm_emit(strm, line, NULL);
}

int main(void) {
  strm_stream *filter = strm_alloc_stream(strm_task_filt, pass, NULL, NULL);
  strm_stream *out = strm_writeio(1);
  strm_connect(strm_readio(0), filter);
  (void)out; /* strm_connect(filter, out) belongs here */
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
