/* The timeline for a terminal: gnuplot's `dumb` terminal, with a row of characters for each lane.
 * Names stand on the right, where characters of double width cannot push a row out of line. */
#include "viz/gnuplot.h"
#include "viz/timeline/page.h"
#include "viz/timeline/scale.h"
#include "viz/tool.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#define PAGE_WIDTH 80
#define PLOT_WIDTH 60
#define SPARE_WIDTH 40 /* gnuplot gives a cell to characters that have no width, too */
#define DEPTH_ROWS 4
#define NAME_COLUMNS (PAGE_WIDTH - PLOT_WIDTH - 4)

/* Where several things fall on one character, the one that comes later here is shown. */
static const struct {
  char sign;
  const char *meaning;
} signs[] = {{'~', "suspended"}, {'.', "waits in epoll"}, {'-', "queued"},     {'=', "held"},
             {'z', "asleep"},    {'+', "runs a little"},  {'#', "runs"},       {'c', "fused call"},
             {'o', "push"},      {'*', "ready"},          {'^', "waker"},      {'p', "poll"},
             {'/', "dropped"},   {'X', "fails"},          {':', "queue depth"}};
#define SIGNS (int)(sizeof signs / sizeof *signs)

struct grid {
  const struct scale *scale;
  char lanes[LANES][PLOT_WIDTH];
  uint64_t depth[PLOT_WIDTH];
};

static int rank_of(char sign) {
  int rank = SIGNS - 1;
  while (rank >= 0 && signs[rank].sign != sign)
    rank--;
  return rank;
}

static int cell_of(double x) {
  return MIN((int)x, PLOT_WIDTH - 1);
}

/* A span has the cells whose middles it covers, or else the one that it lies in. */
static void paint(struct grid *grid, int lane, double left, double right, char sign) {
  int first = cell_of(left + 0.5), last = cell_of(right + 0.5) - (right + 0.5 < PLOT_WIDTH);
  if (first > last)
    first = last = cell_of(left);
  for (int cell = first; cell <= last; cell++)
    if (rank_of(sign) > rank_of(grid->lanes[lane][cell]))
      grid->lanes[lane][cell] = sign;
}

static void raise_depth(struct grid *grid, double left, double right, uint64_t depth) {
  for (int cell = cell_of(left); cell <= cell_of(right); cell++)
    grid->depth[cell] = MAX(grid->depth[cell], depth);
}

static void paint_marks(struct grid *grid, const struct chart *chart) {
  static const char by_kind[MARK_KINDS] = {
      [MARK_QUEUED] = '-', [MARK_HELD] = '=',    [MARK_RUN] = '#',       [MARK_CALL] = 'c',
      [MARK_SLEEP] = 'z',  [MARK_WAIT] = '.',    [MARK_SUSPENDED] = '~', [MARK_READY] = '*',
      [MARK_WAKER] = '^',  [MARK_PENDING] = 'p', [MARK_POLLED] = 'p',    [MARK_DROP] = '/',
      [MARK_FAIL] = 'X'};
  int has_room = chart->axis == TIMELINE_BY_STEP && grid->scale->length * 3 <= PLOT_WIDTH;
  double since = 0;
  uint64_t depth = 0;
  for (const struct mark *mark = chart->marks; mark < marks_end(chart); mark++) {
    double left = scale_x(grid->scale, chart, mark->from);
    if (mark->kind == MARK_DEPTH) {
      raise_depth(grid, since, left, depth);
      since = left;
      depth = mark->queued;
      continue;
    }
    paint(grid, mark->lane, left, scale_x(grid->scale, chart, mark->to), by_kind[mark->kind]);
    if (mark->kind == MARK_QUEUED && mark->cause != LANE_NONE && has_room)
      paint(grid, mark->lane, left, left, 'o');
  }
  raise_depth(grid, since, scale_x(grid->scale, chart, chart->now), depth);
}

static void paint_columns(struct grid *grid, const struct chart *chart) {
  for (int at = 0; at < chart->column_count; at++) {
    const struct column *column = &chart->columns[at];
    double left = scale_at(grid->scale, (double)at * (double)chart->column_size);
    double right = scale_at(
        grid->scale, fmin((at + 1.0) * (double)chart->column_size, (double)chart_length(chart)));
    raise_depth(grid, left, right, column->most_queued);
    for (int lane = LANE_LOOP; lane < LANES; lane++) {
      if (column->saw[lane] & SAW_RUN || column->ns[lane] > 0)
        paint(grid, lane, left, right,
              lane == LANE_LOOP                  ? 'z'
              : lane == LANE_IO                  ? '*'
              : column_share(column, lane) < 0.1 ? '+'
                                                 : '#');
      if (column->saw[lane] & (SAW_HELD | SAW_SUSPENDED | SAW_FAIL))
        paint(grid, lane, left, right,
              column->saw[lane] & SAW_FAIL   ? 'X'
              : column->saw[lane] & SAW_HELD ? '='
                                             : '~');
    }
  }
}

/* ---- The script. One unit of either axis is one character. ---- */

static void write_paragraph(FILE *script, const char *text) {
  while (*text != '\0') {
    fputs("print ", script);
    gnuplot_string(script, take_line(&text, PAGE_WIDTH - 1, 0).text);
    fputc('\n', script);
  }
}

