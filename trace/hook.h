/* How the runtime calls the hook: one line at the call site, one branch when tracing is off. */
#ifndef STRM_HOOK_H
#define STRM_HOOK_H

#include "strm_trace.h"

/* `make bench` builds with STRM_NO_HOOKS to measure what the hooks cost. */
#ifdef STRM_NO_HOOKS
#define TRACING 0
#else
#define TRACING __builtin_expect(strm_trace_hook != NULL, 0)
#endif

/* TRACE(EMIT, .stream = 3, .count = 1) sends a STRM_EV_EMIT with those fields. */
#define TRACE(name, ...)                                                                           \
  do {                                                                                             \
    if (TRACING)                                                                                   \
      trace_send((struct strm_event){.kind = STRM_EV_##name, __VA_ARGS__});                        \
  } while (0)

/* These two build the event and call the hook. Their arguments all fit in registers, so a function
 * with a hook in it needs no stack for the event. An event with text has no task and no func. */
void strm_trace_send(enum strm_event_kind kind, uint32_t stream, int64_t first, int64_t second,
                     uint64_t task, void (*func)(struct strm_stream *, void *));
void strm_trace_send_text(enum strm_event_kind kind, uint32_t stream, int64_t first, int64_t second,
                          const char *text, size_t length);

__attribute__((always_inline)) static inline void trace_send(struct strm_event e) {
  if (e.text == NULL)
    strm_trace_send(e.kind, e.stream, e.first, e.second, e.task, e.func);
  else
    strm_trace_send_text(e.kind, e.stream, e.first, e.second, e.text, e.length);
}

#endif
