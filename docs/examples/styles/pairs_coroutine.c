/* Joins lines in pairs. The place is the stack: `first` is an ordinary local variable. */
#include "lines.h"
#include "strm_coroutine.h"

static void pairs_body(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  strm_value first, second;
  while (strm_co_recv(&first)) {
    strm_co_recv(&second);
    strm_value pair = join(&first, &second);
    strm_co_emit(&pair);
  }
}

static strm_stream *pairs_coroutine(void) {
  return strm_coroutine(strm_task_filt, pairs_body, NULL, 0);
}

int main(void) {
  return filter_lines("pairs", pairs_coroutine());
}
