/* The hook that sees everything the runtime does. The recorder behind STRM_TRACE is one such
 * hook; a program may install its own. */
#ifndef STRM_TRACE_H
#define STRM_TRACE_H

#include <stddef.h>
#include <stdint.h>

/* Each comment lists the fields of struct strm_event that the kind fills in.
 * Trace files store these numbers, so a new kind goes at the end. */
enum strm_event_kind {
  STRM_EV_PUSH = 1,   /* task, stream, func, task_kind: a task joins the queue at fi */
  STRM_EV_EXEC,       /* task, stream, func: it leaves the queue at fo, and runs */
  STRM_EV_END,        /* task: it has returned */
  STRM_EV_DROP,       /* task, stream: it leaves the queue, or its place aside, and never runs */
  STRM_EV_HOLD,       /* task, stream, other: set aside for that full receiver; -1 if paused */
  STRM_EV_RELEASE,    /* task, stream: a task that was set aside returns to the front */
  STRM_EV_NEW,        /* stream, func (its start_func), mode, is_value_stream */
  STRM_EV_NAME,       /* stream, text */
  STRM_EV_CONNECT,    /* stream, other (the receiver), has_stand_in */
  STRM_EV_EMIT,       /* stream, count; text is the first item, or NULL for a plain pointer */
  STRM_EV_CLOSE,      /* stream, func (its close_func, or NULL), reason */
  STRM_EV_FAIL,       /* stream, text (the cause) */
  STRM_EV_FREE,       /* stream: a released stream is unlinked and freed */
  STRM_EV_ARM,        /* stream, func, fd, wait_kind; a timer has delay_ns in place of fd */
  STRM_EV_NOWAIT,     /* stream, func, fd, wait_kind: epoll refused with EPERM */
  STRM_EV_READY,      /* stream, fd (-1 for a timer), wait_kind: the wait's push follows */
  STRM_EV_DISARM,     /* stream, fd (-1 for a timer), wait_kind: the wait is given up */
  STRM_EV_READ,       /* stream, fd, result (bytes, or minus errno) */
  STRM_EV_WRITE,      /* stream, fd, result, text (the bytes that went out) */
  STRM_EV_LOOP_START, /* text (the engine's name) */
  STRM_EV_LOOP_END,   /* result (what strm_loop returns) */
  STRM_EV_SLEEP,      /* the queue is empty, and the loop goes to sleep */
  STRM_EV_WAKE,       /* the loop is awake again */
  STRM_EV_IO_THREAD,  /* the thread that sends this is the I/O thread */
  STRM_EV_BOX,        /* size, text (the type's name): a payload goes to the heap */
  STRM_EV_SHARE,      /* size: a box gains an owner */
  STRM_EV_COPY,       /* size, text (the type's name): a shared box is copied before a write */
  STRM_EV_UNBOX,      /* size: a box is freed */
  STRM_EV_CALL,       /* stream, func, other (its source), count: a fused stage runs at once */
  STRM_EV_RETURN,     /* stream: that call has returned */
  STRM_EV_SUSPEND,    /* stream, style, state (a go block's next block), text (what it awaits) */
  STRM_EV_RESUME,     /* stream, style, state */
  STRM_EV_WAKER,      /* stream, result (1 if this wake queues a poll, 0 if it needs none) */
  STRM_EV_POLL,       /* stream, result (1 for ready, 0 for pending) */
};

/* Why a task was pushed. */
enum strm_task_kind {
  STRM_TASK_ITEM,   /* a source emitted an item to the stream */
  STRM_TASK_OWN,    /* the stream's own work: a producer's start, or a turn of a callback loop */
  STRM_TASK_CLOSE,  /* the stream's last source has closed */
  STRM_TASK_READY,  /* what the stream waited for has happened */
  STRM_TASK_POSTED, /* from one of the program's other threads, or for no stream */
};

enum strm_close_reason {
  STRM_CLOSED_DIRECTLY, /* by a call of strm_close */
  STRM_CLOSED_BY_SOURCE,
  STRM_CLOSED_UNWANTED, /* it no longer leads to an open end of the graph */
  STRM_CLOSED_DRY,      /* the loop had nothing left to do */
  STRM_CLOSED_FAILED,   /* it failed, or one of its sources did */
};

enum strm_wait_kind {
  STRM_WAIT_READ,
  STRM_WAIT_WRITE,
  STRM_WAIT_TIMER,
};

/* Where a stage keeps its place while it is suspended. */
enum strm_style {
  STRM_STYLE_CALLBACK,
  STRM_STYLE_MACHINE,
  STRM_STYLE_COROUTINE,
  STRM_STYLE_WAKER,
};

#define STRM_NO_STREAM UINT32_MAX

struct strm_stream;

struct strm_event {
  enum strm_event_kind kind;
  uint32_t stream; /* from 0, in order of allocation; STRM_NO_STREAM for a task without one */
  uint64_t task;   /* from 1, in order of pushing */
  void (*func)(struct strm_stream *, void *);
  union {
    int64_t first, task_kind, other, mode, reason, fd, delay_ns, size, style;
  };
  union {
    int64_t second, is_value_stream, has_stand_in, count, wait_kind, result, state;
  };
  const char *text; /* `length` bytes of any kind, not terminated; valid only during the call */
  size_t length;
};

/* NULL when tracing is off. Set it before the first stream is made.
 *
 * The hook runs on the thread that causes the event, so calls may overlap. PUSH, SLEEP and WAKE
 * are sent under the queue's lock, which gives them their true order; so a hook must not call
 * back into the runtime. */
extern void (*strm_trace_hook)(const struct strm_event *event);

/* Installs the recorder, as STRM_TRACE=path does; "-" prints to standard error. The file is opened
 * at the first event, and if that fails the program says why and exits with status 1. */
void strm_trace_start(const char *path);

#endif
