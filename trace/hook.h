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
      strm_trace_hook(&(struct strm_event){.kind = STRM_EV_##name, __VA_ARGS__});                  \
  } while (0)

#endif
