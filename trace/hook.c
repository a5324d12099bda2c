/* The one hook that the whole runtime calls. */
#include "trace/hook.h"

void (*strm_trace_hook)(const struct strm_event *event);

void strm_trace_send(enum strm_event_kind kind, uint32_t stream, int64_t first, int64_t second,
                     uint64_t task, void (*func)(struct strm_stream *, void *)) {
  strm_trace_hook(&(struct strm_event){kind, stream, task, func, {first}, {second}, NULL, 0});
}

void strm_trace_send_text(enum strm_event_kind kind, uint32_t stream, int64_t first, int64_t second,
                          const char *text, size_t length) {
  strm_trace_hook(&(struct strm_event){kind, stream, 0, NULL, {first}, {second}, text, length});
}
