/* The one hook that the whole runtime calls. */
#include "trace/hook.h"

void (*strm_trace_hook)(const struct strm_event *event);
