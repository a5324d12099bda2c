/* What coroutines and futures share: a stage that takes an item only when it has asked for one. */
#ifndef STRM_SUSPENSION_H
#define STRM_SUSPENSION_H

#include "core/hold.h"

/* What a stage awaits once strm_should_yield() has stopped it, in the words of traces. */
static inline const char *strm_why_yield(strm_stream *strm) {
  return strm_is_held(strm) ? "room in a receiver" : "its next turn";
}

/* Returns a value stream whose first task is `start`. It is paused until it asks for an item.
 * A producer has no use for `take_item` and `stage`. */
static inline strm_stream *strm_waiting_stage(strm_task_mode mode, strm_func start,
                                              strm_func take_item, const struct strm_stage *stage,
                                              strm_func close_func, void *data) {
  if (mode == strm_task_prod)
    return strm_value_stream(mode, start, close_func, data);
  strm_stream *strm = strm_value_stream(mode, take_item, close_func, data);
  strm->traits |= STRM_STOPS_EARLY;
  strm->stage = stage;
  strm_pause(strm, NULL);
  strm_task_push(strm, start, NULL);
  return strm;
}

/* The stage goes back to the loop. Its input is set aside, unless it `wants_item`. */
static inline void strm_suspend_stage(strm_stream *strm, enum strm_style style, const char *awaited,
                                      bool wants_item) {
  TRACE(SUSPEND, .stream = strm->id, .style = style, .text = awaited, .length = strlen(awaited));
  if (!wants_item)
    strm_pause(strm, NULL);
  else if (strm->is_paused)
    strm_resume(strm);
}

#endif
