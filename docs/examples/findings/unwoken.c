/* Finding: a stage was never woken. It pauses after a line, and nothing ever resumes it. */
#include "strm_stage.h"

static void pace(strm_stream *strm, void *line) {
  strm_emit_value(strm, line, NULL);
  strm_pause(strm, NULL); /* a timer whose callback calls strm_resume belongs here */
}

int main(void) {
  strm_stream *pacer = strm_value_stream(strm_task_filt, pace, NULL, NULL);
  strm_connect(strm_readio(0), pacer);
  strm_connect(pacer, strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
