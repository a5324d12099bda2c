/* The reactor: turns epoll's reports into wakes. Each descriptor that is waited for has a stream of
 * its own, which waits as any stream does, and whose callback wakes the waker that was left.
 *
 * A report travels through the queue, and meanwhile a future may drain the descriptor and begin a
 * new wait. So each wait and each request to epoll takes the next tick of a counter, and a report
 * counts only if its request was made after the wait began. */
#include "strm_future.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/queue.h>
#include <sys/stat.h>

#include "io/descriptor.h"
#include "trace/hook.h"

struct direction {
  strm_waker waker;
  uint64_t waiting_since; /* the tick at which the present wait began; 0 if there is none */
  uint64_t requested_at;  /* the tick of the request that epoll has yet to answer; 0 if none */
  uint64_t reported_at;   /* the tick of the latest request that it has answered */
};

struct strm_async {
  struct strm_descriptor *descriptor;
  strm_stream *watcher;           /* NULL until there is something to wait for */
  struct direction directions[2]; /* by enum strm_wait_kind */
  bool is_broken;                 /* the watcher has failed, and said why */
  bool was_blocking;              /* so it has set O_NONBLOCK, and must clear it */
  ino_t inode;
  LIST_ENTRY(strm_async) borrower; /* unless was_blocking */
};

/* Those that found O_NONBLOCK set, perhaps by another: the flag belongs to the open file, which
 * duplicates share, as do the input and output of a terminal. */
static LIST_HEAD(, strm_async) borrowers;

/* At a tick every nanosecond, 64 bits last for five centuries. */
static uint64_t ticks;

/* ---- The watcher ---- */

static void end_request(struct direction *direction) {
  direction->requested_at = 0;
  strm_waker_wake(&direction->waker);
}

static void deliver_report(struct direction *direction) {
  direction->reported_at = direction->requested_at;
  end_request(direction);
}

static void wake_reader(strm_stream *watcher, void *unused) {
  (void)unused;
  deliver_report(&((strm_async *)watcher->data)->directions[STRM_WAIT_READ]);
}

static void wake_writer(strm_stream *watcher, void *unused) {
  (void)unused;
  deliver_report(&((strm_async *)watcher->data)->directions[STRM_WAIT_WRITE]);
}

static void close_watcher(strm_stream *watcher, void *unused) {
  (void)unused;
  strm_async *async = watcher->data;
  async->watcher = NULL;
  async->is_broken = watcher->flags & STRM_FAILED;
  end_request(&async->directions[STRM_WAIT_READ]);
  end_request(&async->directions[STRM_WAIT_WRITE]);
  strm_release(watcher);
}

static void ask_epoll(strm_async *async, enum strm_wait_kind kind) {
  int fd = async->descriptor->fd;
  if (async->watcher == NULL) {
    char name[32];
    snprintf(name, sizeof name, "reactor fd %d", fd);
    async->watcher = strm_alloc_stream(strm_task_prod, wake_reader, close_watcher, async);
    strm_set_name(async->watcher, name);
  }
  if (kind == STRM_WAIT_READ)
    strm_io_start_read(async->watcher, fd, wake_reader);
  else
    strm_io_start_write(async->watcher, fd, wake_writer);
}

/* ---- Registering ---- */

/* Leaves `waker` for the next report, and sees to it that there will be one. */
static void register_waker(strm_async *async, enum strm_wait_kind kind, const strm_waker *waker) {
  struct direction *direction = &async->directions[kind];
  strm_waker_register(&direction->waker, waker);
  if (direction->waiting_since == 0)
    direction->waiting_since = ++ticks;
  if (direction->requested_at == 0) {
    direction->requested_at = ++ticks;
    ask_epoll(async, kind);
  }
}

static bool has_fresh_report(const struct direction *direction) {
  return direction->waiting_since != 0 && direction->reported_at > direction->waiting_since;
}

