/* Futures and their wakers. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "io/descriptor.h"
#include "strm_future.h"
#include "waiting.h"

struct probe {
  int polls, drops;
  strm_waker waker;
  strm_value item;
  strm_sleep sleeps[2];
  pthread_t thread;
  atomic_long sent, seen;
};

static void drop_probe(void *state) {
  struct probe *probe = state;
  probe->drops++;
  strm_value_drop(&probe->item);
}

static strm_stream *stage_of(strm_poll_func poll, struct probe *probe) {
  return strm_future_stream(strm_task_filt, (strm_future){poll, drop_probe, probe});
}

/* ---- Wakes ---- */

static strm_poll leave_waker(void *state, const strm_context *cx) {
  struct probe *probe = state;
  probe->polls++;
  strm_waker_register(&probe->waker, cx->waker);
  return STRM_PENDING;
}

static void wake_a_thousand_times(strm_stream *strm, void *probe) {
  (void)strm;
  for (int i = 0; i < 1000; i++)
    strm_waker_wake_by_ref(&((struct probe *)probe)->waker);
}

static void close_after_a_while(strm_stream *strm, void *stage) {
  (void)strm;
  close_soon(stage);
}

static void a_thousand_wakes_cause_one_poll(void) {
  struct probe probe = {0};
  strm_stream *stage = stage_of(leave_waker, &probe);
  strm_task_push(NULL, wake_a_thousand_times, &probe);
  strm_task_push(NULL, close_after_a_while, stage);
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(probe.polls, 2);
  strm_waker_drop(&probe.waker);
}

static strm_poll wake_self(void *state, const strm_context *cx) {
  if (++((struct probe *)state)->polls == 5)
    return STRM_READY;
  strm_waker clone = strm_waker_clone(cx->waker);
  strm_waker_drop(&clone);
  strm_waker_wake_by_ref(cx->waker);
  return STRM_PENDING;
}

static void a_wake_during_a_poll_is_not_lost(void) {
  struct probe probe = {0};
  strm_future_stream(strm_task_cons, strm_poll_fn(wake_self, &probe));
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(probe.polls, 5);
}

enum {
  ROUNDS = 500
};

/* Wakes just once for each number, and waits until a poll has seen it: one lost wake is a hang. */
static void *send_numbers(void *state) {
  struct probe *probe = state;
  for (long n = 1; n <= ROUNDS; n++) {
    probe->sent = n;
    strm_waker_wake_by_ref(&probe->waker);
    for (int spins = 0; probe->seen < n; spins++)
      if (spins > 2000)
        usleep(20);
  }
  strm_waker_wake(&probe->waker);
  return NULL;
}

static void start_thread(struct probe *probe, const strm_context *cx, void *(*func)(void *)) {
  if (probe->polls++ > 0)
    return;
  probe->waker = strm_waker_clone(cx->waker);
  CU_ASSERT(pthread_create(&probe->thread, NULL, func, probe) == 0);
}

static strm_poll see_numbers(void *state, const strm_context *cx) {
  struct probe *probe = state;
  start_thread(probe, cx, send_numbers);
  probe->seen = probe->sent;
  return probe->seen == ROUNDS ? STRM_READY : STRM_PENDING;
}

static void wakes_from_another_thread_are_not_lost(void) {
  struct probe probe = {0};
  stage_of(see_numbers, &probe);
  CU_ASSERT(strm_loop());
  pthread_join(probe.thread, NULL);
  CU_ASSERT_EQUAL(probe.seen, ROUNDS);
}

static void *wake_until_told(void *state) {
  struct probe *probe = state;
  while (probe->sent == 0) {
    strm_waker clone = strm_waker_clone(&probe->waker);
    strm_waker_wake(&clone);
    sched_yield();
  }
  strm_waker_wake(&probe->waker);
  return NULL;
}

static strm_poll end_under_fire(void *state, const strm_context *cx) {
  start_thread(state, cx, wake_until_told);
  return STRM_PENDING;
}

/* The stream is freed, and the loop ends, while the thread goes on waking. */
static void a_wake_after_the_end_does_nothing(void) {
  for (int round = 0; round < 20; round++) {
    struct probe probe = {0};
    strm_stream *stage = stage_of(end_under_fire, &probe);
    strm_task_push(NULL, close_after_a_while, stage);
    strm_release(stage);
    CU_ASSERT(strm_loop());
    int polls = probe.polls;
    probe.sent = 1;
    pthread_join(probe.thread, NULL);
    CU_ASSERT(strm_loop());
    CU_ASSERT(probe.polls == polls && probe.drops == 1);
  }
}

/* ---- No waker left ---- */

static strm_poll forget_waker(void *state, const strm_context *cx) {
  (void)cx;
  ((struct probe *)state)->polls++;
  return STRM_PENDING;
}

static strm_poll drop_waker_at_once(void *state, const strm_context *cx) {
  leave_waker(state, cx);
  strm_waker_drop(&((struct probe *)state)->waker);
  return STRM_PENDING;
}

static void *drop_later(void *state) {
  usleep(2000);
  strm_waker_drop(&((struct probe *)state)->waker);
  return NULL;
}

static strm_poll drop_waker_on_thread(void *state, const strm_context *cx) {
  start_thread(state, cx, drop_later);
  return STRM_PENDING;
}

