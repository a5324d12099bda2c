/* The epoll thread: turns each ready descriptor into a task for its stream. It runs no callback,
 * and reads and writes nothing. Its push is what wakes a sleeping loop. */
#include "io/io_thread.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "io/descriptor.h"
#include "io/timer.h"
#include "io/wait.h"
#include "trace/hook.h"

enum {
  MOST_REPORTS = 64
};

static pthread_t io_thread;
static atomic_bool should_stop;

/* Rounded up, or the thread would wake just too early, and spin. */
static int ms_to_next_timer(void) {
  uint64_t due = strm_timers_next();
  if (due == STRM_NEVER)
    return -1;
  uint64_t now = strm_system_ops.now();
  uint64_t ms = due > now ? (due - now + 999999) / 1000000 : 0;
  return ms < INT_MAX ? (int)ms : INT_MAX;
}

void strm_io_poll(bool may_sleep) {
  struct epoll_event reports[MOST_REPORTS];
  int count = strm_epoll_wait(reports, MOST_REPORTS, may_sleep ? ms_to_next_timer() : 0);
  for (int i = 0; i < count; i++)
    strm_io_ready(&reports[i]);
  strm_timers_fire();
}

static void io_loop(void) {
  while (!should_stop)
    strm_io_poll(true);
}

static void *run_io_thread(void *unused) {
  (void)unused;
  TRACE(IO_THREAD);
  io_loop();
  return NULL;
}

bool strm_init_io_loop(void) {
  if (!strm_epoll_open())
    return false;
  should_stop = false;
  strm_io_has_thread = true;

  /* The thread inherits this mask, so the program's signal handlers never run on it. */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int cause = pthread_create(&io_thread, NULL, run_io_thread, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (cause == 0)
    return true;

  strm_io_has_thread = false;
  strm_epoll_close();
  errno = cause;
  return false;
}

void strm_stop_io_loop(void) {
  should_stop = true;
  strm_epoll_interrupt();
  pthread_join(io_thread, NULL);
  strm_io_has_thread = false;
  strm_epoll_close();
}
