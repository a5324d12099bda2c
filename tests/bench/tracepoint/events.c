/* Sends the same events to strm's recorder or to LTTng, and prints the nanoseconds that each took.
 * Outside a task the recorder reads the clock for every event, as LTTng does. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "tests/bench/tracepoint/provider.h"

#include "strm.h"
#include "trace/hook.h"

#include <time.h>

#define EVENTS 1000000

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void callback(strm_stream *strm, void *data) {
  (void)strm, (void)data;
}

int main(void) {
  int is_lttng = strm_trace_hook == NULL;
  if (is_lttng && !lttng_ust_tracepoint_enabled(strm_bench, push)) {
    fputs("neither STRM_TRACE nor an LTTng session is recording\n", stderr);
    return EXIT_FAILURE;
  }
  double start = now_ns();
  for (uint64_t task = 1; task <= EVENTS; task++) {
    if (is_lttng)
      lttng_ust_tracepoint(strm_bench, push, task, task % 3, (uintptr_t)callback, task % 2);
    else
      TRACE(PUSH, .task = task, .stream = task % 3, .func = callback, .task_kind = task % 2);
  }
  printf("%f\n", (now_ns() - start) / EVENTS);
  return EXIT_SUCCESS;
}
