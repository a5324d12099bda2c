/* The streams around a stage under test: a source of numbers, and a sink that checks them. */
#ifndef WAITING_H
#define WAITING_H

#include "strm_stage.h"
#include "suite.h"

/* Too long to be kept inline, so that one that is never dropped shows in strm_box_counts. */
static inline strm_value boxed_string(void) {
  static const char text[] = "a string of more than twenty-three bytes";
  return strm_string(text, sizeof text - 1);
}

struct numbers {
  long sent, count;
};

static inline void send_number(strm_stream *strm, void *unused) {
  (void)unused;
  struct numbers *numbers = strm->data;
  if (numbers->sent == numbers->count) {
    strm_close(strm);
    return;
  }
  strm_value number = strm_int(++numbers->sent);
  strm_emit_value(strm, &number, send_number);
}

/* Feeds `stage` with 1, 2, ... `count`. One feed at a time. */
static inline void feed(strm_stream *stage, long count) {
  static struct numbers numbers;
  numbers = (struct numbers){.count = count};
  strm_connect(strm_value_stream(strm_task_prod, send_number, NULL, &numbers), stage);
}

struct tally {
  long count, stop_at; /* the sink closes itself after `stop_at` items, unless that is 0 */
  uint32_t most_queued;
};

static inline void tally_number(strm_stream *strm, void *item) {
  struct tally *tally = strm->data;
  if (((strm_value *)item)->as.integer != ++tally->count)
    CU_FAIL("the numbers are out of order");
  if (strm->items > tally->most_queued)
    tally->most_queued = strm->items;
  if (tally->count == tally->stop_at)
    strm_close(strm);
}

/* Connects `stage` to a sink that expects 1, 2, 3 and so on. */
static inline strm_stream *drain(strm_stream *stage, struct tally *tally) {
  strm_stream *sink = strm_value_stream(strm_task_cons, tally_number, NULL, tally);
  strm_connect(stage, sink);
  return sink;
}

static inline void close_other(strm_stream *strm, void *unused) {
  (void)unused;
  strm_close(strm->data);
}

/* Closes `victim` from a timer, so after the tasks that are queued now. */
static inline void close_soon(strm_stream *victim) {
  strm_timer_start(strm_alloc_stream(strm_task_prod, NULL, NULL, victim), 1, close_other);
}

static inline void resume_stream(strm_stream *strm, void *unused) {
  (void)unused;
  strm_resume(strm);
}

/* Makes `sink` a slow one: it takes nothing for a while. */
static inline void stall(strm_stream *sink) {
  strm_pause(sink, NULL);
  strm_timer_start(sink, 5, resume_stream);
}

#endif
