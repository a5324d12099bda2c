/* Makes a stream of a future: polls it when it is woken, or when the item it asked for comes. */
#include <math.h>

#include "io/descriptor.h"
#include "variants/styles/suspension.h"
#include "variants/styles/waker.h"

#define A_CENTURY_IN_MS 3.2e12

struct future_task {
  struct strm_wakeable wakeable; /* first: see waker.h */
  strm_future future;
  strm_value inbox;   /* an item that has come, and that the future has yet to take */
  uint64_t timer_due; /* 0 if the stream's timer is not running */
  bool expects_visit; /* see strm_await_wake() */
  bool wants_item, wants_room, wants_timer; /* what the latest poll asked for, and did not get */
  bool has_started, is_polling, has_input_ended;
};

static void drop_future(strm_stream *strm) {
  struct future_task *task = strm->data;
  strm->data = NULL;
  strm_value_drop(&task->inbox);
  if (task->future.drop != NULL)
    task->future.drop(task->future.state);
  strm_wakeable_release(&task->wakeable);
}

/* A close in the middle of a poll must leave the state alone until that poll has returned. */
static void close_future(strm_stream *strm, void *unused) {
  (void)unused;
  struct future_task *task = strm->data;
  strm_wakeable_end(&task->wakeable);
  if (!task->is_polling)
    drop_future(strm);
}

/* ---- Polling ---- */

static void poll_if_woken(strm_stream *strm, void *unused);

/* Sees to it that a pending future is polled again, or says that it never can be. */
static void await_next_poll(strm_stream *strm, struct future_task *task) {
  if (!task->expects_visit)
    task->expects_visit = strm_await_wake(&task->wakeable, strm, poll_if_woken);
  if (!task->expects_visit && !task->wants_item && !task->wants_timer)
    strm_fail(strm, "the future is pending, but no waker is left to wake it");
}

static strm_poll call_poll(strm_stream *strm, struct future_task *task) {
  if (task->has_started)
    TRACE(RESUME, .stream = strm->id, .style = STRM_STYLE_WAKER);
  task->wants_item = task->wants_room = task->wants_timer = false;
  task->has_started = task->is_polling = true;
  strm_waker waker = strm_borrow_waker(&task->wakeable);
  strm_poll result = task->future.poll(task->future.state, &(strm_context){strm, &waker});
  task->is_polling = false;
  TRACE(POLL, .stream = strm->id, .result = result == STRM_READY);
  return result;
}

/* What a pending future waits for, in words. It may be several things. */
static const char *awaited_by(strm_stream *strm, const struct future_task *task) {
  static const char *const words[2][2][2] = {
      {{"a wake", "a wake"}, {"a timer", "a timer or a wake"}},
      {{"an item", "an item or a wake"}, {"an item or a timer", "an item, a timer or a wake"}}};
  if (task->wants_room)
    return strm_why_yield(strm);
  return words[task->wants_item][task->wants_timer][task->wakeable.wakers > 0];
}

static void poll_future(strm_stream *strm) {
  struct future_task *task = strm->data;
  strm_poll result = call_poll(strm, task);
  if (!strm_is_open(strm)) {
    drop_future(strm);
  } else if (result == STRM_READY) {
    strm_close(strm);
  } else {
    strm_suspend_stage(strm, STRM_STYLE_WAKER, TRACING ? awaited_by(strm, task) : "",
                       task->wants_item);
    await_next_poll(strm, task);
  }
}

/* The first task, and each visit. One that finds no wake is there because a waker was dropped, or
 * because an item has had the future polled meanwhile. */
static void poll_if_woken(strm_stream *strm, void *unused) {
  (void)unused;
  struct future_task *task = strm->data;
  task->expects_visit = false;
  if (strm_take_wake(&task->wakeable))
    poll_future(strm);
  else
    await_next_poll(strm, task);
}

/* An item is a task of the stream already, so it needs no wake: that would only push another. */
static void poll_with_item(strm_stream *strm, void *item) {
  struct future_task *task = strm->data;
  task->inbox = strm_value_move(item);
  strm_take_wake(&task->wakeable);
  poll_future(strm);
}

static void poll_at_end(strm_stream *strm) {
  struct future_task *task = strm->data;
  task->has_input_ended = true;
  strm_take_wake(&task->wakeable);
  poll_future(strm);
}

strm_stream *strm_future_stream(strm_task_mode mode, strm_future future) {
  static const struct strm_stage stage = {.end = poll_at_end};
  struct future_task *task = strm_allocate(sizeof *task);
  strm_stream *strm =
      strm_waiting_stage(mode, poll_if_woken, poll_with_item, &stage, close_future, task);
  strm_wakeable_init(&task->wakeable, strm);
  strm->traits |= STRM_EAGER_END;
  task->future = future;
  task->has_input_ended = mode == strm_task_prod;
  return strm;
}

/* ---- What a future may wait for ---- */

static void wake_stream(strm_stream *strm) {
  struct future_task *task = strm->data;
  strm_waker waker = strm_borrow_waker(&task->wakeable);
  strm_waker_wake_by_ref(&waker);
}

strm_poll strm_poll_recv(const strm_context *cx, strm_value *item) {
  struct future_task *task = cx->strm->data;
  if (task->inbox.type != NULL || task->has_input_ended) {
    *item = strm_value_move(&task->inbox);
    return STRM_READY;
  }
  item->type = NULL;
  task->wants_item = true;
  return STRM_PENDING;
}

/* The wake is at once, but the core holds the poll that it queues until the receiver has room. */
strm_poll strm_poll_emit(const strm_context *cx, strm_value *item) {
  struct future_task *task = cx->strm->data;
  if (item->type == NULL)
    return STRM_READY;
  if (strm_should_yield(cx->strm)) {
    task->wants_room = true;
    wake_stream(cx->strm);
    return STRM_PENDING;
  }
  strm_emit_value(cx->strm, item, NULL);
  return STRM_READY;
}

static void wake_sleeper(strm_stream *strm, void *unused) {
  (void)unused;
  struct future_task *task = strm->data;
  task->timer_due = 0;
  wake_stream(strm);
  await_next_poll(strm, task);
}

/* A stream has one timer, which serves the earliest sleep. The others ask again at that poll. */
strm_poll strm_poll_sleep(const strm_context *cx, strm_sleep *sleep, double ms) {
  struct future_task *task = cx->strm->data;
  uint64_t now = strm_system_ops.now();
  if (sleep->due == 0) {
    sleep->due = now + 1 + (ms > 0 ? (uint64_t)(fmin(ms, A_CENTURY_IN_MS) * 1e6) : 0);
  } else if (now >= sleep->due) {
    sleep->due = 0;
    return STRM_READY;
  }
  if (task->timer_due == 0 || sleep->due < task->timer_due) {
    task->timer_due = sleep->due;
    strm_timer_start(cx->strm, ((double)(sleep->due - now) + 0.5) / 1e6, wake_sleeper);
  }
  task->wants_timer = true;
  return STRM_PENDING;
}
