/* One chart's place on the page, and the two ways to fill it. */
#ifndef STRM_TIMELINE_PANEL_H
#define STRM_TIMELINE_PANEL_H

#include "viz/timeline/scale.h"
#include "viz/timeline/symbols.h"

/* From the top, a lane has its tracks of waiting tasks, its boxes, and strips for signs and for
 * suspensions. */
struct band {
  int tracks, has_signs, has_suspensions;
  double top, bottom;
  const struct colour *colour;
};

struct panel {
  struct sheet *sheet;
  const struct scale *scale;
  struct chart *chart;
  struct band bands[LANES];
  double depth_bottom, pixels_per_task;
};

/* Gives each waiting mark a track, and each band what it must hold. */
void tasks_arrange(struct panel *panel);
double tasks_height(const struct panel *panel, int lane);
void tasks_draw(const struct panel *panel);

#define SUMMARY_HEIGHT 46
void summary_draw(const struct panel *panel);

#endif