static void pending_with_no_waker_fails(void) {
  strm_poll_func polls[] = {forget_waker, drop_waker_at_once, drop_waker_on_thread};
  for (int i = 0; i < 3; i++) {
    struct probe probe = {0};
    strm_stream *stage = stage_of(polls[i], &probe);
    CU_ASSERT_FALSE(strm_loop());
    CU_ASSERT((stage->flags & STRM_FAILED) && probe.polls == 1 && probe.drops == 1);
    if (polls[i] == drop_waker_on_thread)
      pthread_join(probe.thread, NULL);
  }
}

static strm_poll give_up_sleep(void *state, const strm_context *cx) {
  struct probe *probe = state;
  if (probe->polls++ > 0)
    return STRM_PENDING;
  strm_waker_wake_by_ref(cx->waker);
  return strm_poll_sleep(cx, probe->sleeps, 1e9);
}

static void a_sleep_that_was_given_up_is_no_waker(void) {
  struct probe probe = {0};
  stage_of(give_up_sleep, &probe);
  CU_ASSERT_FALSE(strm_loop());
  CU_ASSERT_EQUAL(probe.polls, 2);
}

/* ---- Items and sleeps ---- */

static strm_poll relay(void *state, const strm_context *cx) {
  struct probe *probe = state;
  while (strm_poll_emit(cx, &probe->item) && strm_poll_recv(cx, &probe->item))
    if (probe->item.type == NULL)
      return STRM_READY;
  return STRM_PENDING;
}

static strm_poll count_up(void *state, const strm_context *cx) {
  struct probe *probe = state;
  while (strm_poll_emit(cx, &probe->item))
    probe->item = strm_int(++probe->sent);
  return STRM_PENDING;
}

static void waits_for_a_full_receiver(void) {
  struct probe source = {0}, middle = {0};
  struct tally tally = {.stop_at = 10000};
  strm_stream *stage = stage_of(relay, &middle);
  strm_connect(strm_future_stream(strm_task_prod, strm_poll_fn(count_up, &source)), stage);
  stall(drain(stage, &tally));
  CU_ASSERT(strm_loop());
  CU_ASSERT(tally.count == 10000 && tally.most_queued < 2048 && middle.drops == 1);
}

static strm_poll sleep_then_relay(void *state, const strm_context *cx) {
  struct probe *probe = state;
  if (probe->polls == 0) {
    CU_ASSERT_EQUAL(strm_poll_sleep(cx, &probe->sleeps[0], 1e9), STRM_PENDING);
    if (strm_poll_sleep(cx, &probe->sleeps[1], 3) == STRM_PENDING)
      return STRM_PENDING;
    CU_ASSERT(strm_system_ops.now() - probe->sent >= 3000000);
  }
  probe->polls++;
  return relay(state, cx);
}

static void the_earlier_sleep_wakes_it_and_items_wait(void) {
  struct probe probe = {.sent = (long)strm_system_ops.now()};
  struct tally tally = {0};
  strm_stream *stage = stage_of(sleep_then_relay, &probe);
  feed(stage, 50);
  drain(stage, &tally);
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(tally.count, 50);
}

static strm_poll relay_with_time_limit(void *state, const strm_context *cx) {
  struct probe *probe = state;
  leave_waker(state, cx);
  return relay(state, cx) == STRM_READY ? STRM_READY : strm_poll_sleep(cx, probe->sleeps, 1e9);
}

static void fail_at_once(strm_stream *strm, void *unused) {
  (void)unused;
  strm_fail(strm, "as the test expects");
}

static void hears_of_the_end_while_it_waits_for_more(void) {
  for (int fails = 0; fails <= 1; fails++) {
    struct probe probe = {0};
    struct tally tally = {0};
    strm_stream *stage = stage_of(relay_with_time_limit, &probe);
    if (fails)
      strm_connect(strm_value_stream(strm_task_prod, fail_at_once, NULL, NULL), stage);
    else
      feed(stage, 5);
    drain(stage, &tally);
    CU_ASSERT_EQUAL(strm_loop(), !fails);
    CU_ASSERT(tally.count == (fails ? 0 : 5) && probe.drops == 1);
    strm_waker_drop(&probe.waker);
  }
}

static strm_poll hold_a_value(void *state, const strm_context *cx) {
  struct probe *probe = state;
  probe->item = boxed_string();
  return strm_poll_sleep(cx, probe->sleeps, 1e9);
}

static strm_poll close_in_poll(void *state, const strm_context *cx) {
  hold_a_value(state, cx);
  strm_close(cx->strm);
  CU_ASSERT_EQUAL(((struct probe *)state)->drops, 0);
  return STRM_PENDING;
}

static void a_close_drops_the_future_once(void) {
  struct probe sleeping = {0}, polling = {0}, unstarted = {0};
  strm_task_push(NULL, close_after_a_while, stage_of(hold_a_value, &sleeping));
  stage_of(close_in_poll, &polling);
  strm_close(stage_of(forget_waker, &unstarted));
  CU_ASSERT(strm_loop());
  CU_ASSERT(sleeping.drops == 1 && polling.drops == 1 && unstarted.drops == 1);
  CU_ASSERT(unstarted.polls == 0 && strm_box_counts.live_bytes == 0);
}

int main(void) {
  return RUN_SUITE(
      "future", TEST(a_thousand_wakes_cause_one_poll), TEST(a_wake_during_a_poll_is_not_lost),
      TEST(wakes_from_another_thread_are_not_lost), TEST(a_wake_after_the_end_does_nothing),
      TEST(pending_with_no_waker_fails), TEST(a_sleep_that_was_given_up_is_no_waker),
      TEST(waits_for_a_full_receiver), TEST(the_earlier_sleep_wakes_it_and_items_wait),
      TEST(hears_of_the_end_while_it_waits_for_more), TEST(a_close_drops_the_future_once));
}
