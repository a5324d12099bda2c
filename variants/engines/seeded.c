/* The stand-in for the I/O thread. It runs on the loop's thread, between tasks: it keeps the
 * reports that epoll could give by now, and the dice say which is delivered, and when.
 * Tasks still run in the order of pushing, so every seeded schedule is one that could happen. */
#include "variants/engines/seeded.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>

#include "core/stream.h"
#include "io/timer.h"
#include "io/wait.h"
#include "variants/engines/rungs.h"

enum {
  MOST_COLLECTED = 64, /* live reports that wait here; epoll keeps the rest */
  UNFAVOURED_ODDS = 16,
};

static struct strm_queue_ops below;
static struct strm_system_ops real;

/* ---- The virtual clock ---- */

static uint64_t virtual_ns;

static uint64_t virtual_now(void) {
  return virtual_ns;
}

/* ---- Reports that have not been delivered, oldest first ---- */

struct report {
  struct epoll_event event;
  int fd;           /* -1 if epoll has reported it */
  bool is_scripted; /* the descriptor may not really be ready yet */
};

static strm_buffer pending;

static struct report *reports(void) {
  return (struct report *)pending.bytes;
}

static size_t report_count(void) {
  return pending.length / sizeof(struct report);
}

static void add_report(struct report report) {
  strm_buffer_add(&pending, (const char *)&report, sizeof report);
}

static struct report remove_report(size_t index) {
  struct report report = reports()[index];
  pending.length -= sizeof report;
  memmove(&reports()[index], &reports()[index + 1], pending.length - index * sizeof report);
  return report;
}

static void withdraw_report(int fd) {
  for (size_t i = report_count(); i-- > 0;)
    if (reports()[i].fd == fd)
      remove_report(i);
}

/* ---- In place of epoll ---- */

/* A false alarm would make a blocking read block for good. */
static bool roll_false_alarm(int fd, uint32_t events) {
  return events == EPOLLIN && strm_dice_chance(strm_temper.spurious_odds) &&
         (fcntl(fd, F_GETFL) & O_NONBLOCK);
}

/* A file gets a report like any pipe, and no EPERM, so the program cannot tell the two apart. */
static bool arm(int fd, uint32_t events, uint64_t ticket) {
  struct report report = {.event = {.events = events, .data.u64 = ticket}, .fd = fd};
  withdraw_report(fd);
  if (strm_world_is_scripted(fd, events)) {
    report.is_scripted = true;
  } else if (strm_epoll_arm(fd, events, ticket)) {
    strm_world_go_live();
    if (!roll_false_alarm(fd, events))
      return true;
  } else if (errno != EPERM) {
    return false;
  }
  add_report(report);
  return true;
}

static void forget(int fd) {
  withdraw_report(fd);
  strm_epoll_forget(fd);
}

static void collect_live_reports(int timeout_ms) {
  struct epoll_event events[MOST_COLLECTED];
  int count = strm_epoll_wait(events, MOST_COLLECTED, timeout_ms);
  for (int i = 0; i < count; i++)
    add_report((struct report){.event = events[i], .fd = -1});
}

/* Even a temper with a favourite starves nobody for ever. */
static size_t roll_report(void) {
  if (strm_temper.favour == STRM_FAVOUR_NONE || strm_dice_chance(UNFAVOURED_ODDS))
    return strm_dice_roll(report_count());
  return strm_temper.favour == STRM_FAVOUR_OLDEST ? 0 : report_count() - 1;
}

/* Delivers one report. Returns false if there is none. */
static bool deliver(void) {
  if (strm_world_is_live() && report_count() < MOST_COLLECTED)
    collect_live_reports(0);
  if (report_count() == 0)
    return false;
  struct report report = remove_report(roll_report());
  /* A live run cannot stand still for a pipe that is not ready, so that wait goes to epoll. */
  if (!report.is_scripted || strm_world_await(report.fd, report.event.events) ||
      !strm_epoll_arm(report.fd, report.event.events, report.event.data.u64))
    strm_io_ready(&report.event);
  return true;
}

/* ---- The program's other threads ---- */

/* Keeps epoll from closing under an interruption, by guarding writes of strm_seeded_is_looping. */
static pthread_mutex_t looping_mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_unseen_post;

static void post(const strm_task *task) {
  below.post(task);
  if (strm_on_loop_thread || atomic_exchange(&has_unseen_post, true))
    return;
  pthread_mutex_lock(&looping_mutex);
  if (strm_seeded_is_looping)
    strm_epoll_interrupt();
  pthread_mutex_unlock(&looping_mutex);
}

static void set_looping(bool is_looping) {
  pthread_mutex_lock(&looping_mutex);
  strm_seeded_is_looping = is_looping;
  pthread_mutex_unlock(&looping_mutex);
}

static bool start(void) {
  set_looping(strm_epoll_open());
  return strm_seeded_is_looping;
}

static void stop(void) {
  set_looping(false);
  strm_buffer_free(&pending);
  strm_epoll_close();
}

/* ---- Between tasks ---- */

static bool take(strm_task *task) {
  virtual_ns += 1 + strm_dice_roll(strm_temper.ns_per_task);
  if (strm_dice_chance(strm_temper.delivery_odds)) {
    bool is_timers_turn = strm_dice_chance(2);
    if (is_timers_turn)
      strm_timers_fire();
    while (deliver() && strm_dice_chance(2))
      continue;
    if (!is_timers_turn)
      strm_timers_fire();
  }
  return below.take(task);
}

/* Clients and threads live in real time, so for them the clock may not jump. */
static void sleep_in_earnest(uint64_t due) {
  if (atomic_exchange(&has_unseen_post, false))
    return;
  uint64_t left = due - virtual_ns;
  uint64_t ms = left / MILLISECONDS(1) + 1;
  uint64_t before = real.now();
  collect_live_reports(ms < INT_MAX ? (int)ms : INT_MAX);
  uint64_t slept = real.now() - before;
  virtual_ns += slept < left ? slept : left;
  if (report_count() > 0)
    deliver();
}

static void wait_for_news(void) {
  uint64_t due = strm_timers_next();
  bool may_jump = due != STRM_NEVER && !strm_world_is_live();
  bool is_delayed = may_jump && strm_dice_chance(strm_temper.delay_odds);
  if (!is_delayed && deliver())
    return;
  if (due > virtual_ns && may_jump)
    virtual_ns = due;
  else if (due > virtual_ns)
    sleep_in_earnest(due);
  strm_timers_fire();
}

static void seeded_sleep(void) {
  TRACE(SLEEP);
  if (!strm_dice_chance(strm_temper.spurious_odds))
    wait_for_news();
  TRACE(WAKE);
}

void strm_install_seeded(uint64_t seed) {
  if (real.now == NULL)
    real = strm_system_ops;
  strm_dice_seed(seed);
  strm_world_survey();
  strm_install_seeded_io(&real);
  strm_system_ops.now = strm_rough_clock = virtual_now;
  strm_epoll_ops = (struct strm_epoll_ops){arm, forget};
  strm_watch_ops = (struct strm_watch_ops){start, stop};
  below = strm_queue_ops;
  strm_queue_ops = (struct strm_queue_ops){below.put, post, take, seeded_sleep};
}
