/* Waiting for descriptors: a stream leaves a callback here, and gets it back as a task. */
#include "io/wait.h"

#include <errno.h>

#include "core/close.h"
#include "core/stream.h"
#include "core/task.h"
#include "io/descriptor.h"

/* A stream and its callback, waiting in epoll. It is kept for the stream's next wait. */
struct io_task {
  struct strm_cleanup cleanup; /* first, so that a pointer to it is a pointer to this */
  struct strm_descriptor *descriptor;
  strm_stream *strm;
  enum strm_wait_kind kind;

  /* Guarded by the I/O lock. */
  bool is_armed;
  strm_task promise;    /* while it is armed */
  struct io_task *next; /* of the same descriptor */
};

#define TRACE_WAIT(name, io, cb)                                                                   \
  TRACE(name, .stream = (io)->strm->id, .func = (cb), .fd = (io)->descriptor->fd,                  \
        .wait_kind = (io)->kind)

static uint32_t event_for(const struct io_task *io) {
  return io->kind == STRM_WAIT_READ ? EPOLLIN : EPOLLOUT;
}

static uint32_t events_wanted(const struct strm_descriptor *descriptor) {
  uint32_t events = 0;
  for (const struct io_task *io = descriptor->io_tasks; io != NULL; io = io->next)
    if (io->is_armed)
      events |= event_for(io);
  return events;
}

/* epoll has one registration for each descriptor, so it must cover all who wait. Its ticket is
 * two numbers, not a pointer: the report may arrive after the stream has closed and gone. */
static bool register_events(struct strm_descriptor *descriptor, uint32_t events) {
  static uint32_t armings;
  descriptor->arming = ++armings;
  return strm_epoll_ops.arm(descriptor->fd, events, (uint64_t)armings << 32 | descriptor->fd);
}

/* ---- When the stream closes ---- */

static void cancel_io_task(struct strm_cleanup *cleanup) {
  struct io_task *io = (struct io_task *)cleanup;
  strm_io_lock();
  if (io->is_armed) {
    io->is_armed = false;
    TRACE_WAIT(DISARM, io, NULL);
    strm_task_withdraw_promise(&io->promise);
    if (events_wanted(io->descriptor) == 0)
      strm_epoll_ops.forget(io->descriptor->fd);
  }
  strm_io_unlock();
}

static void free_io_task(struct strm_cleanup *cleanup) {
  struct io_task *io = (struct io_task *)cleanup;
  strm_io_lock();
  struct io_task **link = &io->descriptor->io_tasks;
  while (*link != io)
    link = &(*link)->next;
  *link = io->next;
  strm_io_unlock();
  strm_descriptor_leave(io->descriptor);
  free(io);
}

/* ---- Starting to wait, on the loop's thread ---- */

static struct io_task *io_task_for(strm_stream *strm, int fd, enum strm_wait_kind kind) {
  struct strm_descriptor *descriptor = strm_descriptor_find(fd);
  for (struct io_task *io = descriptor ? descriptor->io_tasks : NULL; io != NULL; io = io->next)
    if (io->strm == strm && io->kind == kind)
      return io;

  struct io_task *io = strm_allocate(sizeof *io);
  *io = (struct io_task){.cleanup = {.cancel = cancel_io_task, .free = free_io_task},
                         .descriptor = strm_descriptor_use(fd),
                         .strm = strm,
                         .kind = kind};
  strm_add_cleanup(strm, &io->cleanup);
  strm_io_lock();
  io->next = io->descriptor->io_tasks;
  io->descriptor->io_tasks = io;
  strm_io_unlock();
  return io;
}

/* Registers the wait with epoll. Returns 0, or the reason why epoll refused. */
static int io_push(strm_stream *strm, int fd, enum strm_wait_kind kind, strm_func cb) {
  if (fd < 0)
    return EBADF;
  if (!strm_epoll_open())
    return errno;
  struct io_task *io = io_task_for(strm, fd, kind);
  int refusal = 0;
  /* With the lock held, the I/O thread cannot act on the report before the promise is made. */
  strm_io_lock();
  if (io->is_armed) {
    io->promise.func = cb;
  } else if (register_events(io->descriptor, events_wanted(io->descriptor) | event_for(io))) {
    io->is_armed = true;
    io->promise = strm_task_promise(strm, cb);
    TRACE_WAIT(ARM, io, cb);
  } else if ((refusal = errno) == EPERM) {
    TRACE_WAIT(NOWAIT, io, cb);
  }
  strm_io_unlock();
  return refusal;
}

static void start_waiting(strm_stream *strm, int fd, enum strm_wait_kind kind, strm_func cb) {
  int refusal = io_push(strm, fd, kind, cb);
  if (refusal == EPERM) {
    /* Good news: a regular file never makes anyone wait, so there is nothing to watch. */
    strm->flags |= STRM_IO_NOWAIT;
    strm_task_push(strm, cb, NULL);
  } else if (refusal != 0) {
    strm_fail(strm, "cannot wait for descriptor %d: %s", fd, strerror(refusal));
  }
}

bool strm_io_refuse_second_reader(strm_stream *strm, int fd) {
  strm_io_lock();
  const struct strm_descriptor *descriptor = strm_descriptor_find(fd);
  bool is_taken = descriptor != NULL && descriptor->reader != NULL && descriptor->reader != strm;
  for (struct io_task *io = descriptor ? descriptor->io_tasks : NULL; io != NULL; io = io->next)
    is_taken |= io->is_armed && io->kind == STRM_WAIT_READ && io->strm != strm;
  strm_io_unlock();
  if (is_taken)
    strm_fail(strm, "another stream is already reading descriptor %d", fd);
  return is_taken;
}

void strm_io_start_read(strm_stream *strm, int fd, strm_func cb) {
  if (strm->phase != STRM_CLOSED && !strm_io_refuse_second_reader(strm, fd))
    start_waiting(strm, fd, STRM_WAIT_READ, cb);
}

void strm_io_start_write(strm_stream *strm, int fd, strm_func cb) {
  if (strm->phase != STRM_CLOSED)
    start_waiting(strm, fd, STRM_WAIT_WRITE, cb);
}

void strm_io_stop(strm_stream *strm, int fd) {
  (void)fd; /* closing cancels every wait of the stream */
  strm_close(strm);
}

/* ---- The end of a wait, on the I/O thread ---- */

static void push_callbacks(struct strm_descriptor *descriptor, uint32_t events) {
  for (struct io_task *io = descriptor->io_tasks; io != NULL; io = io->next) {
    /* After an error or a hang-up, the callback's own read or write finds out what happened. */
    if (io->is_armed && (events & (event_for(io) | EPOLLERR | EPOLLHUP))) {
      io->is_armed = false;
      TRACE_WAIT(READY, io, NULL);
      strm_task_keep_promise(&io->promise);
    }
  }
}

void strm_io_ready(const struct epoll_event *report) {
  strm_io_lock();
  struct strm_descriptor *descriptor = strm_descriptor_find((int)(uint32_t)report->data.u64);
  if (descriptor != NULL && descriptor->arming == report->data.u64 >> 32) {
    push_callbacks(descriptor, report->events);
    /* The report has switched the registration off, also for those who wait for something else. */
    uint32_t events = events_wanted(descriptor);
    if (events != 0 && !register_events(descriptor, events))
      push_callbacks(descriptor, EPOLLERR);
  }
  strm_io_unlock();
}
