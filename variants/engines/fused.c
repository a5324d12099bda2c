/* The `fused` engine: along a straight chain, emit calls the next stage instead of queueing it.
 * Whenever that could change what a stage sees, the item goes through the queue as before. */
#include "core/close.h"
#include "core/hold.h"
#include "core/parcel.h"
#include "core/stream.h"
#include "core/task.h"
#include "variants/engines/rungs.h"

static unsigned depth;

bool strm_can_call(const strm_stream *src, strm_stream *dst) {
  /* A 2015 callback may rely on emit running nothing, and no stage runs before the loop does. */
  if (!(src->traits & dst->traits & STRM_FUSIBLE) || !src->is_running)
    return false;
  /* The item must not overtake a task of the receiver, nor come round a cycle into its call. */
  if (dst->tasks > 0 || dst->is_running || dst->phase != STRM_OPEN)
    return false;
  /* If some stream may be about to close, this item may turn out not to be needed. */
  return depth < STRM_DEEPEST_CALL && !dst->is_paused && !strm_has_unwanted() && !strm_is_held(dst);
}

void strm_begin_call(const strm_stream *src, strm_stream *dst, size_t count) {
  TRACE(CALL, .stream = dst->id, .func = dst->start_func, .other = src->id, .count = count);
  dst->is_running = true;
  depth++;
}

void strm_end_call(strm_stream *dst) {
  strm_flush_gathered();
  depth--;
  dst->is_running = false;
  TRACE(RETURN, .stream = dst->id);
}

static bool is_straight(const strm_stream *src, const strm_stream *dst) {
  return src->dst == src->last_dst && dst->open_sources == 1;
}

static void call_or_push(strm_stream *src, strm_stream *dst, void *item) {
  if (!is_straight(src, dst) || !strm_can_call(src, dst)) {
    strm_task_push_item(src, dst, item);
    return;
  }
  strm_begin_call(src, dst, 1);
  dst->start_func(dst, item);
  strm_end_call(dst);
  if (dst->traits & STRM_VALUES)
    strm_parcel_free(item);
}

void strm_install_fused(void) {
  strm_send_ops.deliver = call_or_push;
}
