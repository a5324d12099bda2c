/* Turns events into the marks of a detailed chart. When the marks run out, these functions clear
 * chart->is_detailed. */
#ifndef STRM_TIMELINE_MARKS_H
#define STRM_TIMELINE_MARKS_H

#include "viz/timeline/chart.h"

/* Marks the replay's latest event. `lane` is that of its stream, and `actor` that of its cause. */
void marks_add_event(struct chart *chart, int lane, int actor);

/* These mark what was going on already when the window began. */
void marks_add_task(struct chart *chart, const struct replay_task *task, int lane);
void marks_add_wait(struct chart *chart, const struct replay_wait *wait);
void marks_add_suspension(struct chart *chart, const struct replay_stream *stream, int lane);

/* Ends the marks that are still open. */
void marks_finish(struct chart *chart);

#endif