static strm_poll poll_ready(const strm_context *cx, strm_async *async, enum strm_wait_kind kind) {
  struct direction *direction = &async->directions[kind];
  if (async->is_broken) {
    strm_fail(cx->strm, "cannot wait for descriptor %d", async->descriptor->fd);
  } else if (has_fresh_report(direction)) {
    direction->waiting_since = 0;
    return STRM_READY;
  } else {
    register_waker(async, kind, cx->waker);
  }
  return STRM_PENDING;
}

strm_poll strm_poll_readable(const strm_context *cx, strm_async *async) {
  return poll_ready(cx, async, STRM_WAIT_READ);
}

strm_poll strm_poll_writable(const strm_context *cx, strm_async *async) {
  return poll_ready(cx, async, STRM_WAIT_WRITE);
}

/* ---- Reading and writing ---- */

static ssize_t count_or_minus_errno(ssize_t count) {
  return count < 0 ? -errno : count;
}

/* What a system call has just said is newer than any report so far, so it ends the present wait. */
static strm_poll after_attempt(const strm_context *cx, strm_async *async, enum strm_wait_kind kind,
                               ssize_t result) {
  async->directions[kind].waiting_since = 0;
  return result == -EAGAIN ? poll_ready(cx, async, kind) : STRM_READY;
}

strm_poll strm_poll_read(const strm_context *cx, strm_async *async, void *bytes, size_t size,
                         ssize_t *result) {
  do {
    *result = count_or_minus_errno(strm_system_ops.read(async->descriptor, bytes, size));
    TRACE(READ, .stream = cx->strm->id, .fd = async->descriptor->fd, .result = *result);
  } while (*result == -EINTR);
  return after_attempt(cx, async, STRM_WAIT_READ, *result);
}

strm_poll strm_poll_write(const strm_context *cx, strm_async *async, const void *bytes, size_t size,
                          ssize_t *result) {
  do {
    *result = count_or_minus_errno(strm_system_ops.write(async->descriptor, bytes, size));
    TRACE(WRITE, .stream = cx->strm->id, .fd = async->descriptor->fd, .result = *result,
          .text = bytes, .length = *result > 0 ? *result : 0);
  } while (*result == -EINTR);
  return after_attempt(cx, async, STRM_WAIT_WRITE, *result);
}

/* ---- Making and freeing ---- */

strm_async *strm_async_new(int fd) {
  struct stat status;
  int flags = fcntl(fd, F_GETFL);
  if (flags < 0 || fstat(fd, &status) < 0 || fcntl(fd, F_SETFL, flags | O_NONBLOCK) < 0)
    return NULL;
  struct strm_descriptor *descriptor = strm_descriptor_adopt(fd);
  if (descriptor == NULL) {
    fcntl(fd, F_SETFL, flags);
    return NULL;
  }
  strm_async *async = strm_allocate(sizeof *async);
  async->descriptor = descriptor;
  async->was_blocking = !(flags & O_NONBLOCK);
  async->inode = status.st_ino;
  if (!async->was_blocking)
    LIST_INSERT_HEAD(&borrowers, async, borrower);
  return async;
}

/* If that takes the flag from a borrower, whose next read would stop the loop, the borrower sets it
 * again, and clears it in its turn. */
static void make_blocking(const strm_async *async) {
  fcntl(async->descriptor->fd, F_SETFL, fcntl(async->descriptor->fd, F_GETFL) & ~O_NONBLOCK);
  for (strm_async *heir = LIST_FIRST(&borrowers); heir != NULL; heir = LIST_NEXT(heir, borrower)) {
    int flags = heir->inode == async->inode ? fcntl(heir->descriptor->fd, F_GETFL) : -1;
    if (flags >= 0 && !(flags & O_NONBLOCK)) {
      fcntl(heir->descriptor->fd, F_SETFL, flags | O_NONBLOCK);
      heir->was_blocking = true;
      LIST_REMOVE(heir, borrower);
      return;
    }
  }
}

void strm_async_free(strm_async *async) {
  if (async == NULL)
    return;
  if (async->watcher != NULL)
    strm_close(async->watcher);
  if (async->was_blocking)
    make_blocking(async);
  else
    LIST_REMOVE(async, borrower);
  strm_descriptor_leave(async->descriptor);
  free(async);
}
