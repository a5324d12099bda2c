/* A value stream that prints the longest line of its input. The runtime frees all the others. */
#include "strm_stage.h"

static void keep_if_longer(strm_stream *strm, void *item) {
  strm_value *longest = strm->data, *line = item;
  if (!strm_is_string(longest) || strm_string_length(line) > strm_string_length(longest)) {
    strm_value_drop(longest);
    *longest = strm_value_move(line); /* otherwise the runtime drops it when this returns */
  }
}

/* Nil is not sent, so no input gives no output. After a failure the runtime drops the value. */
static void emit_longest(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit_value(strm, strm->data, NULL);
}

int main(void) {
  strm_value longest = strm_nil();
  strm_stream *filter = strm_value_stream(strm_task_filt, keep_if_longer, emit_longest, &longest);

  strm_connect(strm_read_lines(0), filter);
  strm_connect(filter, strm_write_lines(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
