/* Holding: a source waits for a full receiver, nothing changes order, and nothing deadlocks. */
#include "core/hold.h"
#include "tests/unit/rig.h"

static void check_order(strm_stream *strm, void *item) {
  if ((long)item != ++tally_of(strm)->count)
    CU_FAIL("an item is out of order");
}

static strm_stream *orderly_sink(void) {
  return quiet(named("a", strm_task_cons, check_order, 0));
}

/* ---- The two marks ---- */

static void note_waiting(strm_stream *strm, void *unused) {
  (void)unused;
  NOTE("%u", strm->dst->items);
}

static void resume(strm_stream *strm, void *unused) {
  (void)unused;
  strm_resume(strm);
}

static void a_receiver_is_full_from_1024_down_to_512(void) {
  for (long count = 1023; count <= 1024; count++) {
    strm_stream *f = quiet(passer("f")), *a = then(f, orderly_sink());
    strm_task_push(f, note_waiting, NULL);
    for (long i = 1; i <= count; i++)
      strm_emit(f, item_of(i), NULL);
    CHECK_LOOP(1, "");
    CU_ASSERT_EQUAL(tally_of(a)->count, count);
  }
  CHECK_DIARY("1023 512 ");
}

static void note_number(strm_stream *strm, void *number) {
  (void)strm;
  NOTE("%ld", (long)number);
}

static void held_tasks_return_in_order_to_the_front(void) {
  strm_stream *f = quiet(passer("f")), *g = quiet(passer("g")), *a = orderly_sink();
  then(g, then(f, a));
  for (long i = 1; i <= 6; i++)
    strm_task_push(i % 3 == 1 ? g : f, note_number, item_of(i));
  for (long i = 1; i <= 1024; i++) {
    strm_emit(f, item_of(i), NULL);
    if (i == 511 || i == 512)
      strm_task_push(NULL, note_number, item_of(i));
  }
  CHECK_LOOP(1, "");
  CHECK_DIARY("511 1 2 3 4 5 6 512 ");
}

/* ---- Slow receivers ---- */

static uint32_t most_waiting;

static void emit_hundred(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 100; i++)
    strm_emit(strm, item_of(++tally_of(strm)->count), NULL);
  if (strm->dst->items > most_waiting)
    most_waiting = strm->dst->items;
}

static void a_burst_is_held_before_it_floods_the_queue(void) {
  strm_stream *last = quiet(counter("p", 10));
  for (int i = 0; i < 2; i++)
    last = then(last, quiet(named("f", strm_task_filt, emit_hundred, 0)));
  strm_stream *a = then(last, orderly_sink());
  CHECK_LOOP(1, "");
  CU_ASSERT_EQUAL(tally_of(a)->count, 100000);
  CU_ASSERT(most_waiting >= STRM_FULL_AT && most_waiting < STRM_FULL_AT + 100);
}

static void unclog(strm_stream *strm, void *unused) {
  (void)unused;
  strm_set_clogged(strm, false);
}

/* Each stream has one buffer, which it writes over with each item. */
static void count_in_place(strm_stream *strm, void *unused) {
  (void)unused;
  if (tally_of(strm)->count++ < tally_of(strm)->limit)
    strm_emit(strm, &tally_of(strm)->count, count_in_place);
}

static void copy_in_place(strm_stream *strm, void *item) {
  tally_of(strm)->count = *(long *)item;
  strm_emit(strm, &tally_of(strm)->count, NULL);
}

static void check_and_clog(strm_stream *strm, void *item) {
  check_order(strm, item_of(*(long *)item));
  if (tally_of(strm)->count % tally_of(strm)->limit == 0) {
    strm_set_clogged(strm, true);
    strm_timer_start(strm, 0, unclog);
  }
}

static void a_reused_buffer_stays_right_while_held(void) {
  strm_stream *last = quiet(named("p", strm_task_prod, count_in_place, 300)), *sinks[3];
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 2; j++)
      last = then(last, quiet(named("f", strm_task_filt, copy_in_place, 0)));
    sinks[i] = then(last, quiet(named("a", strm_task_cons, check_and_clog, 7 + 3 * i)));
  }
  CHECK_LOOP(1, "");
  for (int i = 0; i < 3; i++)
    CU_ASSERT_EQUAL(tally_of(sinks[i])->count, 300);
}

static void take_until_negative(strm_stream *strm, void *item) {
  if ((long)item < 0 || ++tally_of(strm)->count == tally_of(strm)->limit)
    strm_close(strm);
}

