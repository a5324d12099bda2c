/* Connecting streams, and sending plain items along the connections. */
#include "core/emit.h"

#include "core/close.h"
#include "core/parcel.h"
#include "core/task.h"

/* ---- strm_connect ---- */

/* Links the two, and counts `src` among the sources that `dst` must outlive. */
static void add_receiver(strm_stream *src, strm_stream *dst) {
  strm_flush_gathered();
  strm_link(src, dst);
  if (src->phase == STRM_CLOSED) {
    strm_tell_closed(src, dst);
    return;
  }
  dst->open_sources++;
  dst->phase = STRM_OPEN; /* if its input had ended, it has begun again */
}

static void start_once(strm_stream *producer) {
  if (!producer->has_started && strm_is_open(producer))
    strm_task_push(producer, producer->start_func, NULL);
  producer->has_started = true;
}

int strm_connect(strm_stream *src, strm_stream *dst) {
  if (dst->mode == strm_task_prod || !strm_takes_items(dst))
    return 0;
  add_receiver(src, dst);
  if (src->mode == strm_task_prod)
    start_once(src);
  return 1;
}

/* ---- strm_emit ---- */

/* Pushes the start_func of the receiver that `node` stands for. */
static void push_item(strm_stream *src, strm_stream *node, void *item) {
  strm_stream *dst = node->receiver;
  if (!strm_can_send(src, dst))
    return;
  if (dst->traits & STRM_VALUES)
    item = strm_parcel(strm_plain(item));
  strm_send_ops.deliver(src, dst, item);
}

void strm_push_callback(strm_stream *strm, strm_func cb) {
  if (strm->phase != STRM_CLOSED)
    strm_task_push(strm, cb, NULL);
}

/* The receivers go first. So by the time that `cb` emits the next item, they have had this one. */
static void push_receivers_then_callback(strm_stream *strm, void *item, strm_func cb) {
  for (strm_stream *node = strm->dst; node != NULL; node = node->nextd)
    push_item(strm, node, item);
  if (cb != NULL)
    strm_push_callback(strm, cb);
}

static void emit_for_other_thread(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void push_for_other_thread(strm_stream *strm, void *cb) {
  strm_push_callback(strm, (strm_func)cb);
}

/* Only the loop's thread may walk the graph, so the emit itself becomes a task. So does the push
 * of `cb`, which must come after those of the receivers. */
static void hand_emit_to_loop(strm_stream *strm, void *item, strm_func cb) {
  strm_task_push(strm, emit_for_other_thread, item);
  if (cb != NULL)
    strm_task_push(strm, push_for_other_thread, (void *)cb);
}

void strm_emit(strm_stream *strm, void *item, strm_func cb) {
  if (!strm_on_loop_thread) {
    hand_emit_to_loop(strm, item, cb);
    return;
  }
  TRACE(EMIT, .stream = strm->id, .count = 1);
  push_receivers_then_callback(strm, item, cb);
}
