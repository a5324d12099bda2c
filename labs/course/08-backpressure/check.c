/* Lab 08. */
#include "core/hold.h"
#include "labs/harness/lab.h"

#define STALLED "Something was held and never let go. "

static void ignore(strm_stream *strm, void *item) {
  (void)strm, (void)item;
}

static strm_stream *filter(const char *name, strm_func start) {
  return named(name, strm_alloc_stream(strm_task_filt, start, NULL, NULL));
}

STEP(knows_when_full) {
  strm_stream *strm = filter("receiver", ignore);
  for (unsigned items = 1; items <= 1100; items++) {
    strm_hold_item_arrived(strm);
    expect(strm->items == items, "`items` counts the items", "it is %u after %u", strm->items,
           items);
    expect(strm->is_crowded == (items >= 1024), "is_crowded is set from 1,024 items on",
           "it is %d with %u", strm->is_crowded, items);
  }
  for (unsigned items = 1100; items-- > 0;) {
    strm_hold_item_left(strm);
    expect(strm->items == items, "`items` counts the items", "it is %u, not %u", strm->items,
           items);
    expect(strm->is_crowded == (items > 512), "is_crowded stays set until they are down to 512",
           "it is %d with %u. Two thresholds keep a source from stopping at every item.",
           strm->is_crowded, items);
  }
}

static unsigned received, most_waiting;

static void receive(strm_stream *strm, void *item) {
  (void)item;
  received++;
  most_waiting = strm->items > most_waiting ? strm->items : most_waiting;
}

static void emit_fifty(strm_stream *strm, void *item) {
  for (int i = 0; i < 50; i++)
    strm_emit(strm, item, NULL);
}

STEP(holds) {
  strm_stream *source = named("source", strm_alloc_stream(strm_task_prod, emit_fifty, NULL, NULL));
  strm_stream *burst = then(source, filter("burst", emit_fifty));
  strm_stream *idle = then(burst, filter("idle", ignore));
  then(burst, filter("slow", receive));
  then(source, filter("bystander", ignore));
  strm_close(idle); /* so the full receiver is not the first in the list */
  int result = strm_loop();
  expect(most_waiting < 1024 + 50, "no more than 1,024 items and one burst wait for `slow`",
         "%u did. holder_of must look at every receiver, and return one that is full.",
         most_waiting);
  expect(result == 1 && received == 2500, "all 2,500 items arrive",
         "%u did. " STALLED "\nWhen a receiver has room again, wake its sources.", received);
}

static void emit_many(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 1100; i++)
    strm_emit(strm, "ab", NULL);
}

/* An item goes on for as many hops as it has letters. */
static void hop(strm_stream *strm, void *item) {
  received++;
  if (*(char *)item != '\0')
    strm_emit(strm, (char *)item + 1, NULL);
}

STEP(never_deadlocks) {
  strm_stream *source = named("source", strm_alloc_stream(strm_task_prod, emit_many, NULL, NULL));
  strm_stream *ping = then(source, filter("ping", hop)), *pong = then(source, filter("pong", hop));
  then(then(ping, pong), ping);
  expect(strm_loop() == 1 && received == 6600, "a cycle of two full streams goes on",
         "it stopped after %u of 6,600 hops, with each held by the other.\n"
         "A receiver that waits_for this stream must not hold it.",
         received);
  strm_stream *outside = filter("outside", ignore);
  then(outside, filter("full", ignore))->is_crowded = true;
  expect(strm_is_held(outside), "outside a cycle, a full receiver still holds its source",
         "it does not. Pass over a full receiver only if waits_for(receiver, strm).");
}

static void work_slowly(strm_stream *strm, void *unused) {
  static int turns;
  (void)unused;
  if (++turns % 4 != 0) {
    strm_task_push(strm, work_slowly, NULL);
    return;
  }
  note("done");
  strm_set_clogged(strm, false);
}

static void begin_work(strm_stream *strm, void *item) {
  note("%s", (char *)item);
  strm_set_clogged(strm, true);
  strm_task_push(strm, work_slowly, NULL);
}

STEP(clogs) {
  then(word_source((const char *[]){"a", "b", "c", NULL}), filter("writer", begin_work));
  int result = strm_loop();
  expect(result == 1, "the source goes on when the writer has room",
         STALLED "\nWhen a stream stops being clogged, wake its sources.");
  expect_text("the writer's work goes", notes(), "a done b done c done",
              "While is_clogged is set, the writer is full, and its source is held.");
}
