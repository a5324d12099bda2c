/* Futures: a stage is a function that is polled. It does what it can, and returns STRM_PENDING
 * once it has left its waker with whatever it waits for. A wake has it polled again.
 *
 * Wakers may be used on any thread. Everything else here belongs to the loop's. */
#ifndef STRM_FUTURE_H
#define STRM_FUTURE_H

#include <sys/types.h>

#include "strm_stage.h"

/* ---- Wakers ---- */

/* A pointer, and a table that says what to do with it. All zero bytes is no waker, with which each
 * function below does nothing. A waker may outlive its future, and the loop. */
typedef struct strm_waker {
  void *data;
  const struct strm_waker_table *table;
} strm_waker;

typedef struct strm_waker_table {
  strm_waker (*clone)(void *data);
  void (*wake)(void *data); /* as wake_by_ref, then drop */
  void (*wake_by_ref)(void *data);
  void (*drop)(void *data);
} strm_waker_table;

/* Each clone must end in one strm_waker_wake() or strm_waker_drop(), which leave no waker. */
strm_waker strm_waker_clone(const strm_waker *waker);
void strm_waker_wake(strm_waker *waker);
void strm_waker_wake_by_ref(const strm_waker *waker);
void strm_waker_drop(strm_waker *waker);

/* Returns 1 if the two are known to wake the same thing. */
int strm_waker_will_wake(const strm_waker *a, const strm_waker *b);

/* Leaves a clone of `waker` in `*slot`, a place for one. An equal one that is there is kept. A
 * different one is woken, so that its owner can ask again and is not forgotten. */
void strm_waker_register(strm_waker *slot, const strm_waker *waker);

/* ---- Futures ---- */

typedef enum {
  STRM_PENDING,
  STRM_READY,
} strm_poll;

typedef struct strm_context {
  strm_stream *strm;       /* the stream whose future is being polled */
  const strm_waker *waker; /* lent for this poll: clone it to keep it */
} strm_context;

typedef strm_poll (*strm_poll_func)(void *state, const strm_context *cx);

typedef struct strm_future {
  strm_poll_func poll;       /* may be called with nothing new, but never again after STRM_READY */
  void (*drop)(void *state); /* runs once, whether or not it became ready; may be NULL */
  void *state;
} strm_future;

/* The future of a function whose state needs no cleaning up. */
static inline strm_future strm_poll_fn(strm_poll_func poll, void *state) {
  return (strm_future){.poll = poll, .state = state};
}

/* Returns a value stream that polls `future`, and closes when that is ready. A producer starts when
 * it is connected, the others in a task that is pushed now. If the future is pending and nothing
 * is left that could wake it, the stream fails. The stream's own `data` is the library's. */
strm_stream *strm_future_stream(strm_task_mode mode, strm_future future);

/* ---- Waiting for the stream. These three wake cx->strm itself, whichever waker `cx` has. ---- */

/* Ready with the next item in `*item`, for the caller to drop or emit, or with nil at the end. */
strm_poll strm_poll_recv(const strm_context *cx, strm_value *item);

/* Emits and takes `*item`. Pending, and leaves it, while a receiver is full. Nil is always ready.
 */
strm_poll strm_poll_emit(const strm_context *cx, strm_value *item);

/* All zero bytes is a sleep that has not begun, and so is one that has been ready. */
typedef struct strm_sleep {
  uint64_t due;
} strm_sleep;

/* Ready `ms` milliseconds after the first poll of `*sleep`. */
strm_poll strm_poll_sleep(const strm_context *cx, strm_sleep *sleep, double ms);

/* ---- Waiting for a descriptor ---- */

/* A descriptor, with room for one waker that would read and one that would write. */
typedef struct strm_async strm_async;

/* Takes `fd`, as strm_readio() does, and makes it non-blocking until it is freed. Returns NULL with
 * errno set. A waker that is left with it keeps the loop going, so free it in the future's drop. */
strm_async *strm_async_new(int fd);
void strm_async_free(strm_async *async); /* NULL is allowed */

/* These try the system call first, and leave the waker only on EAGAIN. When they are ready,
 * `*result` is a count of bytes, or minus errno. */
strm_poll strm_poll_read(const strm_context *cx, strm_async *async, void *bytes, size_t size,
                         ssize_t *result);
strm_poll strm_poll_write(const strm_context *cx, strm_async *async, const void *bytes, size_t size,
                          ssize_t *result);

/* For other system calls, such as accept(): try the call, and on EAGAIN poll one of these. They are
 * ready once epoll has reported the descriptor since the wait began. An older report is stale. */
strm_poll strm_poll_readable(const strm_context *cx, strm_async *async);
strm_poll strm_poll_writable(const strm_context *cx, strm_async *async);

#endif
