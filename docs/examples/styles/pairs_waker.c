/* Joins lines in pairs. Each poll starts from the top, and the state says what is left to do. */
#include "lines.h"
#include "strm_future.h"

struct pairs {
  strm_value line; /* the first of a pair, or a whole pair that is yet to be emitted */
  int is_whole;
};

static strm_poll pairs_poll(void *state, const strm_context *cx) {
  struct pairs *pairs = state;
  for (;;) {
    strm_value next;
    if (pairs->is_whole && strm_poll_emit(cx, &pairs->line) == STRM_PENDING)
      return STRM_PENDING;
    pairs->is_whole = 0;
    if (strm_poll_recv(cx, &next) == STRM_PENDING)
      return STRM_PENDING;
    if (pairs->line.type == NULL && next.type == NULL)
      return STRM_READY;
    pairs->is_whole = pairs->line.type != NULL;
    pairs->line = pairs->is_whole ? join(&pairs->line, &next) : next;
  }
}

static void pairs_drop(void *state) {
  strm_value_drop(&((struct pairs *)state)->line);
  free(state);
}

static strm_stream *pairs_waker(void) {
  strm_future future = {pairs_poll, pairs_drop, strm_allocate(sizeof(struct pairs))};
  return strm_future_stream(strm_task_filt, future);
}

int main(void) {
  return filter_lines("pairs", pairs_waker());
}
