/* Wakers: the calls through any waker's table, and the table of a task's own. */
#include "variants/styles/waker.h"

#include "core/task.h"

/* ---- Any waker ---- */

strm_waker strm_waker_clone(const strm_waker *waker) {
  return waker->table != NULL ? waker->table->clone(waker->data) : *waker;
}

/* A wake or a drop may run anything, so the waker leaves its place first. */
static strm_waker take_out(strm_waker *place) {
  strm_waker waker = *place;
  *place = (strm_waker){0};
  return waker;
}

void strm_waker_wake(strm_waker *waker) {
  strm_waker taken = take_out(waker);
  if (taken.table != NULL)
    taken.table->wake(taken.data);
}

void strm_waker_wake_by_ref(const strm_waker *waker) {
  if (waker->table != NULL)
    waker->table->wake_by_ref(waker->data);
}

void strm_waker_drop(strm_waker *waker) {
  strm_waker taken = take_out(waker);
  if (taken.table != NULL)
    taken.table->drop(taken.data);
}

int strm_waker_will_wake(const strm_waker *a, const strm_waker *b) {
  return a->data == b->data && a->table == b->table;
}

/* To wake an equal waker would have the future polled, register and be woken again, for ever. */
void strm_waker_register(strm_waker *slot, const strm_waker *waker) {
  if (strm_waker_will_wake(slot, waker))
    return;
  strm_waker old = *slot;
  *slot = strm_waker_clone(waker);
  strm_waker_wake(&old);
}

/* ---- A task's waker ---- */

/* Pushes the visit, unless it is on its way, or the loop is busy with the task and will look. */
static void tell_loop(struct strm_wakeable *task) {
  if (atomic_exchange(&task->has_promise, false))
    strm_task_keep_promise(&task->promise);
}

/* Sets the queued bit. Of all the wakes between two polls, returns true for just the first. */
static bool mark_queued(struct strm_wakeable *task) {
  return !atomic_exchange(&task->is_queued, true);
}

bool strm_take_wake(struct strm_wakeable *task) {
  return atomic_exchange(&task->is_queued, false);
}

static void trace_wake(const struct strm_wakeable *task, bool queues_poll) {
  TRACE(WAKER, .stream = task->stream_id, .result = queues_poll);
}

static void wake_task_by_ref(void *data) {
  struct strm_wakeable *task = data;
  bool is_first = mark_queued(task);
  trace_wake(task, is_first);
  if (is_first)
    tell_loop(task);
}

static strm_waker clone_task_waker(void *data) {
  struct strm_wakeable *task = data;
  atomic_fetch_add(&task->owners, 1);
  atomic_fetch_add(&task->wakers, 1);
  return (strm_waker){task, &strm_task_waker_table};
}

/* After the last waker, the loop would wait for a wake that cannot come. */
static void drop_task_waker(void *data) {
  struct strm_wakeable *task = data;
  if (atomic_fetch_sub(&task->wakers, 1) == 1)
    tell_loop(task);
  strm_wakeable_release(task);
}

static void wake_task(void *data) {
  wake_task_by_ref(data);
  drop_task_waker(data);
}

const strm_waker_table strm_task_waker_table = {.clone = clone_task_waker,
                                                .wake = wake_task,
                                                .wake_by_ref = wake_task_by_ref,
                                                .drop = drop_task_waker};

/* ---- The loop's side ---- */

void strm_wakeable_init(struct strm_wakeable *task, const strm_stream *strm) {
  *task = (struct strm_wakeable){.stream_id = strm->id, .owners = 1, .is_queued = true};
}

bool strm_await_wake(struct strm_wakeable *task, strm_stream *strm, strm_func visit) {
  /* In this order, because a waker sets the bit before it stops counting. */
  if (task->wakers == 0 && !task->is_queued)
    return false;
  task->promise = strm_task_promise(strm, visit);
  task->has_promise = true;
  /* Whatever happened before that line found no promise to keep. */
  if (task->wakers == 0 || task->is_queued)
    tell_loop(task);
  return true;
}

/* If another thread has just taken the promise, its visit arrives stale and the loop drops it. */
void strm_wakeable_end(struct strm_wakeable *task) {
  task->is_queued = true;
  if (atomic_exchange(&task->has_promise, false))
    strm_task_withdraw_promise(&task->promise);
}

void strm_wakeable_release(struct strm_wakeable *task) {
  if (atomic_fetch_sub(&task->owners, 1) == 1)
    free(task);
}
