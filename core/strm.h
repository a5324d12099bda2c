/* strm: the 2015 core of the streem language. Make streams, connect them, and run the loop.
 *
 * Unless a comment says otherwise, call these from one thread: before strm_loop(), or from a
 * callback. If memory runs out, the library says so and exits with status 1. */
#ifndef STRM_H
#define STRM_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "strm_queue.h"

typedef enum {
  strm_task_prod, /* a producer: makes items, and starts when it is first connected */
  strm_task_filt, /* a filter: takes items, and may emit others */
  strm_task_cons, /* a consumer: only takes items */
} strm_task_mode;

typedef void *(*strm_map_func)(strm_stream *strm, void *item);

/* Bits of strm->flags. */
#define STRM_IO_NOWAIT 1 /* epoll refused the descriptor because it is always ready */
#define STRM_IO_BFULL 2  /* the reader's last read filled its buffer */
#define STRM_FAILED 4    /* the stream failed, or is closing because a source did */

struct strm_stream {
  strm_task_mode mode;
  unsigned int flags;
  strm_func start_func; /* a producer's first task; for the others, the task for each item */
  strm_func close_func; /* runs once, when the stream closes; may be NULL */
  void *data;           /* the stream's own state, which the library never touches */
  strm_stream *dst;     /* the first stream that this one emits to */
  strm_stream *nextd;   /* the next receiver of this stream's source: a sibling, not a child */

  /* The rest is the runtime's bookkeeping, grouped by the file that keeps it. */

  /* core/stream.c */
  uint32_t id;   /* from 0, in order of allocation */
  uint32_t refs; /* owners that have not called strm_release() */
  const char *name;
  const struct strm_stage *stage; /* see strm_stage.h; NULL for most streams */
  unsigned int traits;            /* see strm_stage.h */
  uint8_t owns_name;
  uint64_t visit;             /* the last walk of the graph that came here */
  strm_stream *older, *newer; /* neighbours in the list of open, or of closed, streams */

  /* core/link.c */
  strm_stream *receiver;    /* whom this node of a dst/nextd list means: itself, if no stand-in */
  strm_stream *source;      /* whose list the node is in */
  strm_stream *next_source; /* the next node that means the same receiver */
  strm_stream *prev_source; /* and the one before, if this is a stand-in */
  strm_stream *last_dst;    /* the end of this stream's own list */
  uint8_t is_shared;        /* it has had two sources at once */
  uint8_t lost_receiver;    /* a receiver was freed, so an empty list does not make it an end */

  /* core/task.c */
  uint32_t tasks;     /* all that name this stream: queued, set aside, promised or running */
  uint32_t items;     /* those that carry an item */
  uint32_t own_tasks; /* those that are its own callback loop */

  /* core/close.c */
  uint8_t phase;  /* how far it is in closing */
  uint8_t reason; /* why it is closing */
  uint8_t epoch;  /* goes up to drop the tasks that were pushed so far */
  uint8_t has_started;
  uint32_t open_sources;
  uint32_t keepers; /* calls of strm_keep_open() not yet undone */
  struct strm_cleanup *cleanups;
  struct strm_failure *failure;

  /* core/hold.c */
  struct strm_held *held; /* its tasks that are set aside */
  struct strm_held *line; /* the first of the sources that it holds */
  strm_stream *awaits;    /* while paused: the stream whose next item will end the pause */
  uint8_t is_crowded;     /* too many items wait for it */
  uint8_t is_clogged;     /* it has said that it is full */
  uint8_t is_paused;      /* it takes no items for now */
  uint8_t is_running;     /* one of its callbacks is on the stack */

  /* variants/engines/fast.c */
  uint32_t pace; /* how many items it makes in one task */
};

/* ---- Streams ---- */

/* Returns a new plain stream, one that trades `void *` items which the library never frees.
 * The structure stays readable until exit, unless its maker calls strm_release(). */
strm_stream *strm_alloc_stream(strm_task_mode mode, strm_func start_func, strm_func close_func,
                               void *data);

/* Appends `dst` to the receivers of `src` and returns 1. The first connection of a producer
 * pushes its start_func. Returns 0, and does nothing, if `dst` is a producer or has closed. */
int strm_connect(strm_stream *src, strm_stream *dst);

/* Pushes each receiver's start_func with `item`, in the order connected. Then pushes `cb`, if it
 * is not NULL, for `strm` itself. It runs nothing. Any thread may call this. */
void strm_emit(strm_stream *strm, void *item, strm_func cb);

/* Drops the stream's tasks and waits, calls its close_func, which may still emit, and then pushes
 * strm_close for each receiver that has no other open source. Closing twice is harmless.
 * From another thread, this pushes a task that does it. */
void strm_close(strm_stream *strm);

/* ---- The loop ---- */

/* Appends the call func(strm, data) to the loop's queue. Any thread may call this. */
void strm_task_push(strm_stream *strm, strm_func func, void *data);

/* Starts the I/O thread, and runs tasks on the calling thread until none is queued, nothing is
 * waited for and every stream has closed. Returns 1, or 0 if a stream failed. */
int strm_loop(void);

/* ---- Descriptors ---- */

/* Push `cb` once, when `fd` is ready; call again to wait again. If `fd` is always ready, as a
 * regular file is, they set STRM_IO_NOWAIT and push `cb` at once. The stream fails if `fd` cannot
 * be waited for, or if another stream is reading it. */
void strm_io_start_read(strm_stream *strm, int fd, strm_func cb);
void strm_io_start_write(strm_stream *strm, int fd, strm_func cb);

/* Stops waiting for `fd`, and closes the stream. */
void strm_io_stop(strm_stream *strm, int fd);

/* A producer of the lines of `fd`, newline kept. Each plain receiver gets a string of its own
 * from malloc(), to keep or to free. The last stream on `fd` closes it, unless it is 0, 1 or 2. */
strm_stream *strm_readio(int fd);

/* A consumer that writes items to `fd` as they are. It reads a plain item as a C string. */
strm_stream *strm_writeio(int fd);

/* ---- Beyond 2015 ---- */

/* Names the stream in messages, traces and pictures. The name is copied. */
void strm_set_name(strm_stream *strm, const char *name);

/* Prints "strm: NAME: cause" and closes the stream with STRM_FAILED set. What it has emitted is
 * still delivered; then its receivers end as failed too, and strm_loop() returns 0. */
void strm_fail(strm_stream *strm, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Gives up the maker's claim on a stream, or one taken by strm_retain(). With no claim left, the
 * stream is freed once it has closed and no task names it. */
void strm_release(strm_stream *strm);
strm_stream *strm_retain(strm_stream *strm);

#endif
