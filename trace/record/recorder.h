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
  if (kind != STRM_EV_EMIT && kind != STRM_EV_WRITE)
    return TRACE_TEXT_BYTES;
  if (!has_items)
    return -1;
  return kind == STRM_EV_EMIT ? TRACE_ITEM_BYTES : TRACE_WRITE_BYTES;
}

#endif
