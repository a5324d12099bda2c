/* Lab 12. Each race is forced: the steps wake, and feed pipes, at the one moment that matters. */
#include <pthread.h>
#include <semaphore.h>

#include "labs/harness/lab.h"
#include "variants/styles/waker.h"

static int first_wakes, polls;
static strm_waker kept;

static void count_first_wakes(const struct strm_event *event) {
  first_wakes += event->kind == STRM_EV_WAKER && event->result == 1;
}

static void run_future(strm_poll_func poll) {
  named("waiter", strm_future_stream(strm_task_filt, strm_poll_fn(poll, NULL)));
  strm_loop();
}

STEP(has_queued_bit) {
  struct strm_wakeable task;
  strm_wakeable_init(&task, noting_sink("task"));
  strm_waker waker = strm_borrow_waker(&task);
  on_event = count_first_wakes;
  expect(strm_take_wake(&task), "strm_take_wake returns true when the bit is set", "it did not");
  expect(!strm_take_wake(&task), "strm_take_wake clears the bit",
         "it is still set, so no later wake would count as the first");
  for (int i = 0; i < 1000; i++)
    strm_waker_wake_by_ref(&waker);
  expect(first_wakes == 1, "mark_queued returns true for 1 of 1,000 wakes",
         "it did for %d. Return whether the bit was clear before.", first_wakes);
  expect(strm_take_wake(&task), "mark_queued sets the bit", "it does not");
}

static void *wake_often(void *unused) {
  for (int i = 0; i < 1000; i++)
    strm_waker_wake_by_ref(&kept);
  strm_waker_drop(&kept);
  return unused;
}

static void wake_from_task(strm_stream *strm, void *unused) {
  (void)strm;
  unsigned before = count_of(STRM_EV_PUSH);
  wake_often(unused);
  expect(count_of(STRM_EV_PUSH) - before == 1, "1,000 wakes and a drop push 1 task",
         "they pushed %u. Keep the promise only if you are the one who clears has_promise.",
         count_of(STRM_EV_PUSH) - before);
}

static void wake_from_thread(const struct strm_event *event) {
  static bool has_begun;
  pthread_t thread;
  if (event->kind == STRM_EV_SLEEP && !has_begun)
    has_begun = pthread_create(&thread, NULL, wake_often, NULL) == 0;
}

/* The wakes come from another task, during the poll, and from another thread. */
static strm_poll poll_four_times(void *state, const strm_context *cx) {
  (void)state;
  if (++polls == 2)
    strm_waker_wake_by_ref(cx->waker);
  else if (polls < 4)
    kept = strm_waker_clone(cx->waker);
  if (polls == 1)
    strm_task_push(NULL, wake_from_task, NULL);
  return polls < 4 ? STRM_PENDING : STRM_READY;
}

STEP(tells_the_loop) {
  on_event = wake_from_thread;
  if_stuck("A wake was lost: tell_loop must keep the promise, which pushes the next poll.");
  run_future(poll_four_times);
  expect(polls == 4, "4 polls", "there were %d", polls);
}

/* ---- A waker that only takes notes ---- */

static const strm_waker_table noting_table;

static strm_waker note_clone(void *name) {
  note("clone-%s", (char *)name);
  return (strm_waker){name, &noting_table};
}

static void note_wake(void *name) {
  note("wake-%s", (char *)name);
}

static void note_wake_by_ref(void *name) {
  note("wake_by_ref-%s", (char *)name);
}

static void note_drop(void *name) {
  note("drop-%s", (char *)name);
}

static const strm_waker_table noting_table = {note_clone, note_wake, note_wake_by_ref, note_drop};

STEP(registers) {
  strm_waker slot = {0}, a = {"a", &noting_table}, b = {"b", &noting_table};
  strm_waker_register(&slot, &a);
  expect_text("registering a in an empty slot does", notes(), "clone-a",
              "The waker is only lent, so the slot needs a clone.");
  strm_waker_register(&slot, &a);
  expect_text("registering a again leaves it at", notes(), "clone-a",
              "An equal waker is kept. To wake it would have the future polled for ever.");
  strm_waker_register(&slot, &b);
  expect(strm_waker_will_wake(&slot, &b) && strstr(notes(), "clone-b") != NULL,
         "a clone of b takes the slot", "%s", notes());
  bool is_woken_and_gone = strstr(notes(), "wake-a") != NULL
                               ? strstr(notes(), "drop-a") == NULL
                               : strstr(notes(), "wake_by_ref-a") && strstr(notes(), "drop-a");
  expect(is_woken_and_gone, "the waker that is replaced is woken, which also ends it",
         "%s\nIf it is not woken, its owner waits for ever.", notes());
}

/* ---- The reactor ---- */

static strm_async *async;

static strm_poll read_to_end(void *state, const strm_context *cx) {
  (void)state;
  char byte;
  ssize_t count;
  polls++;
  while (strm_poll_read(cx, async, &byte, 1, &count) == STRM_READY) {
    expect(count >= 0, "a read of an empty pipe is pending",
           "it was ready. has_fresh_report must be false while no wait has begun.");
    if (count == 0) {
      strm_async_free(async);
      return STRM_READY;
    }
    note("%c", byte);
  }
  return STRM_PENDING;
}

STEP(reacts) {
  async = strm_async_new(pipe_fed_while_asleep((const char *[]){"a", "b", NULL}));
  if_stuck("Nobody will wake the future. Leave the waker, and ask epoll if no request is out.");
  if_endless("The future must be left alone until epoll reports.");
  run_future(read_to_end);
  expect_text("the future reads", notes(), "a b", "On EAGAIN, leave the waker in the direction.");
  expect(polls == 4, "4 polls: the first, and one for each report", "there were %d", polls);
}

static int ends[2];
static sem_t reported;

static void put_byte(void) {
  expect(write(ends[1], "x", 1) == 1, "room in the pipe", "none");
}

static void see_report(const struct strm_event *event) {
  if (event->kind == STRM_EV_READY)
    sem_post(&reported);
  if (event->kind == STRM_EV_SLEEP && polls == 2)
    put_byte();
}

/* Drains the pipe while epoll's report of it is on its way through the queue. */
static void overtake_report(const strm_context *cx) {
  char byte;
  ssize_t count;
  expect(strm_poll_readable(cx, async) == STRM_PENDING, "with no report yet, it is pending",
         "it was ready");
  put_byte();
  sem_wait(&reported);
  while (strm_poll_read(cx, async, &byte, 1, &count) == STRM_READY)
    continue;
}

static strm_poll meet_stale_report(void *state, const strm_context *cx) {
  (void)state;
  if (++polls == 1) {
    overtake_report(cx);
    return STRM_PENDING;
  }
  bool is_ready = strm_poll_readable(cx, async) == STRM_READY;
  expect(
      polls != 2 || !is_ready, "a stale report does not count as ready",
      "it did, with the pipe empty.\nIts request is older than the present wait: compare ticks.");
  expect(polls != 3 || is_ready, "a fresh report counts as ready",
         "it did not.\nA wait keeps the tick at which it began, and each request takes a new one.");
  if (is_ready)
    strm_async_free(async);
  return is_ready ? STRM_READY : STRM_PENDING;
}

STEP(ignores_stale) {
  expect(pipe(ends) == 0 && sem_init(&reported, 0, 0) == 0, "room for a pipe", "none");
  async = strm_async_new(ends[0]);
  on_event = see_report;
  if_stuck("Nobody will wake the future. Leave the waker, and ask epoll if no request is out.");
  run_future(meet_stale_report);
  expect(polls == 3, "3 polls", "there were %d", polls);
}
