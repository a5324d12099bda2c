/* The one epoll instance, and a way to interrupt whoever sleeps in it. */
#ifndef STRM_EPOLL_H
#define STRM_EPOLL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/epoll.h>

/* Opens the instance, unless it is open. Returns false with errno set. */
bool strm_epoll_open(void);
void strm_epoll_close(void);

/* Asks for one report, carrying `ticket`, when `fd` has any of `events`. Returns false with errno
 * set; EPERM means that `fd` is always ready. */
bool strm_epoll_arm(int fd, uint32_t events, uint64_t ticket);
void strm_epoll_forget(int fd);

/* Waits go to those two through this table, so that a seeded run can replace them. */
extern struct strm_epoll_ops {
  bool (*arm)(int fd, uint32_t events, uint64_t ticket);
  void (*forget)(int fd);
} strm_epoll_ops;

/* Sleeps for at most `timeout_ms` (-1: no limit), and returns how many reports it has stored.
 * That is 0 after a signal or an interruption. */
int strm_epoll_wait(struct epoll_event *reports, int capacity, int timeout_ms);

/* Ends the present or the next strm_epoll_wait(). Any thread may call this while it is open. */
void strm_epoll_interrupt(void);

#endif
