/* Failure: one line, no partial answer, and no harm to unrelated streams. */
#include "tests/unit/rig.h"

static void fail_at_limit(strm_stream *strm, void *item) {
  if ((long)item == tally_of(strm)->limit)
    strm_fail(strm, "cannot take %ld", (long)item);
  else
    strm_emit(strm, item, NULL);
}

static strm_stream *failer(long at) {
  return named("f", strm_task_filt, fail_at_limit, at);
}

static void just_count(strm_stream *strm, void *item) {
  (void)item;
  tally_of(strm)->count++;
}

static void emit_count(strm_stream *strm, void *unused) {
  note_close(strm, unused);
  strm_emit(strm, item_of(tally_of(strm)->count), NULL);
}

static strm_stream *total(void) {
  strm_stream *strm = named("total", strm_task_filt, just_count, 0);
  strm->close_func = emit_count;
  return strm;
}

static void what_was_emitted_is_delivered(void) {
  then(then(then(counter("p", ENDLESS), failer(3)), passer("g")), sink("a"));
  CHECK_LOOP(0, "strm: f: cannot take 3\n");
  CHECK_DIARY("a1 f! p. a2 g! a! ");
  CHECK_LOOP(1, "");
}

static void a_total_gives_no_partial_answer(void) {
  then(then(then(quiet(counter("p", 5)), failer(3)), total()), sink("a"));
  CHECK_LOOP(0, "strm: f: cannot take 3\n");
  CHECK_DIARY("f! total! a! ");
}

static void one_failed_source_of_two_fails_the_receiver(void) {
  strm_stream *both = total();
  then(then(quiet(counter("p", 5)), failer(1)), both);
  then(then(counter("q", 9), both), sink("a"));
  CHECK_LOOP(0, "strm: f: cannot take 1\n");
  CHECK_DIARY("f! q. total! a! ");
  CU_ASSERT_EQUAL(tally_of(both)->count, 9);
}

static void a_receiver_connected_after_the_failure_shares_it(void) {
  strm_stream *f = then(quiet(counter("p", 1)), failer(1));
  CHECK_LOOP(0, "strm: f: cannot take 1\n");
  then(then(f, total()), sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("f! total! a! ");
}

static void other_pipelines_and_branches_finish(void) {
  strm_stream *p = quiet(counter("p", 5));
  then(p, failer(2));
  then(then(p, total()), sink("a"));
  then(then(quiet(counter("q", 9)), total()), sink("b"));
  CHECK_LOOP(0, "strm: f: cannot take 2\n");
  CHECK_DIARY("f! total. a5 a. total. b9 b. ");
}

static void fail_twice(strm_stream *strm, void *unused) {
  (void)unused;
  strm_fail(strm, "first");
  strm_fail(strm, "second");
}

static void a_stream_without_a_name_prints_one_line(void) {
  strm_stream *p = strm_alloc_stream(strm_task_prod, fail_twice, fail_twice, NULL);
  then(p, sink("a"));
  char message[64];
  snprintf(message, sizeof message, "strm: stream %u: first\n", p->id);
  CHECK_LOOP(0, message);
  CHECK_DIARY("a! ");
}

static void close_func_may_fail(void) {
  strm_stream *p = counter("p", 1);
  p->close_func = fail_twice;
  then(then(p, total()), sink("a"));
  CHECK_LOOP(0, "strm: p: first\n");
  CHECK_DIARY("total! a! ");
}

static void a_failure_goes_round_a_cycle_once(void) {
  strm_stream *g = taker("g", ENDLESS), *h = named("h", strm_task_filt, just_count, 0);
  then(then(then(then(quiet(counter("p", 5)), failer(2)), g), h), g);
  then(h, sink("a"));
  CHECK_LOOP(0, "strm: f: cannot take 2\n");
  CHECK_DIARY("f! g! h! a! ");
}

static void a_kept_sink_outlives_a_failed_source(void) {
  strm_stream *a = then(then(quiet(counter("p", 5)), failer(1)), sink("a"));
  strm_keep_open(a);
  then(quiet(counter("q", 3)), a);
  CHECK_LOOP(0, "strm: f: cannot take 1\n");
  CHECK_DIARY("f! a1 a2 a3 a. ");
}

/* The passers let f run ahead of t, and meet the bad item before t has closed. */
static void run_failure_before_take(long wanted, int result, const char *message) {
  strm_stream *last = then(quiet(counter("p", ENDLESS)), quiet(failer(3)));
  for (int i = 0; i < 4; i++)
    last = then(last, quiet(passer("g")));
  then(then(last, quiet(taker("t", wanted))), sink("a"));
  CHECK_LOOP(result, message);
}

static void an_item_that_was_not_needed_is_no_failure(void) {
  run_failure_before_take(2, 1, "");
  CHECK_DIARY("a1 a2 a. ");
  run_failure_before_take(3, 0, "strm: f: cannot take 3\n");
  CHECK_DIARY("a1 a2 a! ");
}

static void a_clients_failure_spares_the_loop_and_what_is_shared(void) {
  strm_stream *client = then(quiet(counter("p", 5)), failer(2)), *shared = total();
  client->traits |= STRM_CLIENT;
  then(client, sink("own"));
  then(then(client, shared), sink("a"));
  then(quiet(counter("q", 7)), shared);
  CHECK_LOOP(1, "strm: f: cannot take 2\n");
  CHECK_DIARY("own1 f! own! total. a8 a. ");
}

int main(void) {
  return RUN_SUITE(
      "failure", TEST(what_was_emitted_is_delivered), TEST(a_total_gives_no_partial_answer),
      TEST(one_failed_source_of_two_fails_the_receiver),
      TEST(a_receiver_connected_after_the_failure_shares_it),
      TEST(other_pipelines_and_branches_finish), TEST(a_stream_without_a_name_prints_one_line),
      TEST(close_func_may_fail), TEST(a_failure_goes_round_a_cycle_once),
      TEST(a_kept_sink_outlives_a_failed_source), TEST(an_item_that_was_not_needed_is_no_failure),
      TEST(a_clients_failure_spares_the_loop_and_what_is_shared));
}
