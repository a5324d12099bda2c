/* A producer that counts, at a steady rate. */
#include "io/descriptor.h"
#include "strm_net.h"

struct ticker {
  double period_ms;
  double due_ms;
  int64_t count;
};

static void tick_cb(strm_stream *strm, void *unused);

/* Counting from when the last tick was due keeps the rate from drifting. After a long delay it
 * counts from now, so the missed ticks do not come in a burst. */
static void wait_for_tick(strm_stream *strm, void *unused) {
  (void)unused;
  struct ticker *ticker = strm->data;
  double now_ms = (double)strm_system_ops.now() / 1e6;
  ticker->due_ms += ticker->period_ms;
  if (ticker->count == 0 || ticker->due_ms < now_ms)
    ticker->due_ms = now_ms + ticker->period_ms;
  strm_timer_start(strm, ticker->due_ms - now_ms, tick_cb);
}

static void tick_cb(strm_stream *strm, void *unused) {
  struct ticker *ticker = strm->data;
  strm_value count = strm_int(++ticker->count);
  wait_for_tick(strm, unused);
  strm_emit_value(strm, &count, NULL);
}

static void tick_close(strm_stream *strm, void *unused) {
  (void)unused;
  free(strm->data);
  strm->data = NULL;
}

strm_stream *strm_tick(double ms) {
  struct ticker *ticker = strm_allocate(sizeof *ticker);
  ticker->period_ms = ms;
  strm_stream *strm = strm_value_stream(strm_task_prod, wait_for_tick, tick_close, ticker);
  strm_set_name(strm, "tick");
  return strm;
}
