/* The line reader: a loop made of callbacks. Each does a little, and names the next.
 *
 *     stdio_read -> read_cb -> readline_cb -> readline_cb -> ... -> read_cb -> ...
 */
#include <errno.h>

#include "io/read_buffer.h"
#include "io/wait.h"
#include "trace/hook.h"

static void read_cb(strm_stream *strm, void *unused);

/* Asks for read_cb: at once for a file, which is always ready; otherwise when epoll says so. */
static void read_again(strm_stream *strm) {
  const struct fd_read_buffer *buffer = strm->data;
  if (strm->flags & STRM_IO_NOWAIT)
    strm_task_push(strm, read_cb, NULL);
  else
    strm_io_start_read(strm, buffer->fd, read_cb);
}

/* Emits the bytes from `beg` up to `line_end`, and then pushes `cb` if it is not NULL. */
static void emit_line(strm_stream *strm, char *line_end, strm_func cb) {
  /* A faster engine may emit the lines after it too. */
  if (cb != NULL && strm_read_ops.emit_many != NULL && strm_read_ops.emit_many(strm, strm->data)) {
    strm_task_push(strm, cb, NULL);
    return;
  }
  strm_value line = strm_cut_line(strm->data, line_end);
  strm_emit_value(strm, &line, cb);
}

/* Emits one line, and comes back for the next only after the receivers have had their turn. */
static void readline_cb(strm_stream *strm, void *unused) {
  (void)unused;
  struct fd_read_buffer *buffer = strm->data;
  char *line_end = strm_find_line_end(buffer);
  if (line_end != NULL)
    emit_line(strm, line_end, readline_cb);
  else if (strm_make_room(strm, buffer))
    read_again(strm);
}

/* One read() into the free part of the buffer. Returns what read() does, and leaves `end` alone. */
static ssize_t read_some(strm_stream *strm) {
  struct fd_read_buffer *buffer = strm->data;
  size_t room = strm_read_buffer_room(buffer);
  ssize_t count = strm_system_ops.read(buffer->descriptor, buffer->end, room);
  int cause = errno;
  strm->flags = count == (ssize_t)room ? strm->flags | STRM_IO_BFULL : strm->flags & ~STRM_IO_BFULL;
  TRACE(READ, .stream = strm->id, .fd = buffer->fd, .result = count < 0 ? -cause : count);
  errno = cause;
  return count;
}

static void read_cb(strm_stream *strm, void *unused) {
  (void)unused;
  struct fd_read_buffer *buffer = strm->data;
  int fd = buffer->fd;
  ssize_t count = read_some(strm);
  if (count > 0) {
    buffer->end += count;
    readline_cb(strm, NULL);
  } else if (count == 0) {
    if (buffer->beg < buffer->end) /* the last line has no newline */
      emit_line(strm, buffer->end, NULL);
    strm_io_stop(strm, fd);
  } else if (errno == EINTR || errno == EAGAIN) {
    read_again(strm);
  } else {
    strm_fail(strm, "cannot read: %s", strerror(errno));
  }
}

/* The reader's start_func. */
static void stdio_read(strm_stream *strm, void *unused) {
  (void)unused;
  struct fd_read_buffer *buffer = strm->data;
  if (strm_io_refuse_second_reader(strm, buffer->fd))
    return;
  buffer->descriptor->reader = strm;
  strm_io_start_read(strm, buffer->fd, read_cb);
}

static void read_close(strm_stream *strm, void *unused) {
  (void)unused;
  struct fd_read_buffer *buffer = strm->data;
  if (buffer->descriptor != NULL) {
    if (buffer->descriptor->reader == strm)
      buffer->descriptor->reader = NULL;
    strm_descriptor_leave(buffer->descriptor);
  }
  strm_read_buffer_free(buffer);
  strm->data = NULL;
}

static strm_stream *new_reader(int fd, bool is_text) {
  strm_stream *strm = strm_value_stream(strm_task_prod, stdio_read, read_close, NULL);
  struct fd_read_buffer *buffer = strm->data = strm_read_buffer_new(fd, is_text);
  buffer->descriptor = strm_descriptor_adopt(fd);
  return strm_descriptor_introduce(strm, buffer->descriptor, fd);
}

strm_stream *strm_readio(int fd) {
  return new_reader(fd, false);
}

strm_stream *strm_read_lines(int fd) {
  return new_reader(fd, true);
}
