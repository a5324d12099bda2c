/* The part of a future's task that its wakers point to, and so the only part that other threads
 * see. A wake reaches the loop by keeping a promise (core/task.h), which is called a visit here. */
#ifndef STRM_WAKER_H
#define STRM_WAKER_H

#include <stdatomic.h>

#include "queue/queue.h"
#include "strm_future.h"

/* It must begin a block from malloc(), which the last of its owners frees. */
struct strm_wakeable {
  strm_task promise;       /* whoever clears has_promise may keep or withdraw it */
  uint32_t stream_id;      /* for traces: the stream itself may be gone */
  atomic_uint wakers;      /* the clones that exist */
  atomic_uint owners;      /* the same, and one for the stream */
  atomic_bool is_queued;   /* a poll is due, so a wake has nothing to add */
  atomic_bool has_promise; /* the loop waits to be told of a wake, or of the last waker's end */
};

extern const strm_waker_table strm_task_waker_table;

/* The waker that a poll borrows. It is not counted, so it must not be dropped. */
static inline strm_waker strm_borrow_waker(struct strm_wakeable *task) {
  return (strm_waker){task, &strm_task_waker_table};
}

/* The rest is for the loop's thread. */

void strm_wakeable_init(struct strm_wakeable *task, const strm_stream *strm);

/* Clears the queued bit, and returns whether it was set. Call it before each poll, not after: then
 * a wake that comes during the poll sets the bit again, and is not lost. */
bool strm_take_wake(struct strm_wakeable *task);

/* Has `visit` pushed for `strm`, once, when the task is woken or has no waker left. Returns false,
 * and does nothing, if it has neither a wake nor a waker now. */
bool strm_await_wake(struct strm_wakeable *task, strm_stream *strm, strm_func visit);

/* The stream is closing: from now on, wakes do nothing. */
void strm_wakeable_end(struct strm_wakeable *task);

/* Gives up one owner's claim. Any thread may call this. */
void strm_wakeable_release(struct strm_wakeable *task);

#endif
