/* Value streams, and what a stage needs beyond the 2015 interface: to wait, to stop early, and
 * to let a faster engine fuse it or give it batches. */
#ifndef STRM_STAGE_H
#define STRM_STAGE_H

#include "strm.h"
#include "strm_value.h"

/* ---- Value streams ---- */

/* As strm_alloc_stream(), but each item reaches start_func as a `strm_value *`. The runtime drops
 * that value when start_func returns; to keep it, use strm_value_move(). */
strm_stream *strm_value_stream(strm_task_mode mode, strm_func start_func, strm_func close_func,
                               void *data);

/* As strm_emit(), for a value stream. It takes the value out of `*value`. Nil is not sent.
 * A plain receiver gets the value's text, from malloc(); if that holds a NUL, `strm` fails.
 * On the `fused` and `fast` engines the receivers may run before this returns. */
void strm_emit_value(strm_stream *strm, strm_value *value, strm_func cb);

/* Emits and takes `count` values, none of them nil. */
void strm_emit_values(strm_stream *strm, strm_value *values, size_t count);

/* Emits each line of the string `*text`, without its "\n", and takes the string. Every line in
 * it, the last too, ends with "\n". */
void strm_emit_lines(strm_stream *strm, strm_value *text);

/* How many items a callback loop should emit in one turn: 1, unless the engine likes batches. */
size_t strm_batch_size(const strm_stream *strm);

/* ---- More callbacks. Point strm->stage at a table of them; any may be NULL. ---- */

struct strm_stage {
  /* The input has ended, and no source failed: the place to emit a total. It may start a callback
   * loop, and close_func runs after that. A stream that is closed early gets only close_func. */
  void (*end)(strm_stream *strm);

  /* Does what start_func would do with each value in turn, and drops or emits every one, even if
   * the stream closes on the way. Not for a stage that pauses. */
  void (*take_batch)(strm_stream *strm, strm_value *values, size_t count);

  /* The same for the lines of a string, as strm_emit_lines() describes them; the runtime drops
   * `*text` afterwards. Returns 0, having done nothing, to get these lines as values instead. */
  int (*take_lines)(strm_stream *strm, strm_value *text);
};

/* Bits of strm->traits. Set them before the stream is connected. */
enum {
  STRM_VALUES = 1,        /* a value stream; set by strm_value_stream() */
  STRM_FUSIBLE = 2,       /* an emit from or to it may run the receiver; value streams have it */
  STRM_ONE_AT_A_TIME = 4, /* it has side effects: each item goes on before it sees the next */
  STRM_STOPS_EARLY = 8,   /* it may close itself, as `take` does: a failure before it counts only
                             if it is still open when the failure arrives */
  STRM_BROADCAST = 16,    /* a slow socket after it is dropped, and never holds it */
  STRM_CLIENT = 32,       /* its failure is one client's: it spares shared receivers and the loop */
  STRM_EAGER_END = 64,    /* stage->end does not wait for the stream's own callback loop to end */
};

/* ---- Waiting ---- */

/* Sets the stream's items and its close aside, until strm_resume(). Its own callbacks still run.
 * If the pause is to last until another stream gets an item, name that one as `awaits`, so that
 * holding cannot starve it; otherwise pass NULL. */
void strm_pause(strm_stream *strm, strm_stream *awaits);
void strm_resume(strm_stream *strm);

/* Returns 1 if a stage that emits in a loop should stop, and go on in a task of its own: a
 * receiver is full, a stream has closed, or this task has emitted its share. The runtime holds
 * that next task for as long as a receiver is full. */
int strm_should_yield(strm_stream *strm);

/* Pushes `cb` once, after `ms` milliseconds, unless the stream closes first. A stream has one
 * timer, so a second call replaces the first. */
void strm_timer_start(strm_stream *strm, double ms, strm_func cb);

/* ---- Closing and failing ---- */

/* The values of strm->phase, in the order in which a stream goes through them. */
enum strm_phase {
  STRM_OPEN,
  STRM_ENDING,        /* its input has ended; its own callback loop has yet to */
  STRM_ENDED,         /* stage->end has run; a callback loop that it started goes on */
  STRM_IN_CLOSE_FUNC, /* close_func is running */
  STRM_DRAINING,      /* a callback loop that close_func started goes on */
  STRM_CLOSED,
};

/* Returns 1 until the stream's close_func is called. */
static inline int strm_is_open(const strm_stream *strm) {
  return strm->phase < STRM_IN_CLOSE_FUNC;
}

/* Between these two calls the stream outlives its sources, failed ones too, and its receivers.
 * It still closes when the loop runs dry, or after strm_let_close() with its next last source.
 * Calls nest. */
void strm_keep_open(strm_stream *strm);
void strm_let_close(strm_stream *strm);

/* As strm_fail(), but prints `report`, which may have several lines, as it is, and a newline. */
void strm_fail_with(strm_stream *strm, const char *report);

/* ---- Lines of text ---- */

/* As strm_readio(), but it removes "\n" or "\r\n", and a byte-order mark before the first line. */
strm_stream *strm_read_lines(int fd);

/* As strm_writeio(), but it ends each item with "\n". */
strm_stream *strm_write_lines(int fd);

/* Has a writer write `*value` now, as if it were the next item, even before the loop has started.
 * Does nothing once the writer has closed. The caller keeps the value. */
void strm_write_now(strm_stream *strm, const strm_value *value);

/* Moves a descriptor that the program has just opened above 2, so that it cannot be mistaken for
 * a closed standard one. Returns its new number; -1 stays -1, with errno as it was. */
int strm_fd_above_stdio(int fd);

#endif
