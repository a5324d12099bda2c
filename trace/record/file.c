/* Opens the trace file safely, and moves a mapped window along it. */
#include "trace/record/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* The file doubles from one block until it grows by MOST_BLOCKS at a time. */
#define BLOCK 16384
#define MOST_BLOCKS 128

/* These include the ones that a shell hands out, which stop at 63. */
#define CHECKED_DESCRIPTORS 128

void say_of_trace(const char *path, const char *format, ...) {
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "strm: trace %s: %s\n", path, message);
}

int open_above_stdio(const char *path, int flags) {
  int fd = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0600);
  if (fd < 0 || fd > STDERR_FILENO)
    return fd;
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(fd);
  return moved;
}

/* ---- Opening ---- */

/* Also asked of our own descriptor, since a program may close that and use its number again. */
static int leads_to_trace(const struct trace_file *file, int fd) {
  struct stat found;
  return fstat(fd, &found) == 0 && found.st_dev == file->identity.st_dev &&
         found.st_ino == file->identity.st_ino;
}

/* Returns why the file must not become a trace, or NULL if it may. */
static const char *objection_to(struct trace_file *file) {
  if (fstat(file->fd, &file->identity) != 0)
    return strerror(errno);
  for (int fd = 0; fd < CHECKED_DESCRIPTORS; fd++) {
    if (!leads_to_trace(file, fd))
      continue;
    if (fd == STDIN_FILENO || (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
      return "it is the program's own input";
    if (fd <= STDERR_FILENO)
      return "it is the program's own output";
  }
  return NULL;
}

/* The lock lasts as long as the recording, which also tells a reader that it is not over. */
static enum file_result claim(struct trace_file *file) {
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  const char *objection = objection_to(file);
  if (objection == NULL && fcntl(file->fd, F_OFD_SETLK, &whole) != 0 &&
      (errno == EAGAIN || errno == EACCES)) {
    say_of_trace(file->path, "another process is recording to it, so %s is not recorded",
                 program_invocation_short_name);
    return FILE_SKIPPED;
  }
  if (objection == NULL && (fchmod(file->fd, 0600) != 0 || ftruncate(file->fd, 0) != 0))
    objection = strerror(errno);
  if (objection == NULL)
    return FILE_OPEN;
  say_of_trace(file->path, "cannot record: %s", objection);
  return FILE_REFUSED;
}

static enum file_result write_header(struct trace_file *file) {
  struct trace_header header = {.version = TRACE_VERSION};
  memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
  snprintf(header.program, sizeof header.program, "%s", program_invocation_short_name);
  file->size = file->summed = sizeof header;
  errno = EFBIG;
  if (file->limit >= sizeof header && write(file->fd, &header, sizeof header) == sizeof header) {
    file->header = mmap(NULL, sizeof header, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, 0);
    if (file->header != MAP_FAILED)
      return FILE_OPEN;
  }
  say_of_trace(file->path, "%s; the program goes on unrecorded", strerror(errno));
  return FILE_SKIPPED;
}

enum file_result file_open(struct trace_file *file, const char *path, uint64_t limit) {
  struct stat existing;
  struct rlimit allowed;
  /* To pass `ulimit -f` would kill the program with SIGXFSZ. */
  if (getrlimit(RLIMIT_FSIZE, &allowed) == 0 && allowed.rlim_cur < limit)
    limit = allowed.rlim_cur;
  *file = (struct trace_file){.path = path, .limit = limit};

  /* Merely to open a FIFO or a device can disturb whatever is at its other end. */
  if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
    say_of_trace(path, "cannot record: it is not a regular file");
    return FILE_REFUSED;
  }
  file->fd = open_above_stdio(path, O_RDWR | O_CREAT);
  if (file->fd < 0) {
    say_of_trace(path, "cannot record: %s", strerror(errno));
    return FILE_REFUSED;
  }
  enum file_result result = claim(file);
  if (result == FILE_OPEN)
    result = write_header(file);
  if (result != FILE_OPEN)
    close(file->fd);
  return result;
}

/* ---- Growing ---- */

static uint64_t used_size(const struct trace_file *file) {
  return sizeof *file->header + file->header->length;
}

static void sum_up_to(struct trace_file *file, uint64_t offset) {
  if (offset > file->summed)
    trace_sum_add(&file->sum, file->window + (file->summed - file->window_offset),
                  offset - file->summed);
  file->summed = offset;
}

/* Writes zeros, so that a full disk is an error here and never a SIGBUS in the mapping. It also
 * brings the pages into memory far faster than a fault for each would. */
static int reserve(struct trace_file *file, uint64_t at_least) {
  static char zeros[BLOCK];
  struct iovec blocks[MOST_BLOCKS];
  while (file->size < at_least) {
    uint64_t goal = (2 * file->size / BLOCK + 1) * BLOCK, count = 0;
    uint64_t left = (goal < file->limit ? goal : file->limit) - file->size;
    for (; count < MOST_BLOCKS && left > 0; left -= blocks[count++].iov_len)
      blocks[count] = (struct iovec){zeros, left < BLOCK ? left : BLOCK};
    ssize_t written = pwritev(file->fd, blocks, (int)count, (off_t)file->size);
    if (written < 0 && errno != EINTR)
      return -1;
    file->size += written > 0 ? (uint64_t)written : 0;
  }
  return 0;
}

static void unmap_window(struct trace_file *file) {
  if (file->window != NULL)
    munmap(file->window, (size_t)(file->end - file->window));
}

static int move_window(struct trace_file *file) {
  uint64_t used = used_size(file), offset = used - used % (uint64_t)sysconf(_SC_PAGESIZE);
  size_t length = file->size - offset;
  uint8_t *window = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, (off_t)offset);
  if (window == MAP_FAILED)
    return -1;
  madvise(window, length, MADV_POPULATE_WRITE);
  sum_up_to(file, used - used % sizeof(uint64_t));
  struct trace_file old = *file;
  file->window = window;
  file->window_offset = offset;
  file->at = window + (used - offset);
  file->end = window + length;
  unmap_window(&old);
  return 0;
}

enum trace_state file_grow(struct trace_file *file, size_t bytes) {
  if (used_size(file) + bytes > file->limit) {
    say_of_trace(file->path,
                 "reached its limit of %" PRIu64 " bytes (STRM_TRACE_LIMIT); recording stops here",
                 file->limit);
    return TRACE_AT_LIMIT;
  }
  if (!leads_to_trace(file, file->fd)) {
    say_of_trace(file->path, "the program closed its descriptor; recording stops here");
    return TRACE_DISK_FULL;
  }
  if (reserve(file, used_size(file) + bytes) != 0 || move_window(file) != 0) {
    say_of_trace(file->path, "%s; recording stops here", strerror(errno));
    return TRACE_DISK_FULL;
  }
  return TRACE_RECORDING;
}

/* ---- Closing ---- */

void file_abandon(struct trace_file *file) {
  unmap_window(file);
  munmap(file->header, sizeof *file->header);
  if (leads_to_trace(file, file->fd))
    close(file->fd);
  *file = (struct trace_file){.fd = -1};
}

void file_close(struct trace_file *file, enum trace_state state) {
  struct trace_header sealed = *file->header;
  sealed.state = state;
  sum_up_to(file, used_size(file));
  file->header->checksum = trace_checksum(file->sum, sealed);
  __atomic_store_n(&file->header->state, state, __ATOMIC_RELEASE);
  if (leads_to_trace(file, file->fd) && ftruncate(file->fd, (off_t)used_size(file)) != 0)
    say_of_trace(file->path, "cannot give back its unused space: %s", strerror(errno));
  file_abandon(file);
}
