/* What each kind of event, and each of its fields, is called in text and in JSON. */
#ifndef STRM_KINDS_H
#define STRM_KINDS_H

#include "strm_trace.h"

struct event_field {
  const char *name;         /* NULL if the kind has no such field */
  const char *const *words; /* for an enumeration: a word for each of `word_count` values */
  int64_t word_count;
};

struct event_kind {
  const char *name; /* "push", "exec", ... */
  enum {
    NAMES_STREAM = 1,
    NAMES_TASK = 2,
    NAMES_FUNC = 4,
  } needs; /* what such an event always names */
  struct event_field first, second;
  const char *text; /* the name of its text, or NULL */
};

#define EVENT_KINDS (STRM_EV_POLL + 1)

/* Indexed by enum strm_event_kind. */
extern const struct event_kind strm_event_kinds[EVENT_KINDS];

/* The name of an event's first field, which for ARM depends on the second. */
static inline const char *event_first_name(enum strm_event_kind kind, int64_t second) {
  return kind == STRM_EV_ARM && second == STRM_WAIT_TIMER ? "delay_ns"
                                                          : strm_event_kinds[kind].first.name;
}

#endif
