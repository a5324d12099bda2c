/* Draws a chart that has too many tasks to show singly: a bar for each column of each lane. */
#include "viz/timeline/panel.h"

#include <math.h>

#define SIGN_WIDTH 12

static struct box column_box(const struct panel *panel, int column, double top, double bottom) {
  double size = (double)panel->chart->column_size;
  double end = fmin((column + 1) * size, (double)chart_length(panel->chart));
  return (struct box){scale_at(panel->scale, column * size), top, scale_at(panel->scale, end),
                      bottom};
}

static void draw_cell(const struct panel *panel, int at, int lane, double *next_ready) {
  const struct column *column = &panel->chart->columns[at];
  const struct band *band = &panel->bands[lane];
  double base = band->bottom - 2, middle = (band->top + band->bottom) / 2;
  double height = column_share(column, lane) * (SUMMARY_HEIGHT - 14);
  if (lane == LANE_IO) {
    double x = column_box(panel, at, 0, 0).left;
    if (column->saw[lane] & SAW_RUN && x >= *next_ready) {
      symbol_draw(panel->sheet, SYMBOL_READY, column_box(panel, at, middle, middle), NULL);
      *next_ready = x + SIGN_WIDTH;
    }
    return;
  }
  if (column->saw[lane] & SAW_RUN || column->ns[lane] > 0)
    symbol_draw(panel->sheet, lane == LANE_LOOP ? SYMBOL_SLEEP : SYMBOL_SHARE,
                column_box(panel, at, fmax(base - height, band->top), base), band->colour);
  if (column->saw[lane] & SAW_HELD)
    symbol_draw(panel->sheet, SYMBOL_HELD, column_box(panel, at, band->top + 3, band->top + 6),
                NULL);
  if (column->saw[lane] & SAW_SUSPENDED)
    symbol_draw(panel->sheet, SYMBOL_SUSPENDED,
                column_box(panel, at, band->top + 7, band->top + 11), NULL);
  if (column->saw[lane] & SAW_FAIL)
    symbol_draw(panel->sheet, SYMBOL_FAIL, column_box(panel, at, middle, middle), NULL);
}

static void draw_depth(const struct panel *panel, int at) {
  const struct column *column = &panel->chart->columns[at];
  double bottom = panel->depth_bottom;
  double least = bottom - (double)column->least_queued * panel->pixels_per_task;
  double most = bottom - (double)column->most_queued * panel->pixels_per_task;
  double held = bottom - (double)column->most_held * panel->pixels_per_task;
  if (column->most_queued > column->least_queued)
    symbol_draw(panel->sheet, SYMBOL_DEPTH_RANGE, column_box(panel, at, most, least), NULL);
  if (column->least_queued > 0)
    symbol_draw(panel->sheet, SYMBOL_DEPTH, column_box(panel, at, least, bottom), NULL);
  if (column->most_held > 0)
    symbol_draw(panel->sheet, SYMBOL_HELD, column_box(panel, at, held - 2, held + 1), NULL);
}

void summary_draw(const struct panel *panel) {
  int order[LANES], count = chart_order(panel->chart, order);
  double next_ready = 0; /* signs are wider than columns, so some are left out */
  for (int at = 0; at < panel->chart->column_count; at++) {
    for (int i = 0; i < count; i++)
      draw_cell(panel, at, order[i], &next_ready);
    draw_depth(panel, at);
  }
}
