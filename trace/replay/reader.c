/* Opens a trace file and checks that it is one. It is read, and not mapped, so a file that shrinks
 * meanwhile gives an error and no SIGBUS. */
#include "trace/replay/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(struct reader *reader, const char *error) {
  reader->error = error;
  return -1;
}

void reader_rewind(struct reader *reader) {
  reader->at = reader->end = reader->buffer;
  reader->offset = sizeof reader->header;
  reader->ticks = 0;
  memset(reader->last_task, 0, sizeof reader->last_task);
}

int reader_fill(struct reader *reader) {
  size_t have = (size_t)(reader->end - reader->at);
  memmove(reader->buffer, reader->at, have);
  while (have < READER_BUFFER && reader->offset < reader->size) {
    uint64_t left = reader->size - reader->offset, room = READER_BUFFER - have;
    ssize_t got =
        pread(reader->fd, reader->buffer + have, left < room ? left : room, (off_t)reader->offset);
    if (got <= 0)
      return fail(reader, got < 0 ? strerror(errno) : "the file shrank while it was being read");
    have += (size_t)got;
    reader->offset += (uint64_t)got;
  }
  reader->at = reader->buffer;
  reader->end = reader->buffer + have;
  return 0;
}

int reader_overrun(struct reader *reader) {
  if (reader->is_truncated && reader->offset == reader->size)
    return 0;
  return fail(reader, "the trace is damaged: a record has an impossible length");
}

static int read_header(struct reader *reader) {
  struct trace_header *header = &reader->header;
  ssize_t got = pread(reader->fd, header, sizeof *header, 0);
  if (got < 0)
    return fail(reader, strerror(errno));
  if (got == 0)
    return fail(reader, "the file is empty, so it is not a strm trace");
  size_t comparable = (size_t)got < sizeof header->magic ? (size_t)got : sizeof header->magic;
  if (memcmp(header->magic, TRACE_MAGIC, comparable) != 0)
    return fail(reader, "not a strm trace; record one with STRM_TRACE=FILE or `strm run --trace`");
  if ((size_t)got < sizeof *header)
    return fail(reader, "the trace is damaged: it ends inside its header");
  if (header->version != TRACE_VERSION)
    return fail(reader, "the trace has a format version that this strm cannot read");
  if (header->state > TRACE_DISK_FULL)
    return fail(reader, "the trace is damaged: its header has an unknown state");
  return 0;
}

static int check_sum(struct reader *reader) {
  struct trace_sum sum = {0};
  for (reader_rewind(reader); reader->offset < reader->size; reader->at = reader->end) {
    if (reader_fill(reader) != 0)
      return -1;
    trace_sum_add(&sum, reader->at, (size_t)(reader->end - reader->at));
  }
  if (trace_checksum(sum, reader->header) != reader->header.checksum)
    return fail(reader, "the trace is damaged: its checksum does not match its contents");
  return 0;
}

static int check_file(struct reader *reader) {
  struct stat file = {0};
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  if (fstat(reader->fd, &file) != 0 || !S_ISREG(file.st_mode))
    return fail(reader, S_ISDIR(file.st_mode) ? strerror(EISDIR)
                                              : "not a regular file, so it is not a strm trace");
  /* In this order, a recorder that goes on or finishes meanwhile cannot look like damage. */
  reader->is_growing = fcntl(reader->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  if (read_header(reader) != 0)
    return -1;
  off_t size = lseek(reader->fd, 0, SEEK_END) - (off_t)sizeof reader->header;
  uint64_t present = size > 0 ? (uint64_t)size : 0;
  reader->is_truncated = present < reader->header.length;
  reader->size = sizeof reader->header + (reader->is_truncated ? present : reader->header.length);
  return reader->header.state == TRACE_RECORDING || reader->is_truncated ? 0 : check_sum(reader);
}

int reader_open(struct reader *reader, const char *path) {
  reader->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (reader->fd < 0)
    return fail(reader, strerror(errno));
  if (check_file(reader) != 0) {
    close(reader->fd);
    return -1;
  }
  reader_rewind(reader);
  return 0;
}

void reader_close(struct reader *reader) {
  close(reader->fd);
}
