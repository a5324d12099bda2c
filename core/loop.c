/* The event loop: take the oldest task, run it, and sleep when there is none. */
#include <errno.h>

#include "core/close.h"
#include "core/failure.h"
#include "core/hold.h"
#include "core/parcel.h"
#include "core/stream.h"
#include "core/task.h"

/* The most items that a stage emits in one task before strm_should_yield() tells it to stop. */
enum {
  FAIR_SHARE = 4096
};

struct strm_watch_ops strm_watch_ops;
const char *strm_engine_name;

static bool is_looping;
static unsigned emits_in_task;

/* Finds the next task that may run now. Those that must wait are set aside on the way. */
static bool next_task(strm_task *task) {
  while (!strm_hold_release(task)) {
    if (!strm_task_take(task))
      return strm_hold_reconsider() && strm_hold_release(task);
    if (!strm_hold_aside(task))
      break;
  }
  return true;
}

static void call(const strm_task *task) {
  strm_stream *strm = task->strm;
  emits_in_task = 0;
  if (strm != NULL)
    strm->is_running = true;
  if (task->kind == STRM_TASK_CLOSE)
    strm_sources_closed(strm);
  else
    task->func(strm, task->data);
  strm_flush_gathered();
  if (strm != NULL)
    strm->is_running = false;
}

static void run(const strm_task *task) {
  TRACE_TASK(EXEC, task);
  call(task);
  strm_task_finish(task);
  if (task->strm != NULL && task->strm->phase != STRM_OPEN)
    strm_close_if_done(task->strm);
  strm_close_unwanted();
  TRACE(END, .task = task->number);
}

static void drop(const strm_task *task) {
  TRACE_TASK(DROP, task);
  strm_task_finish(task);
}

/* Runs one task. Returns false if there is none to run. */
static bool strm_task_exec(void) {
  strm_task task;
  strm_close_unwanted();
  strm_free_unclaimed();
  if (!next_task(&task))
    return false;
  if (strm_is_stale(&task))
    drop(&task);
  else
    run(&task);
  return true;
}

/* An empty queue is not the end: while a stream waits, the I/O thread will push again. */
static void run_until_done(void) {
  for (;;) {
    if (strm_task_exec())
      continue;
    if (strm_io_waiting())
      strm_queue_ops.sleep();
    else if (!strm_close_when_dry())
      return;
  }
}

int strm_loop(void) {
  if (is_looping) {
    fputs("strm: strm_loop was called from a callback\n", stderr);
    return 0;
  }
  strm_on_loop_thread = true;
  strm_flush_gathered();
  TRACE(LOOP_START, .text = strm_engine_name, .length = strlen(strm_engine_name));
  if (!strm_watch_ops.start()) {
    fprintf(stderr, "strm: cannot start the loop: %s\n", strerror(errno));
    return 0;
  }

  is_looping = true;
  run_until_done();
  is_looping = false;

  strm_watch_ops.stop();
  strm_free_unclaimed();
  strm_parcel_free_spares();
  int succeeded = strm_failures_take_count() == 0;
  TRACE(LOOP_END, .result = succeeded);
  return succeeded;
}

int strm_should_yield(strm_stream *strm) {
  return ++emits_in_task >= FAIR_SHARE || strm->phase == STRM_CLOSED || strm_has_unwanted() ||
         strm_is_held(strm);
}