/* A label and not a tic, whose text gnuplot would take for a format. */
static void write_name(FILE *script, const char *name, int row) {
  fputs("set label ", script);
  gnuplot_string(script, name);
  fprintf(script, " at %d,%d left\n", PLOT_WIDTH + 2, row);
}

static void write_axes(FILE *script, const struct grid *grid, const struct chart *chart,
                       uint64_t most) {
  int order[LANES], count = chart_order(chart, order), rows = count + 1 + DEPTH_ROWS;
  struct tic tics[MOST_TICS];
  fprintf(script,
          "reset; unset key; unset ytics; set border 9; set margins 2,%d,2,1\n"
          "set xrange [0:%d]; set yrange [-1:%d]\n"
          "set xtics nomirror scale 0 ()\n",
          PAGE_WIDTH + SPARE_WIDTH - PLOT_WIDTH - 3, PLOT_WIDTH, rows - 1);
  for (int i =
           scale_tics(grid->scale,
                      grid->scale->length <= 20 && chart->axis == TIMELINE_BY_STEP ? 3 : 11, tics);
       i-- > 0;)
    fprintf(script, "set xtics add ('%s' %d)\n", tics[i].label.text, cell_of(tics[i].x));
  for (int i = 0; i < count; i++)
    write_name(script, clipped(lane_name(chart, order[i]).text, NAME_COLUMNS).text, rows - 1 - i);
  write_name(script, phrase("%s queued", count_label(most).text).text, DEPTH_ROWS - 1);
}

static void write_cell(FILE *script, int x, int y, char sign, int is_used[SIGNS]) {
  if (sign == '\0')
    return;
  fprintf(script, "%d %d \"%c\"\n", x, y, sign);
  is_used[rank_of(sign)] = 1;
}

static void write_chart(FILE *script, const struct scale *scale, const struct chart *chart,
                        uint64_t most, int is_used[SIGNS]) {
  struct grid grid = {.scale = scale};
  int order[LANES], count = chart_order(chart, order), rows = count + 1 + DEPTH_ROWS;
  (chart->is_detailed ? paint_marks : paint_columns)(&grid, chart);
  gnuplot_begin(script, "text", PAGE_WIDTH + SPARE_WIDTH, rows + 3);
  write_paragraph(script, run_title(chart->r).text);
  write_paragraph(script, chart_pushes(chart).text);
  write_paragraph(script,
                  chart->is_detailed
                      ? ""
                      : "Summarised. Choose a few steps with --from and --to to see single tasks.");
  write_paragraph(script, partial_notice(chart->r).text);
  write_paragraph(script, chart->alarm.text);
  write_axes(script, &grid, chart, most);
  fputs("plot '-' using 1:2:3 with labels left\n0 0 \" \"\n", script);
  for (int x = 0; x < PLOT_WIDTH; x++) {
    for (int i = 0; i < count; i++)
      write_cell(script, x, rows - 1 - i, grid.lanes[order[i]][x], is_used);
    for (uint64_t y = 0; y * most < grid.depth[x] * DEPTH_ROWS; y++)
      write_cell(script, x, (int)y, ':', is_used);
  }
  fputs("e\nprint ''\n", script);
}

static void write_script(FILE *script, struct chart *const *charts, int count) {
  struct scale scale;
  int is_used[SIGNS] = {0};
  uint64_t most = DEPTH_ROWS;
  scale_init(&scale, charts, count, 0, PLOT_WIDTH);
  for (int i = 0; i < count; i++)
    most = MAX(most, charts[i]->most_queued);
  fputs("set print '-'\n", script);
  for (int i = 0; i < count; i++)
    write_chart(script, &scale, charts[i], most, is_used);

  struct phrase legend = phrase("Across: %s.", scale_name(&scale).text);
  for (int i = 0; i < SIGNS; i++) {
    struct phrase entry = phrase("%c %s", signs[i].sign, signs[i].meaning);
    if (!is_used[i])
      continue;
    if (text_width(legend.text) + 3 + text_width(entry.text) < PAGE_WIDTH) {
      legend = phrase("%s   %s", legend.text, entry.text);
    } else {
      write_paragraph(script, legend.text);
      legend = entry;
    }
  }
  write_paragraph(script, legend.text);
}

/* gnuplot begins each plot with a form feed, and pads its rows. */
static int copy_tidily(FILE *plot, FILE *result) {
  char row[sizeof(struct phrase) + 2];
  if (tool_rewind(plot) != 0)
    return -1;
  while (fgets(row, sizeof row, plot) != NULL) {
    const char *start = row + (row[0] == '\f'), *end = strchrnul(start, '\n');
    while (end > start && end[-1] == ' ')
      end--;
    fprintf(result, "%.*s\n", (int)(end - start), start);
  }
  return tool_check_reading(plot);
}

int text_plot_draw(struct chart *const *charts, int count, FILE *result) {
  int status = -1;
  FILE *plot = tool_script();
  if (plot == NULL)
    return -1;
  FILE *script = gnuplot_open("text", plot);
  if (script != NULL) {
    write_script(script, charts, count);
    status = gnuplot_finish(script, plot);
  }
  if (status == 0)
    status = copy_tidily(plot, result);
  fclose(plot);
  return status;
}
