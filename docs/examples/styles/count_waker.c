/* Reads a count, then numbers that many lines. What lives across a wait is in the state. */
#include "lines.h"
#include "strm_future.h"

struct counting {
  long done, count;
  strm_value result; /* yet to be emitted, unless it is nil */
};

static strm_poll count_poll(void *state, const strm_context *cx) {
  struct counting *at = state;
  strm_value line;
  while (strm_poll_emit(cx, &at->result) == STRM_READY && strm_poll_recv(cx, &line) == STRM_READY) {
    if (line.type == NULL) {
      if (at->done < at->count)
        strm_fail(cx->strm, TOO_FEW_LINES);
      return STRM_READY;
    }
    if (at->done < at->count)
      at->result = numbered(++at->done, at->count, &line);
    else
      *at = (struct counting){.count = count_in(&line)};
    if (at->count < 0) {
      strm_fail(cx->strm, NOT_A_COUNT);
      return STRM_READY;
    }
  }
  return STRM_PENDING;
}

static void count_drop(void *state) {
  strm_value_drop(&((struct counting *)state)->result);
  free(state);
}

static strm_stream *count_waker(void) {
  strm_future future = {count_poll, count_drop, strm_allocate(sizeof(struct counting))};
  return strm_future_stream(strm_task_filt, future);
}

int main(void) {
  return filter_lines("count", count_waker());
}
