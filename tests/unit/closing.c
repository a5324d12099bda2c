/* Closing: directly, after the last source, when unwanted, and when the loop runs dry. */
#include "tests/unit/rig.h"

static void do_nothing(strm_stream *strm, void *unused) {
  (void)strm;
  (void)unused;
}

static void closes_at_once_and_drops_tasks_and_waits(void) {
  int ends[2];
  CU_ASSERT_EQUAL(pipe(ends), 0);
  strm_stream *f = passer("f"), *a = then(f, sink("a"));
  strm_emit(f, item_of(1), NULL);
  strm_task_push(a, note_item, item_of(2));
  strm_io_start_read(a, ends[0], note_item);
  strm_timer_start(a, 1e9, note_item);
  strm_close(a);
  CHECK_DIARY("a. ");
  strm_close(a);
  CHECK_LOOP(1, "");
  CHECK_DIARY("f. ");
  close(ends[0]);
  close(ends[1]);
}

static void closes_once_after_the_last_source(void) {
  strm_stream *a = sink("a");
  then(counter("p", 1), a);
  then(counter("q", 3), a);
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 p. a1 a2 a3 q. a. ");
}

/* A callback loop that emits 1 to `limit`, and just ends. */
static void spell_out(strm_stream *strm, void *unused) {
  (void)unused;
  struct tally *tally = strm->data;
  if (tally->count < tally->limit)
    strm_emit(strm, item_of(++tally->count), spell_out);
}

static void waits_for_the_streams_own_callback_loop(void) {
  then(then(counter("p", 1), named("f", strm_task_filt, spell_out, 4)), sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("p. a1 a2 a3 a4 f. a. ");
}

static void emit_later(strm_stream *strm, void *unused) {
  (void)unused;
  strm_timer_start(strm, 1, spell_out);
}

static void waits_for_the_streams_own_timer(void) {
  then(then(counter("p", 1), named("f", strm_task_filt, emit_later, 1)), sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("p. a1 f. a. ");
}

static void receivers_wait_for_a_loop_that_close_func_starts(void) {
  strm_func loops[] = {spell_out, count_up}; /* the second ends with strm_close() */
  for (int i = 0; i < 2; i++) {
    strm_stream *f = named("f", strm_task_filt, do_nothing, 3);
    f->close_func = loops[i];
    then(then(counter("p", 1), f), sink("a"));
    CHECK_LOOP(1, "");
    CHECK_DIARY("p. a1 a2 a3 a. ");
  }
}

static void sources_stop_when_their_receiver_closes_itself(void) {
  then(then(then(counter("p", ENDLESS), passer("f")), taker("t", 2)), sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 t. f. p. a2 a. ");
}

static void a_source_goes_on_for_its_other_receiver(void) {
  strm_stream *p = counter("p", 4);
  then(then(p, passer("f")), taker("t", 1));
  then(p, sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 t. f. a2 a3 a4 p. a. ");
}

static void a_cycle_that_leads_nowhere_is_closed(void) {
  strm_stream *p = quiet(counter("p", ENDLESS)), *f = quiet(passer("f")), *g = quiet(passer("g"));
  then(then(then(p, f), g), f);
  then(g, quiet(taker("t", 50)));
  CHECK_LOOP(1, "");
  CU_ASSERT(tally_of(p)->closes == 1 && tally_of(f)->closes == 1 && tally_of(g)->closes == 1);
}

static void pause_then_close(strm_stream *strm, void *item) {
  strm_pause(strm, NULL);
  note_item(strm, item);
  strm_timer_start(strm, 1, count_up);
}

static void a_held_source_is_closed_too(void) {
  then(then(counter("p", ENDLESS), passer("f")), named("a", strm_task_cons, pause_then_close, 1));
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 a. f. p. ");
}

static void emit_total(strm_stream *strm, void *unused) {
  note_close(strm, unused);
  strm_emit(strm, item_of(9), NULL);
}

/* They are made from the bottom up, so going by age alone would lose the totals. */
static void a_producer_that_just_stops_is_closed_from_the_top(void) {
  strm_stream *a = sink("a"), *f = passer("f"), *p = named("p", strm_task_prod, spell_out, 1);
  p->close_func = f->close_func = emit_total;
  then(then(p, f), a);
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 p. f. a9 a9 a. ");
}

static void dry_streams_close_from_the_oldest(void) {
  strm_stream *x = named("x", strm_task_prod, do_nothing, 0);
  strm_stream *y = named("y", strm_task_prod, do_nothing, 0);
  then(y, sink("b"));
  then(x, sink("a"));
  counter("unconnected", 1);
  CHECK_LOOP(1, "");
  CHECK_DIARY("x. a. y. b. unconnected. ");
}

static void count_down(strm_stream *strm, void *item) {
  if ((long)item > 1)
    strm_emit(strm, item_of((long)item - 1), NULL);
}

static void each_stream_of_a_cycle_closes_once(void) {
  strm_stream *f = passer("f"), *g = named("g", strm_task_filt, count_down, 0);
  then(then(then(counter("p", 2), f), g), f);
  then(g, sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("p. a1 f. g. a. ");
}

static void a_cycle_outlives_the_newer_cycle_that_feeds_it(void) {
  strm_stream *low = named("low", strm_task_filt, count_down, 0), *high = passer("high");
  high->close_func = emit_total;
  then(low, low);
  strm_stream *a = then(low, quiet(sink("a")));
  then(then(high, high), low);
  CHECK_LOOP(1, "");
  CHECK_DIARY("high. low. ");
  CU_ASSERT_EQUAL(tally_of(a)->count, 8);
}

static void a_kept_sink_outlives_its_sources(void) {
  strm_stream *a = sink("a");
  strm_keep_open(a);
  then(counter("p", 1), a);
  then(counter("q", 3), quiet(sink("b")));
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 p. q. a. ");
}

static void a_receiver_of_a_closed_source_closes(void) {
  strm_stream *p = counter("p", 5);
  strm_close(p);
  then(p, sink("a"));
  then(counter("q", 1), sink("b"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("p. a. b1 q. b. ");
}

static void a_long_chain_closes_without_recursion(void) {
  strm_stream *p = quiet(counter("p", ENDLESS)), *last = p;
  for (int i = 0; i < 20000; i++)
    last = then(last, quiet(passer("f")));
  strm_close(then(last, quiet(sink("a"))));
  CHECK_LOOP(1, "");
  CU_ASSERT(tally_of(p)->closes == 1 && tally_of(p)->count == 0);
}

int main(void) {
  return RUN_SUITE(
      "closing", TEST(closes_at_once_and_drops_tasks_and_waits),
      TEST(closes_once_after_the_last_source), TEST(waits_for_the_streams_own_callback_loop),
      TEST(waits_for_the_streams_own_timer), TEST(receivers_wait_for_a_loop_that_close_func_starts),
      TEST(sources_stop_when_their_receiver_closes_itself),
      TEST(a_source_goes_on_for_its_other_receiver), TEST(a_cycle_that_leads_nowhere_is_closed),
      TEST(a_held_source_is_closed_too), TEST(a_producer_that_just_stops_is_closed_from_the_top),
      TEST(dry_streams_close_from_the_oldest), TEST(each_stream_of_a_cycle_closes_once),
      TEST(a_cycle_outlives_the_newer_cycle_that_feeds_it), TEST(a_kept_sink_outlives_its_sources),
      TEST(a_receiver_of_a_closed_source_closes), TEST(a_long_chain_closes_without_recursion));
}
