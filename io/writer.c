/* The writer: one write() for each item, and a wait if the descriptor will not take it all. */
#include "io/writer.h"

#include <errno.h>
#include <sys/socket.h>

#include "core/hold.h"
#include "core/walk.h"

enum {
  MOST_FOR_ONE_CLIENT = 1024 * 1024, /* bytes that may wait for a listener to a broadcast */
  LARGEST_IDLE_BUFFER = 256 * 1024,
};

struct strm_write_ops strm_write_ops;

static size_t unwritten(const struct strm_descriptor *descriptor) {
  return descriptor->output.length - descriptor->output_sent;
}

/* Forgets the bytes that have gone out, once they outnumber those that would have to move. */
static void tidy_output(struct strm_descriptor *descriptor) {
  strm_buffer *output = &descriptor->output;
  size_t rest = unwritten(descriptor);
  if (descriptor->output_sent == 0 || descriptor->output_sent < rest)
    return;
  memmove(output->bytes, output->bytes + descriptor->output_sent, rest);
  output->length = rest;
  descriptor->output_sent = 0;
  if (rest == 0 && output->capacity > LARGEST_IDLE_BUFFER)
    strm_buffer_free(output);
}

static void discard_output(struct strm_descriptor *descriptor) {
  descriptor->output_sent = descriptor->output.length;
  tidy_output(descriptor);
}

ssize_t strm_write_some(strm_stream *strm, const char *bytes, size_t length) {
  const struct fd_writer *writer = strm->data;
  ssize_t count = strm_system_ops.write(writer->descriptor, bytes, length);
  if (TRACING) {
    int cause = errno;
    TRACE(WRITE, .stream = strm->id, .fd = writer->descriptor->fd,
          .result = count < 0 ? -cause : count, .text = bytes, .length = count < 0 ? 0 : count);
    errno = cause;
  }
  return count;
}

/* Returns 0 if everything is written, or else the errno that stopped it. */
static int write_output(strm_stream *strm, struct strm_descriptor *descriptor) {
  int cause = 0;
  while (cause == 0 && unwritten(descriptor) > 0) {
    ssize_t count = strm_write_some(strm, descriptor->output.bytes + descriptor->output_sent,
                                    unwritten(descriptor));
    if (count >= 0)
      descriptor->output_sent += count;
    else if (errno != EINTR)
      cause = errno;
  }
  tidy_output(descriptor);
  return cause;
}

bool strm_listens_to_broadcast(strm_stream *strm) {
  struct strm_walk walk = strm_walk_from(strm);
  while ((strm = strm_walk_next(&walk)) != NULL) {
    if (strm->traits & STRM_BROADCAST)
      return strm_walk_found(&walk);
    strm_walk_sources(&walk, strm);
  }
  return false;
}

static void writable_cb(strm_stream *strm, void *unused) {
  (void)unused;
  strm_writer_flush(strm);
}

void strm_writer_flush(strm_stream *strm) {
  struct fd_writer *writer = strm->data;
  struct strm_descriptor *descriptor = writer->descriptor;
  int cause = write_output(strm, descriptor);
  writer->is_waiting = cause == EAGAIN;
  strm_set_clogged(strm, writer->is_waiting &&
                             !(descriptor->is_socket && strm_listens_to_broadcast(strm)));
  if (cause == EAGAIN) {
    strm_io_start_write(strm, descriptor->fd, writable_cb);
  } else if (cause != 0) {
    discard_output(descriptor);
    if (cause == EPIPE || cause == ECONNRESET) /* whoever was reading has had enough */
      strm_close(strm);
    else
      strm_fail(strm, "cannot write: %s", strerror(cause));
  }
}

/* A listener to a broadcast does not hold its sources, so its output needs a limit instead. */
static void drop_if_far_behind(strm_stream *strm) {
  struct strm_descriptor *descriptor = ((struct fd_writer *)strm->data)->descriptor;
  if (strm->is_clogged || unwritten(descriptor) < MOST_FOR_ONE_CLIENT)
    return;
  /* epoll's word may be far back in the queue, so see for ourselves. */
  if (write_output(strm, descriptor) != EAGAIN || unwritten(descriptor) < MOST_FOR_ONE_CLIENT)
    return;
  discard_output(descriptor);
  shutdown(descriptor->fd, SHUT_RDWR);
  strm_fail(strm, "dropped: it has left 1 MiB unread");
}

void strm_writer_added(strm_stream *strm) {
  const struct fd_writer *writer = strm->data;
  if (writer->is_waiting)
    drop_if_far_behind(strm);
  else if (strm_write_ops.gather == NULL || !strm_write_ops.gather(strm))
    strm_writer_flush(strm);
}

/* The writer's start_func: writes one item. */
static void write_cb(strm_stream *strm, void *item) {
  const struct fd_writer *writer = strm->data;
  if (writer->descriptor == NULL) /* its failure is still in the queue */
    return;
  strm_value_print(item, &writer->descriptor->output);
  if (writer->is_text)
    strm_buffer_add(&writer->descriptor->output, "\n", 1);
  strm_writer_added(strm);
}

void strm_write_now(strm_stream *strm, const strm_value *value) {
  if (strm_is_open(strm))
    write_cb(strm, (void *)value);
}

/* ---- Closing ---- */

/* If bytes are still unwritten, this starts a callback loop, and free_writer() waits for it. */
static void write_close(strm_stream *strm, void *unused) {
  (void)unused;
  if (((struct fd_writer *)strm->data)->descriptor != NULL)
    strm_writer_flush(strm);
}

static void free_writer(struct strm_cleanup *cleanup) {
  struct fd_writer *writer = (struct fd_writer *)cleanup;
  strm_stream *strm = writer->strm;
  if (writer->descriptor != NULL && writer->descriptor->is_connection)
    shutdown(writer->descriptor->fd, SHUT_WR);
  if (writer->descriptor != NULL && !strm_descriptor_leave(writer->descriptor))
    strm_fail(strm, "cannot finish writing: %s", strerror(errno));
  free(writer);
  strm->data = NULL;
}

static strm_stream *new_writer(int fd, bool is_text) {
  struct fd_writer *writer = strm_allocate(sizeof *writer);
  strm_stream *strm = strm_value_stream(strm_task_cons, write_cb, write_close, writer);
  *writer = (struct fd_writer){.cleanup.free = free_writer, .strm = strm, .is_text = is_text};
  strm_add_cleanup(strm, &writer->cleanup);
  strm->stage = strm_write_ops.stage;
  writer->descriptor = strm_descriptor_adopt(fd);
  return strm_descriptor_introduce(strm, writer->descriptor, fd);
}

strm_stream *strm_writeio(int fd) {
  return new_writer(fd, false);
}

strm_stream *strm_write_lines(int fd) {
  return new_writer(fd, true);
}
