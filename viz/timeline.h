/* The timeline of a run: a lane for each stream, with the depth of the queue underneath. */
#ifndef STRM_TIMELINE_H
#define STRM_TIMELINE_H

#include "trace/replay.h"

#include <stdio.h>

#define TIMELINE_MOST_TRACES 2

enum timeline_axis {
  TIMELINE_BY_STEP,
  TIMELINE_BY_TIME,
};

/* Rewinds `count` traces and draws the window of each (see replay_set_window()), one above the
 * other on one scale. `format` is "svg", "png", "pdf", "gp" or "text". Returns 0, or -1 after a
 * message. */
int timeline_draw(struct replay *const *traces, int count, enum timeline_axis axis,
                  const char *format, FILE *result);

#endif
