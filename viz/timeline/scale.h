/* The horizontal axis, which all charts of a picture share. */
#ifndef STRM_TIMELINE_SCALE_H
#define STRM_TIMELINE_SCALE_H

#include "viz/timeline/chart.h"

struct scale {
  enum timeline_axis axis;
  double left, width; /* in pixels, or in characters */
  uint64_t length;    /* in steps, or in nanoseconds from the start of each window */
  uint64_t first_step;
  int is_roomy; /* each step is as wide as its words need, and edges[] says where it is */
  double edges[MOST_STEPS + 2][2];
};

struct tic {
  double x;
  struct label label;
};

#define MOST_TICS (MOST_STEPS + 1)

/* Lays the charts out evenly over `width`. */
void scale_init(struct scale *scale, struct chart *const *charts, int count, double left,
                double width);

/* Makes the scale roomy, and at least `least_width` pixels wide, if `most_width` is enough. */
void scale_make_roomy(struct scale *scale, struct chart *const *charts, int count,
                      double least_width, double most_width);

/* Where an amount of steps or nanoseconds ends. Not for a roomy scale. */
double scale_at(const struct scale *scale, double amount);

double scale_x(const struct scale *scale, const struct chart *chart, struct moment moment);

/* Fills in tics that are at least `spacing` apart, or one for each step of a roomy scale. Returns
 * how many. */
int scale_tics(const struct scale *scale, double spacing, struct tic tics[MOST_TICS]);

/* As "step (one step is one exec)". */
struct phrase scale_name(const struct scale *scale);

#endif
