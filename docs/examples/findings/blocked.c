/* Finding: a callback blocked the loop. It sleeps, where it should start a timer and return. */
#include "strm.h"

static void dawdle(strm_stream *strm, void *line) {
  usleep(200 * 1000);
  strm_emit(strm, line, NULL);
}

int main(void) {
  strm_stream *slow = strm_alloc_stream(strm_task_filt, dawdle, NULL, NULL);
  strm_connect(strm_readio(0), slow);
  strm_connect(slow, strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
