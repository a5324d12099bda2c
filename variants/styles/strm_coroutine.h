/* Coroutines: a stage is an ordinary function, which keeps its place on a stack of its own.
 *
 *     static void echo(strm_stream *strm, void *data) {
 *       strm_value item;
 *       while (strm_co_recv(&item))
 *         strm_co_emit(&item);
 *     }
 *     strm_stream *stage = strm_coroutine(strm_task_filt, echo, NULL, 0);
 *
 * The strm_co_ functions are for the body and whatever it calls, however deep. If the stream is
 * closed, the one that waits returns 0, and so does each later one: the body should then drop its
 * values and return. The stack is small, and strm_emit_value(), strm_connect(), strm_close() and
 * strm_fail() may run other stages; so a body leaves those to strm_co_call(). */
#ifndef STRM_COROUTINE_H
#define STRM_COROUTINE_H

#include "strm_stage.h"

#define STRM_DEFAULT_STACK ((size_t)64 * 1024)
#define STRM_LEAST_STACK ((size_t)16 * 1024)

/* Returns a value stream that runs body(strm, data) once, and closes when that returns. A producer
 * starts when it is connected, the others in a task that is pushed now. One that is closed before
 * it starts still runs, so that it can free `data`. The stream's own `data` is the library's.
 *
 * `stack_size` is in bytes; 0 means STRM_DEFAULT_STACK, and less than STRM_LEAST_STACK means that.
 * If there is no stack to be had, the stream fails and `body` never runs. If the stack overflows,
 * the program names the stream and exits with status 1. */
strm_stream *strm_coroutine(strm_task_mode mode, strm_func body, void *data, size_t stack_size);

/* Waits for the next item, and returns 1 with it in `*item`, for the caller to drop or emit.
 * Returns 0, with nil there, at the end of the input. */
int strm_co_recv(strm_value *item);

/* Takes `*item`, which is sent before the body next waits or returns. If the item before it is yet
 * to be sent, this sends that one, and waits for as long as a receiver is full. */
int strm_co_emit(strm_value *item);

int strm_co_sleep(double ms);

/* Wait until `fd` is ready. That can be spurious, so a read or write may still give EAGAIN. */
int strm_co_wait_read(int fd);
int strm_co_wait_write(int fd);

/* Calls func(strm, data) on the loop's own stack, and comes back at once. Unlike the calls above,
 * it does so even if the stream has closed. Returns 0 if it has, by then. */
int strm_co_call(strm_func func, void *data);

/* As strm_fail(), for the coroutine's stream. */
void strm_co_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The high-water mark: the most bytes of its stack that the coroutine has used so far. With
 * STRM_STACK_REPORT=1 in the environment, each coroutine prints its mark when it ends. */
size_t strm_co_stack_used(void);

#endif
