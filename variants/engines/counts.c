/* Counts what the library does, without a line in the code that does it.
 *
 * For each COUNTED row below, rules.mk gives the linker --wrap=NAME as it joins the library's
 * objects. The library's calls of NAME then come here; the program's own calls do not. */
#include "variants/engines/counts.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "core/engine.h"

static struct strm_counts *counts; /* NULL unless a tool has asked */

#define COUNT(field)                                                                               \
  if (__builtin_expect(counts != NULL, 0))                                                         \
  __atomic_fetch_add(&counts->field, 1, __ATOMIC_RELAXED)

#define COUNTED(name, field, type, parameters, arguments)                                          \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters {                                                                  \
    COUNT(field);                                                                                  \
    return __real_##name arguments;                                                                \
  }

/* clang-format off */
COUNTED(malloc, allocations, void *, (size_t n), (n))
COUNTED(calloc, allocations, void *, (size_t n, size_t each), (n, each))
COUNTED(realloc, allocations, void *, (void *p, size_t n), (p, n))
COUNTED(aligned_alloc, allocations, void *, (size_t to, size_t n), (to, n))
COUNTED(strdup, allocations, char *, (const char *s), (s))

COUNTED(pthread_mutex_lock, lock_takes, int, (pthread_mutex_t *m), (m))

COUNTED(read, system_calls, ssize_t, (int fd, void *p, size_t n), (fd, p, n))
COUNTED(write, system_calls, ssize_t, (int fd, const void *p, size_t n), (fd, p, n))
COUNTED(recv, system_calls, ssize_t, (int fd, void *p, size_t n, int how), (fd, p, n, how))
COUNTED(send, system_calls, ssize_t, (int fd, const void *p, size_t n, int how), (fd, p, n, how))
COUNTED(accept4, system_calls, int, (int fd, void *from, socklen_t *n, int how), (fd, from, n, how))
COUNTED(epoll_ctl, system_calls, int, (int e, int op, int fd, void *event), (e, op, fd, event))
COUNTED(epoll_wait, system_calls, int, (int e, void *events, int n, int ms), (e, events, n, ms))
COUNTED(eventfd_read, system_calls, int, (int fd, eventfd_t *n), (fd, n))
COUNTED(eventfd_write, system_calls, int, (int fd, eventfd_t n), (fd, n))
/* clang-format on */

static bool (*take_below)(strm_task *task);

static bool take(strm_task *task) {
  if (!take_below(task))
    return false;
  COUNT(tasks);
  return true;
}

void strm_install_counts(void) {
  if (counts == NULL)
    return;
  take_below = strm_queue_ops.take;
  strm_queue_ops.take = take;
}

void strm_counts_open(const char *path) {
  int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return;
  struct strm_counts found;
  if (pread(fd, &found, sizeof found, 0) == sizeof found && found.magic == STRM_COUNTS_MAGIC) {
    void *mapping = mmap(NULL, sizeof found, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    counts = mapping != MAP_FAILED ? mapping : NULL;
  }
  close(fd);
  COUNT(processes);
}
