/* Timers and ticks. They are never early; how late they are depends on the machine. */
#include "io/descriptor.h"
#include "strm_net.h"
#include "tests/unit/rig.h"

static void note_name(strm_stream *strm, void *unused) {
  (void)unused;
  NOTE("%s", strm->name);
}

static double now_ms(void) {
  return (double)strm_system_ops.now() / 1e6;
}

static uint64_t stopped_clock(void) {
  return 1;
}

enum {
  TIMERS = 200
};
static long last_fired;

static void check_turn(strm_stream *strm, void *unused) {
  (void)unused;
  CU_ASSERT(tally_of(strm)->limit > last_fired);
  last_fired = tally_of(strm)->limit;
  tally_of(strm)->count++;
}

/* The clock stands still while they are started, so the delays alone decide the order. */
static void timers_fire_by_time_and_then_by_age(void) {
  strm_stream *streams[TIMERS];
  uint64_t (*real_clock)(void) = strm_system_ops.now;
  strm_system_ops.now = stopped_clock;
  for (long i = 0; i < TIMERS; i++) {
    long ms = i * 37 % 23;
    streams[i] = quiet(named("t", strm_task_cons, note_item, 1 + ms * TIMERS + i));
    strm_timer_start(streams[i], (double)ms, check_turn);
  }
  strm_system_ops.now = real_clock;
  for (int i = 0; i < TIMERS; i += 3)
    strm_close(streams[i]);
  CHECK_LOOP(1, "");
  for (int i = 0; i < TIMERS; i++)
    CU_ASSERT_EQUAL(tally_of(streams[i])->count, i % 3 != 0);
}

static void a_second_timer_replaces_the_first(void) {
  strm_stream *a = sink("a");
  double start = now_ms();
  strm_timer_start(a, 1e18, note_item);
  strm_timer_start(a, 5, note_name);
  CHECK_LOOP(1, "");
  CHECK_DIARY("a a. ");
  CU_ASSERT(now_ms() - start >= 5);
}

static void close_other(strm_stream *strm, void *unused) {
  (void)unused;
  strm_close(strm->data);
}

static void start_short_timer(strm_stream *strm, void *unused) {
  (void)unused;
  usleep(2000); /* lets the I/O thread go to sleep on the long one */
  strm_timer_start(strm, -1, close_other);
}

static void a_short_timer_cuts_a_long_sleep(void) {
  strm_stream *sleeper = sink("sleeper");
  strm_timer_start(sleeper, 1e9, note_name);
  strm_task_push(strm_alloc_stream(strm_task_cons, NULL, NULL, sleeper), start_short_timer, NULL);
  CHECK_LOOP(1, "");
  CHECK_DIARY("sleeper. ");
}

static void a_busy_loop_does_not_starve_a_timer(void) {
  strm_stream *a = then(counter("p", ENDLESS), quiet(sink("a")));
  strm_timer_start(strm_alloc_stream(strm_task_cons, NULL, NULL, a), 2, close_other);
  CHECK_LOOP(1, "");
  CHECK_DIARY("p. ");
}

static void take_three_ticks(strm_stream *strm, void *item) {
  const strm_value *tick = item;
  NOTE("%ld", (long)tick->as.integer);
  if (tick->as.integer == 3)
    strm_close(strm);
}

static void ticks_count_from_one(void) {
  double start = now_ms();
  then(strm_tick(4), strm_value_stream(strm_task_cons, take_three_ticks, NULL, NULL));
  CHECK_LOOP(1, "");
  CHECK_DIARY("1 2 3 ");
  CU_ASSERT(now_ms() - start >= 11.99);
}

int main(void) {
  return RUN_SUITE("timers", TEST(timers_fire_by_time_and_then_by_age),
                   TEST(a_second_timer_replaces_the_first), TEST(a_short_timer_cuts_a_long_sleep),
                   TEST(a_busy_loop_does_not_starve_a_timer), TEST(ticks_count_from_one));
}
