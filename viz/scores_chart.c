/* A table of measurements as a chart: a panel of bars for each column, side by side.
 * The scales are linear and start at zero, and every bar carries its figure. */
#include <math.h>
#include <string.h>

#include "viz/gnuplot.h"
#include "viz/palette.h"
#include "viz/scores.h"

/* In pixels. */
enum {
  WIDTH = 1000,
  HEADER = 62,
  FOOTER = 34,
  NAMES = 104,  /* left of the first panel */
  FIGURES = 92, /* right of each panel's longest bar */
  PANEL_TITLE = 34,
  BAR_PITCH = 26,
  MOST_ACROSS = 4, /* panels */
};

struct chart {
  const struct scores *scores;
  FILE *script;
  int height, shelf_height; /* a shelf is one line of panels */
};

static void write_label(const struct chart *chart, const char *text, int x, int y,
                        const char *style) {
  fputs("set label ", chart->script);
  gnuplot_string(chart->script, text);
  fprintf(chart->script, " at %d,%d front %s\n", x, y, style);
}

static void write_bar(const struct chart *chart, int row, int x, int y, int length) {
  fprintf(chart->script, "set object rect from %d,%d to %d,%d fc rgb '%s' fs solid noborder\n", x,
          y - 9, x + (length > 0 ? length : 1), y + 9, stream_colour(row)->strong);
}

static void write_whisker(const struct chart *chart, int from, int to, int y) {
  if (to > from + 2)
    fprintf(chart->script, "set arrow from %d,%d to %d,%d heads size 4,90 fixed front lw 1.2\n",
            from, y, to, y);
}

static double largest_in(const struct scores *scores, int column) {
  double largest = 0;
  for (int i = 0; i < scores->row_count; i++)
    if (!score_row_has_failed(&scores->rows[i]))
      largest = fmax(largest, scores->rows[i].cells[column].most);
  return largest > 0 ? largest : 1;
}

static int middle_of_row(int top, int row) {
  return top + PANEL_TITLE + row * BAR_PITCH + BAR_PITCH / 2;
}

static void write_panel(const struct chart *chart, int column, int left, int top, int width) {
  const struct scores *scores = chart->scores;
  double scale = (width - FIGURES) / largest_in(scores, column);
  write_label(chart, scores->columns[column].title, left, top + PANEL_TITLE - 14,
              "font 'DejaVu Sans Bold,14'");
  for (int i = 0; i < scores->row_count; i++) {
    const struct score *cell = &scores->rows[i].cells[column];
    int y = middle_of_row(top, i), end = left + (int)(cell->most * scale);
    if (score_row_has_failed(&scores->rows[i]))
      continue;
    if (cell->value > 0)
      write_bar(chart, i, left, y, (int)(cell->value * scale));
    write_whisker(chart, left + (int)(cell->least * scale), end, y);
    write_label(chart, score_label(&scores->columns[column], cell).text, end + 6, y, "font ',13'");
  }
}

/* The panels of the columns from `first` up to `end`. */
static void write_shelf(const struct chart *chart, int first, int end, int top) {
  for (int i = 0; i < chart->scores->row_count; i++) {
    const struct score_row *row = &chart->scores->rows[i];
    write_label(chart, row->name, NAMES - 12, middle_of_row(top, i), "right font ',14'");
    if (score_row_has_failed(row))
      write_label(chart, row->failure, NAMES, middle_of_row(top, i), "font ',13' tc rgb '#b00020'");
  }
  for (int column = first; column < end; column++) {
    int width = (WIDTH - NAMES) / (end - first);
    write_panel(chart, column, NAMES + (column - first) * width, top, width);
  }
}

static void write_captions(const struct chart *chart) {
  const struct scores *scores = chart->scores;
  const char *grey = "font ',13' tc rgb '#555555'", *newline = strrchr(scores->remarks, '\n');
  char method[96];
  snprintf(method, sizeof method,
           "Timed runs for each %s: %d. Whiskers span the fastest to the slowest.", scores->kind,
           scores->runs);
  write_label(chart, scores->title, 16, 22, "font 'DejaVu Sans Bold,16'");
  write_label(chart, newline != NULL ? newline + 1 : scores->remarks, 16, 46,
              scores->is_sound ? grey : "font ',13' tc rgb '#b00020'");
  write_label(chart, method, 16, chart->height - FOOTER / 2, grey);
}

int scores_draw(const struct scores *scores, struct output *out) {
  int columns = 0;
  while (scores->columns[columns].key != NULL)
    columns++;
  int on_top = columns > MOST_ACROSS ? columns / 2 : columns;
  struct chart chart = {.scores = scores, .script = gnuplot_open(out->format, out->file)};
  if (chart.script == NULL)
    return -1;
  chart.shelf_height = PANEL_TITLE + scores->row_count * BAR_PITCH + 10;
  chart.height = HEADER + (on_top < columns ? 2 : 1) * chart.shelf_height + FOOTER;

  /* One plot covers the picture, with a pixel as its unit and y running down. */
  gnuplot_begin(chart.script, out->format, WIDTH, chart.height);
  fputs("unset key; unset tics; unset border; set margins 0,0,0,0\n", chart.script);
  write_captions(&chart);
  write_shelf(&chart, 0, on_top, HEADER);
  if (on_top < columns)
    write_shelf(&chart, on_top, columns, HEADER + chart.shelf_height);
  fprintf(chart.script, "plot [0:%d] [%d:0] -1\n", WIDTH, chart.height);
  return gnuplot_finish(chart.script, out->file);
}
