/* From steps and times to places on the page. */
#include "viz/timeline/scale.h"

#include <sys/param.h>

#define STEP_MARGIN 6 /* pixels between the boxes of two steps */

void scale_init(struct scale *scale, struct chart *const *charts, int count, double left,
                double width) {
  *scale = (struct scale){
      .axis = charts[0]->axis, .left = left, .width = width, .first_step = charts[0]->r->from};
  for (int i = 0; i < count; i++)
    scale->length = MAX(scale->length, chart_length(charts[i]));
}

void scale_make_roomy(struct scale *scale, struct chart *const *charts, int count,
                      double least_width, double most_width) {
  for (int i = 0; i < count; i++)
    if (!charts[i]->is_detailed || scale->axis != TIMELINE_BY_STEP)
      return;
  double x = scale->left + STEP_MARGIN;
  for (uint64_t step = 0; step < scale->length; step++)
    for (int part = IN_TASK; part <= IN_GAP; part++) {
      int room = 0;
      for (int i = 0; i < count; i++)
        room = MAX(room, charts[i]->room[step][part]);
      scale->edges[step][part] = x;
      x += room + (part == IN_GAP ? STEP_MARGIN : 0);
    }
  scale->edges[scale->length][IN_TASK] = x;
  scale->is_roomy = x - scale->left <= most_width;
  if (!scale->is_roomy)
    return;
  scale->width = MAX(least_width, x - scale->left);
  for (uint64_t step = 0; step <= scale->length; step++)
    for (int part = IN_TASK; part <= IN_GAP; part++)
      scale->edges[step][part] =
          scale->left + (scale->edges[step][part] - scale->left) * scale->width / (x - scale->left);
}

double scale_at(const struct scale *scale, double amount) {
  return scale->left + scale->width * amount / (double)scale->length;
}

double scale_x(const struct scale *scale, const struct chart *chart, struct moment moment) {
  if (scale->axis == TIMELINE_BY_TIME)
    return scale_at(scale, (double)(moment.time - chart->start_time));
  const int *room = chart->room[moment.step];
  double share = MIN(1.0, (double)moment.offset / MAX(room[moment.part], 1));
  double start, gap, end;
  if (scale->is_roomy) {
    start = scale->edges[moment.step][IN_TASK];
    gap = scale->edges[moment.step][IN_GAP];
    end = scale->edges[moment.step + 1][IN_TASK] - STEP_MARGIN;
  } else {
    start = scale_at(scale, moment.step + 0.05);
    gap = scale_at(scale, moment.step + (room[IN_GAP] > 0 ? 0.6 : 0.95));
    end = scale_at(scale, moment.step + 0.95);
  }
  return moment.part == IN_TASK ? start + share * (gap - start) : gap + share * (end - gap);
}

/* The first of 1, 2, 5, 10, 20, ... that is at least `least`. */
static uint64_t round_interval(double least) {
  for (uint64_t power = 1;; power *= 10) {
    static const uint64_t factors[] = {1, 2, 5};
    for (int i = 0; i < 3; i++)
      if ((double)(factors[i] * power) >= least)
        return factors[i] * power;
  }
}

int scale_tics(const struct scale *scale, double spacing, struct tic tics[MOST_TICS]) {
  uint64_t interval =
      scale->is_roomy ? 1 : round_interval((double)scale->length * spacing / scale->width);
  uint64_t origin = scale->axis == TIMELINE_BY_STEP ? scale->first_step : 0;
  uint64_t first = (interval - origin % interval) % interval;
  int count = 0;
  for (uint64_t at = first; at < scale->length && count < MOST_TICS; at += interval) {
    if (scale->axis == TIMELINE_BY_TIME)
      tics[count++] =
          (struct tic){scale_at(scale, (double)at), at > 0 ? duration_label(at) : count_label(0)};
    else if (scale->is_roomy)
      tics[count++] = (struct tic){(scale->edges[at][IN_TASK] + scale->edges[at][IN_GAP]) / 2,
                                   count_label(origin + at)};
    else
      tics[count++] = (struct tic){scale_at(scale, (double)at + 0.5), count_label(origin + at)};
  }
  return count;
}

struct phrase scale_name(const struct scale *scale) {
  if (scale->axis == TIMELINE_BY_STEP)
    return phrase("step (one step is one exec)");
  if (scale->first_step == 0)
    return phrase("time");
  return phrase("time since step %s", count_label(scale->first_step).text);
}
