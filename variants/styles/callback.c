/* The marks that a callback stage leaves in a trace. */
#include "strm_callback.h"

#include "trace/hook.h"

void strm_mark_suspend(const strm_stream *strm, const char *awaited) {
  TRACE(SUSPEND, .stream = strm->id, .style = STRM_STYLE_CALLBACK, .text = awaited,
        .length = strlen(awaited));
}

void strm_mark_resume(const strm_stream *strm) {
  TRACE(RESUME, .stream = strm->id, .style = STRM_STYLE_CALLBACK);
}
