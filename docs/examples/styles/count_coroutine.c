/* Reads a count, then numbers that many lines. Only a coroutine can wait in a function it calls. */
#include "lines.h"
#include "strm_coroutine.h"

static void number_lines(long count) {
  for (long done = 0; done < count; done++) {
    strm_value line;
    if (!strm_co_recv(&line)) {
      strm_co_fail(TOO_FEW_LINES);
      return;
    }
    line = numbered(done + 1, count, &line);
    strm_co_emit(&line);
  }
}

static void count_body(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  for (strm_value line; strm_co_recv(&line);) {
    long count = count_in(&line);
    if (count < 0)
      strm_co_fail(NOT_A_COUNT);
    number_lines(count);
  }
}

static strm_stream *count_coroutine(void) {
  return strm_coroutine(strm_task_filt, count_body, NULL, 0);
}

int main(void) {
  return filter_lines("count", count_coroutine());
}
