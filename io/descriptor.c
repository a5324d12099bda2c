/* The table of descriptors: who uses each one, and who closes it. */
#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>

bool strm_io_has_thread;
static pthread_mutex_t io_mutex = PTHREAD_MUTEX_INITIALIZER; /* guards `table` and its size */
static struct strm_descriptor **table;                       /* indexed by fd */
static size_t table_size, descriptors_in_use;

void strm_io_lock(void) {
  if (strm_io_has_thread)
    pthread_mutex_lock(&io_mutex);
}

void strm_io_unlock(void) {
  if (strm_io_has_thread)
    pthread_mutex_unlock(&io_mutex);
}

struct strm_descriptor *strm_descriptor_find(int fd) {
  return (size_t)fd < table_size ? table[fd] : NULL;
}

static struct strm_descriptor *add_to_table(int fd) {
  if ((size_t)fd >= table_size) {
    size_t size = 2 * (size_t)fd + 8;
    table = strm_reallocate(table, size * sizeof(void *));
    memset(table + table_size, 0, (size - table_size) * sizeof(void *));
    table_size = size;
  }
  descriptors_in_use++;
  table[fd] = strm_allocate(sizeof *table[fd]);
  table[fd]->fd = fd;
  return table[fd];
}

static void remove_from_table(int fd) {
  table[fd] = NULL;
  if (--descriptors_in_use == 0) {
    free(table);
    table = NULL;
    table_size = 0;
  }
}

struct strm_descriptor *strm_descriptor_use(int fd) {
  strm_io_lock();
  struct strm_descriptor *descriptor = strm_descriptor_find(fd);
  if (descriptor == NULL)
    descriptor = add_to_table(fd);
  strm_io_unlock();
  descriptor->users++;
  return descriptor;
}

struct strm_descriptor *strm_descriptor_adopt_socket(int fd) {
  struct strm_descriptor *descriptor = strm_descriptor_use(fd);
  descriptor->is_ours = descriptor->is_socket = true;
  return descriptor;
}

struct strm_descriptor *strm_descriptor_adopt(int fd) {
  const struct strm_descriptor *known = strm_descriptor_find(fd);
  if (known != NULL && known->is_ours && known->is_socket)
    return strm_descriptor_use(fd);
  struct stat status;
  if (fstat(fd, &status) < 0)
    return NULL;
  struct strm_descriptor *descriptor = strm_descriptor_use(fd);
  descriptor->is_ours = fd > STDERR_FILENO;
  descriptor->is_socket = S_ISSOCK(status.st_mode);
  return descriptor;
}

/* Closing a TCP socket with unread input resets it, and loses the output that is yet to be sent. */
static void discard_input(int fd) {
  recv(fd, NULL, INT_MAX, MSG_TRUNC | MSG_DONTWAIT);
}

bool strm_descriptor_leave(struct strm_descriptor *descriptor) {
  if (--descriptor->users > 0)
    return true;
  int fd = descriptor->fd;
  bool is_ours = descriptor->is_ours;
  if (descriptor->is_connection)
    discard_input(fd);
  strm_io_lock();
  remove_from_table(fd);
  strm_io_unlock();
  strm_buffer_free(&descriptor->output);
  free(descriptor);
  /* Linux closes the descriptor even on EINTR, and EBADF means that the program already has. */
  return !is_ours || close(fd) == 0 || errno == EINTR || errno == EBADF;
}

static void fail_to_open(strm_stream *strm, void *cause) {
  strm_fail(strm, "cannot use the descriptor: %s", strerror((int)(intptr_t)cause));
}

strm_stream *strm_descriptor_introduce(strm_stream *strm, const struct strm_descriptor *descriptor,
                                       int fd) {
  static const char *const standard[] = {"stdin", "stdout", "stderr"};
  void *cause = (void *)(intptr_t)errno; /* NOLINT(performance-no-int-to-ptr): never followed */
  char name[32];
  snprintf(name, sizeof name, "%s fd %d", strm->mode == strm_task_prod ? "read" : "write", fd);
  strm_set_name(strm, fd >= 0 && fd <= STDERR_FILENO ? standard[fd] : name);
  if (descriptor == NULL)
    strm_task_push(strm, fail_to_open, cause);
  return strm;
}

int strm_fd_above_stdio(int fd) {
  if (fd < 0 || fd > STDERR_FILENO)
    return fd;
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int cause = errno;
  close(fd);
  errno = cause;
  return moved;
}

/* ---- The real system calls. With MSG_ flags, an inherited descriptor keeps its own. ---- */

static ssize_t real_read(const struct strm_descriptor *descriptor, void *bytes, size_t size) {
  if (descriptor->is_socket)
    return recv(descriptor->fd, bytes, size, MSG_DONTWAIT);
  return read(descriptor->fd, bytes, size);
}

static ssize_t real_write(const struct strm_descriptor *descriptor, const void *bytes,
                          size_t size) {
  if (descriptor->is_socket)
    return send(descriptor->fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
  return write(descriptor->fd, bytes, size);
}

static uint64_t real_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

struct strm_system_ops strm_system_ops = {real_read, real_write, real_now};
