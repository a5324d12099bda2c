/* The `solo` engine: the loop asks epoll itself. With no I/O thread, the ring needs no lock. */
#include <stdatomic.h>
#include <time.h>

#include "core/stream.h"
#include "core/task.h"
#include "io/epoll.h"
#include "io/io_thread.h"
#include "variants/engines/rungs.h"

/* A busy loop looks at epoll after this many tasks, or when the rough clock has moved. */
enum {
  TASKS_BETWEEN_LOOKS = 256
};

static uint64_t read_rough_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return MILLISECONDS(now.tv_sec * 1000) + now.tv_nsec;
}

uint64_t (*strm_rough_clock)(void) = read_rough_clock;

/* ---- The program's other threads may still push. They go through a mailbox. ---- */

static strm_queue mailbox = {.mutex = PTHREAD_MUTEX_INITIALIZER, .cond = PTHREAD_COND_INITIALIZER};
static atomic_bool has_mail;

/* Guards is_watching, so that epoll cannot close under an interruption. Taken before mailbox's. */
static pthread_mutex_t doorbell = PTHREAD_MUTEX_INITIALIZER;
static bool is_watching;

static void post(const strm_task *task) {
  if (strm_on_loop_thread) {
    strm_ring_put(task);
    return;
  }
  pthread_mutex_lock(&doorbell);
  strm_queue_put(&mailbox, task);
  if (!atomic_exchange(&has_mail, true) && is_watching)
    strm_epoll_interrupt();
  pthread_mutex_unlock(&doorbell);
}

static void collect_mail(void) {
  has_mail = false;
  for (strm_task task; strm_queue_take(&mailbox, &task);)
    strm_ring_put(&task);
}

static void set_watching(bool is_on) {
  pthread_mutex_lock(&doorbell);
  is_watching = is_on;
  pthread_mutex_unlock(&doorbell);
}

static bool start_watching(void) {
  if (!strm_epoll_open())
    return false;
  set_watching(true);
  return true;
}

static void stop_watching(void) {
  set_watching(false);
  strm_epoll_close();
}

/* ---- The loop's side ---- */

static bool is_time_to_look(void) {
  static unsigned tasks;
  static uint64_t last_look;
  uint64_t now = strm_rough_clock();
  if (++tasks < TASKS_BETWEEN_LOOKS && now == last_look)
    return false;
  tasks = 0;
  last_look = now;
  return true;
}

static bool take(strm_task *task) {
  if (atomic_load_explicit(&has_mail, memory_order_relaxed))
    collect_mail();
  /* Otherwise a pipeline that always has a task would starve every socket and timer. */
  if (strm_io_waiting() && !strm_ring_is_empty() && is_time_to_look())
    strm_io_poll(false);
  return strm_ring_take(task);
}

static void sleep_in_epoll(void) {
  if (has_mail)
    return;
  TRACE(SLEEP);
  strm_io_poll(true);
  if (has_mail)
    collect_mail();
  TRACE(WAKE);
}

void strm_install_solo(void) {
  strm_queue_ops = (struct strm_queue_ops){
      .put = strm_ring_put, .post = post, .take = take, .sleep = sleep_in_epoll};
  strm_watch_ops = (struct strm_watch_ops){start_watching, stop_watching};
}