static void a_busy_source_does_not_starve_another(void) {
  for (int place = 0; place < 2; place++) {
    strm_stream *a = quiet(named("a", strm_task_cons, take_until_negative, 2000000));
    strm_stream *busy = quiet(named("f", strm_task_filt, emit_hundred, 0));
    strm_stream *modest = quiet(passer("g"));
    then(place == 0 ? busy : modest, a);
    then(place == 0 ? modest : busy, a);
    then(then(quiet(counter("p", ENDLESS)), quiet(named("f", strm_task_filt, emit_hundred, 0))),
         busy);
    strm_stream *q = quiet(counter("q", -1));
    tally_of(q)->count = -4;
    then(then(then(then(q, quiet(passer("g"))), quiet(passer("g"))), quiet(passer("g"))), modest);
    CHECK_LOOP(1, "");
    CU_ASSERT(tally_of(a)->count < 100000);
  }
}

/* No source may send its next item before all have sent this one. */
static void check_round(strm_stream *strm, void *item) {
  if ((long)item != 1 + tally_of(strm)->count++ / tally_of(strm)->limit)
    CU_FAIL("a source has got ahead of the others");
}

static void thousands_of_held_sources_take_turns(void) {
  strm_stream *a = quiet(named("a", strm_task_cons, check_round, 3000));
  for (int i = 0; i < 3000; i++)
    then(quiet(counter("p", 5)), a);
  CHECK_LOOP(1, "");
  CU_ASSERT_EQUAL(tally_of(a)->count, 15000);
}

/* ---- No deadlock ---- */

static void split_in_two(strm_stream *strm, void *item) {
  tally_of(strm)->count++;
  for (int i = 0; i < 2 && (long)item < 15; i++)
    strm_emit(strm, item_of((long)item + 1), NULL);
}

static void a_full_cycle_goes_on(void) {
  for (int length = 0; length < 3; length++) {
    strm_stream *f = quiet(named("f", strm_task_filt, split_in_two, 0));
    strm_stream *last = then(quiet(counter("p", 1)), f);
    for (int i = 0; i < length; i++)
      last = then(last, quiet(passer("g")));
    then(last, f);
    CHECK_LOOP(1, "");
    CU_ASSERT_EQUAL(tally_of(f)->count, (1 << 15) - 1);
  }
}

static strm_stream *patient;

static void pass_only_5000(strm_stream *strm, void *item) {
  if ((long)item == 5000)
    strm_emit(strm, item, NULL);
}

static void resume_patient(strm_stream *strm, void *item) {
  (void)strm;
  resume(patient, item);
}

static void rejoining_branches_go_on(void) {
  strm_stream *p = quiet(counter("p", 6000));
  patient = then(then(p, quiet(passer("f"))), orderly_sink());
  strm_stream *rare = then(p, quiet(named("g", strm_task_filt, pass_only_5000, 0)));
  strm_pause(patient, then(rare, quiet(named("b", strm_task_cons, resume_patient, 0))));
  CHECK_LOOP(1, "");
  CU_ASSERT_EQUAL(tally_of(patient)->count, 6000);
}

static void pause_after_700(strm_stream *strm, void *item) {
  (void)item;
  if (++tally_of(strm)->count == 700)
    strm_pause(strm, NULL);
}

/* With 400 items aside, the patient is full for its plain sources, but has room for the last. */
static void a_source_with_room_goes_on_from_the_end_of_a_long_line(void) {
  patient = strm_value_stream(strm_task_cons, pause_after_700, NULL, &(struct tally){0});
  strm_pause(patient, NULL);
  strm_stream *burst = quiet(passer("f"));
  then(burst, patient);
  for (long i = 1; i <= 1100; i++)
    strm_emit(burst, item_of(i), NULL);
  for (int i = 0; i < 600; i++)
    then(quiet(counter("p", 1)), patient);
  then(strm_value_stream(strm_task_prod, resume_patient, NULL, NULL), patient);
  strm_task_push(NULL, resume_patient, NULL);
  CHECK_LOOP(1, "");
  CU_ASSERT_EQUAL(tally_of(patient)->count, 1700);
}

static void a_pause_that_nothing_ends_is_a_failure(void) {
  strm_pause(then(counter("p", ENDLESS), sink("a")), NULL);
  CHECK_LOOP(0,
             "strm: p: its tasks wait for a paused stream, and nothing is left to resume that\n"
             "strm: a: its tasks wait for a paused stream, and nothing is left to resume that\n");
  CHECK_DIARY("p! a! ");
}

int main(void) {
  return RUN_SUITE(
      "holding", TEST(a_receiver_is_full_from_1024_down_to_512),
      TEST(held_tasks_return_in_order_to_the_front),
      TEST(a_burst_is_held_before_it_floods_the_queue),
      TEST(a_reused_buffer_stays_right_while_held), TEST(a_busy_source_does_not_starve_another),
      TEST(thousands_of_held_sources_take_turns), TEST(a_full_cycle_goes_on),
      TEST(rejoining_branches_go_on), TEST(a_source_with_room_goes_on_from_the_end_of_a_long_line),
      TEST(a_pause_that_nothing_ends_is_a_failure));
}
