/* The system calls of epoll, and nothing about streams. */
#include "io/epoll.h"

#include <errno.h>
#include <sys/eventfd.h>

#include "strm_stage.h"

#define INTERRUPT_TICKET UINT64_MAX

static int epoll_fd = -1;
static int interrupt_fd = -1;

bool strm_epoll_open(void) {
  if (epoll_fd >= 0)
    return true;
  struct epoll_event interrupt = {.events = EPOLLIN, .data.u64 = INTERRUPT_TICKET};
  if ((epoll_fd = strm_fd_above_stdio(epoll_create1(EPOLL_CLOEXEC))) >= 0 &&
      (interrupt_fd = strm_fd_above_stdio(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) >= 0 &&
      epoll_ctl(epoll_fd, EPOLL_CTL_ADD, interrupt_fd, &interrupt) == 0)
    return true;
  int cause = errno;
  strm_epoll_close();
  errno = cause;
  return false;
}

void strm_epoll_close(void) {
  if (interrupt_fd >= 0)
    close(interrupt_fd);
  if (epoll_fd >= 0)
    close(epoll_fd);
  epoll_fd = interrupt_fd = -1;
}

bool strm_epoll_arm(int fd, uint32_t events, uint64_t ticket) {
  /* Without EPOLLONESHOT, epoll would report `fd` again and again until its callback had run. */
  struct epoll_event event = {.events = events | EPOLLONESHOT, .data.u64 = ticket};
  /* A one-shot registration stays after its report, switched off, so there mostly is one. */
  if (epoll_ctl(epoll_fd, EPOLL_CTL_MOD, fd, &event) == 0)
    return true;
  return errno == ENOENT && epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

void strm_epoll_forget(int fd) {
  /* This fails only if the program has closed `fd`. If a duplicate keeps the registration alive,
   * it reports once at most, with a ticket that nobody waits for. */
  epoll_ctl(epoll_fd, EPOLL_CTL_DEL, fd, NULL);
}

struct strm_epoll_ops strm_epoll_ops = {strm_epoll_arm, strm_epoll_forget};

int strm_epoll_wait(struct epoll_event *reports, int capacity, int timeout_ms) {
  int count = epoll_wait(epoll_fd, reports, capacity, timeout_ms);
  /* Even a thread that blocks every signal gets EINTR after Ctrl-Z and `fg`. */
  if (count < 0 && errno == EINTR)
    return 0;
  if (count < 0) {
    perror("strm: epoll_wait");
    _exit(EXIT_FAILURE);
  }
  for (int i = 0; i < count; i++) {
    if (reports[i].data.u64 == INTERRUPT_TICKET) {
      eventfd_t interruptions;
      eventfd_read(interrupt_fd, &interruptions);
      reports[i] = reports[--count];
    }
  }
  return count;
}

void strm_epoll_interrupt(void) {
  eventfd_write(interrupt_fd, 1);
}
