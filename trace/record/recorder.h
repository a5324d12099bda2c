/* The two hooks that ship: one records to a file, and the other prints. */
#ifndef STRM_RECORDER_H
#define STRM_RECORDER_H

#include "strm_trace.h"
#include "trace/format.h"

struct record_settings {
  char *path;
  uint64_t limit;
  int has_items;
};

/* Each installs its hook. The recorder keeps `settings.path` until exit. */
void recorder_start(struct record_settings settings);
void printer_start(struct record_settings settings);

/* How many bytes of its text an event keeps; -1 for no text at all. */
static inline long text_allowance(enum strm_event_kind kind, int has_items) {
  switch (kind) {
  case STRM_EV_EMIT:
    return has_items ? TRACE_ITEM_BYTES : -1;
  case STRM_EV_WRITE:
    return has_items ? TRACE_WRITE_BYTES : -1;
  case STRM_EV_FAIL: /* a cause may quote the item */
    return has_items ? TRACE_TEXT_BYTES : -1;
  default:
    return TRACE_TEXT_BYTES;
  }
}

#endif
