/* Watches a step, to end it as soon as it cannot pass. Nothing here goes by the wall clock, so the
 * verdict is the same on a busy machine. */
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "labs/harness/lab.h"
#include "labs/harness/verdict.h"

enum {
  MOST_EVENTS = 60000, /* over twice what the longest step needs */
  MOST_PROCESSOR_MS = 300,
  LOOK_EVERY_MS = 10,
  STILL_LOOKS = 8, /* this many in a row mean that nothing will ever move again */
  ORDER_LENGTH = 60,
};

void (*on_event)(const struct strm_event *event);

static void (*recorder)(const struct strm_event *event);
static atomic_uint counts[256], events;
static char order[8 * ORDER_LENGTH];
static const char *_Atomic stuck_advice = "", *_Atomic endless_advice = "";
static atomic_bool is_reporting_crash;

void if_stuck(const char *advice) {
  stuck_advice = advice;
}

void if_endless(const char *advice) {
  endless_advice = advice;
}

static _Noreturn void fail_as_endless(void) {
  fail("the program ends", "it goes on for ever.\n%s", endless_advice);
}

/* ---- Events ---- */

unsigned count_of(enum strm_event_kind kind) {
  return counts[kind];
}

const char *exec_order(void) {
  return order + (order[0] == ' ');
}

static void see_event(const struct strm_event *event) {
  if (recorder != NULL)
    recorder(event);
  if (++counts[event->kind] <= ORDER_LENGTH && event->kind == STRM_EV_EXEC)
    snprintf(order + strlen(order), 8, " %d", (int)(int16_t)event->stream);
  if (++events > MOST_EVENTS)
    fail_as_endless();
  if (on_event != NULL)
    on_event(event);
}

/* ---- The watchdog ---- */

/* Returns how often a thread has gone to sleep, or -1 if it is awake or would like to be. */
static long sleeps_of(const char *status_path) {
  FILE *status = fopen(status_path, "re");
  long sleeps = -1;
  bool is_asleep = false;
  for (char line[256]; status != NULL && fgets(line, sizeof line, status) != NULL;) {
    is_asleep |= strncmp(line, "State:\tS", 8) == 0;
    if (strncmp(line, "voluntary_ctxt_switches:", 24) == 0)
      sleeps = strtol(line + 24, NULL, 10);
  }
  if (status != NULL)
    fclose(status);
  return is_asleep ? sleeps : -1;
}

/* The same for all the other threads together. */
static long sleeps_of_others(void) {
  char own[64];
  glob_t threads;
  long total = 0;
  snprintf(own, sizeof own, "/proc/self/task/%d/status", gettid());
  if (glob("/proc/self/task/*/status", 0, NULL, &threads) != 0)
    return -1;
  for (size_t i = 0; total >= 0 && i < threads.gl_pathc; i++) {
    long sleeps = strcmp(threads.gl_pathv[i], own) == 0 ? 0 : sleeps_of(threads.gl_pathv[i]);
    total = sleeps < 0 ? -1 : total + sleeps;
  }
  globfree(&threads);
  return total;
}

static long milliseconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static long processor_ms_of_others(void) {
  return milliseconds_on(CLOCK_PROCESS_CPUTIME_ID) - milliseconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static void *watchdog(void *unused) {
  long before = -1, start = processor_ms_of_others();
  for (int still = 0; !is_reporting_crash; usleep(LOOK_EVERY_MS * 1000)) {
    long now = sleeps_of_others();
    still = now >= 0 && now == before ? still + 1 : 0;
    before = now;
    if (still == STILL_LOOKS)
      fail("the program ends", "it hangs: every thread is asleep, and nothing will wake one.\n%s",
           stuck_advice);
    if (processor_ms_of_others() - start > MOST_PROCESSOR_MS)
      fail_as_endless();
  }
  return unused;
}

/* AddressSanitizer calls this before its report, which takes time and may start a process. */
void __asan_on_error(void);
void __asan_on_error(void) {
  is_reporting_crash = true;
}

static void refuse_fork(void) {
  if (!is_reporting_crash)
    fail("one process", "the program called fork(), which no lab needs");
}

void watch_start(void) {
  pthread_t thread;
  recorder = strm_trace_hook;
  strm_trace_hook = see_event;
  pthread_atfork(refuse_fork, NULL, NULL);
  pthread_create(&thread, NULL, watchdog, NULL);
}
