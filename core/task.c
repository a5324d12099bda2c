/* The loop's queue, and the counts that tell what each stream still has to do. */
#include "core/task.h"

#include "core/hold.h"
#include "core/parcel.h"
#include "core/stream.h"

static strm_queue task_q = {
    .mutex = PTHREAD_MUTEX_INITIALIZER, .cond = PTHREAD_COND_INITIALIZER, .is_traced = true};

/* Promised tasks. Only the loop's thread counts them, and a task counts until the loop takes it
 * from the queue. So there is no moment at which it is neither waited for nor queued. */
static size_t io_wait_num;

static void put_in_task_q(const strm_task *task) {
  strm_queue_put(&task_q, task);
}

static bool take_from_task_q(strm_task *task) {
  return strm_queue_take(&task_q, task);
}

static void sleep_on_task_q(void) {
  strm_queue_sleep(&task_q);
}

struct strm_queue_ops strm_queue_ops = {.put = put_in_task_q,
                                        .post = put_in_task_q,
                                        .take = take_from_task_q,
                                        .sleep = sleep_on_task_q};

/* ---- Pushing ---- */

static strm_task new_task(strm_stream *strm, strm_func func, void *data, enum strm_task_kind kind) {
  strm->tasks++;
  return (strm_task){.strm = strm,
                     .func = func,
                     .data = data,
                     .stream_id = strm->id,
                     .kind = kind,
                     .epoch = strm->epoch};
}

static void push(strm_stream *strm, strm_func func, void *data, enum strm_task_kind kind) {
  strm_task task = new_task(strm, func, data, kind);
  strm_queue_ops.put(&task);
}

/* Another thread may not touch the stream's counts; strm_task_take() does that for it. */
static void post(strm_stream *strm, strm_func func, void *data) {
  strm_queue_ops.post(&(strm_task){.strm = strm,
                                   .func = func,
                                   .data = data,
                                   .stream_id = strm != NULL ? strm->id : STRM_NO_STREAM,
                                   .kind = STRM_TASK_POSTED});
}

void strm_task_push(strm_stream *strm, strm_func func, void *data) {
  if (strm == NULL || !strm_on_loop_thread) {
    post(strm, func, data);
    return;
  }
  if (strm->phase == STRM_CLOSED && (strm->traits & STRM_VALUES))
    return;
  strm->own_tasks++;
  push(strm, func, data, STRM_TASK_OWN);
}

void strm_task_push_item(strm_stream *src, strm_stream *dst, void *item) {
  (void)src;
  strm_hold_item_arrived(dst);
  push(dst, dst->start_func, item, STRM_TASK_ITEM);
}

void strm_task_push_close(strm_stream *strm, void (*name)(strm_stream *)) {
  push(strm, (strm_func)(void (*)(void))name, NULL, STRM_TASK_CLOSE);
}

/* ---- Promises ---- */

strm_task strm_task_promise(strm_stream *strm, strm_func func) {
  io_wait_num++;
  strm->own_tasks++;
  return new_task(strm, func, NULL, STRM_TASK_READY);
}

void strm_task_keep_promise(const strm_task *task) {
  if (strm_on_loop_thread)
    strm_queue_ops.put(task);
  else
    strm_queue_ops.post(task);
}

void strm_task_withdraw_promise(const strm_task *task) {
  io_wait_num--;
  strm_task_finish(task);
}

bool strm_io_waiting(void) {
  return io_wait_num > 0;
}

/* ---- Taking ---- */

bool strm_task_take(strm_task *task) {
  if (!strm_queue_ops.take(task))
    return false;
  if (task->kind == STRM_TASK_READY)
    io_wait_num--;
  if (task->kind == STRM_TASK_POSTED && task->strm != NULL)
    task->strm->tasks++;
  return true;
}

static void finish_item(strm_stream *strm, void *item) {
  if (strm->traits & STRM_VALUES)
    strm_parcel_free(item);
  strm_hold_item_left(strm);
}

void strm_task_finish(const strm_task *task) {
  strm_stream *strm = task->strm;
  if (strm == NULL)
    return;
  if (task->kind == STRM_TASK_ITEM)
    finish_item(strm, task->data);
  else if ((task->kind == STRM_TASK_OWN || task->kind == STRM_TASK_READY) && !strm_is_stale(task))
    strm->own_tasks--;
  if (--strm->tasks == 0 && strm->phase == STRM_CLOSED)
    strm_retire(strm);
}
