/* Lays out the picture from top to bottom: for each chart its heading, lanes, queue and axis, and
 * then the legend. */
#include "viz/timeline/page.h"

#include "viz/timeline/panel.h"

#include <math.h>
#include <sys/param.h>

#define MARGIN 16
#define NAME_COLUMNS 24
#define NAME_LINES 3
#define MOST_FACTS 7
#define LINE 15
#define EVEN_WIDTH 1000 /* of the plot, if its steps are all alike */
#define MOST_WIDTH 2600
#define LEAST_WIDTH 720
#define DEPTH_HEIGHT 64
#define RULE "#d0d0d0"

static const struct type name_type = {FACE_CODE_BOLD, 12, INK, "left"};
static const struct type fact_type = {FACE_PLAIN, 11, INK_FAINT, "left"};

struct page {
  struct sheet sheet;
  struct scale scale;
  double width, y;     /* y is how far down it is filled */
  uint64_t most_tasks; /* the top of every queue's plot */
};

/* ---- What stands to the left of a lane ---- */

struct lane_label {
  struct phrase lines[NAME_LINES + MOST_FACTS];
  int name_lines, count;
};

static void add_fact(struct lane_label *label, uint64_t count, const char *noun) {
  if (count > 0)
    label->lines[label->count++] = counted(count, noun);
}

static void label_lane(struct lane_label *label, const struct chart *chart, int at) {
  const struct lane *lane = &chart->lanes[at];
  struct phrase name = lane_name(chart, at);
  label->count = 0;
  for (const char *rest = name.text; *rest != '\0'; label->count++)
    label->lines[label->count] = take_line(&rest, NAME_COLUMNS, label->count == NAME_LINES - 1);
  label->name_lines = label->count;
  add_fact(label, at == LANE_LOOP ? chart->sleeps : 0, "sleep");
  add_fact(label, at == LANE_IO ? chart->readies : 0, "ready event");
  if (lane->pushes > 0)
    label->lines[label->count++] = counted_pushes(lane->pushes);
  add_fact(label, lane->calls, "fused call");
  if (lane->largest_batch > 1)
    label->lines[label->count++] =
        phrase("batches of up to %s", count_label(lane->largest_batch).text);
  add_fact(label, lane->holds, "hold");
  add_fact(label, lane->suspensions, "suspension");
  if (lane->wakes + lane->polls > 0)
    label->lines[label->count++] =
        phrase("%s, %s", counted(lane->wakes, "wake").text, counted(lane->polls, "poll").text);
  if (lane->streams == 1 && lane->stream != NULL && lane->stream->is_failed)
    label->lines[label->count++] = phrase(lane->failures > 0 ? "failed" : "ended as failed");
  else
    add_fact(label, lane->failures, "failure");
}

static double widest_label(struct chart *const *charts, int count) {
  double widest = words_width(name_type, "I/O thread");
  for (int i = 0; i < count; i++) {
    int order[LANES];
    for (int lanes = chart_order(charts[i], order); lanes-- > 0;) {
      struct lane_label label;
      label_lane(&label, charts[i], order[lanes]);
      for (int line = 0; line < label.count; line++)
        widest = fmax(widest, words_width(line < label.name_lines ? name_type : fact_type,
                                          label.lines[line].text));
    }
  }
  return widest;
}

/* ---- One chart ---- */

static void draw_paragraph(struct page *page, struct type type, const char *text) {
  int columns = (int)((page->width - 2 * MARGIN) / words_width(type, "n"));
  for (int line = 0; *text != '\0'; line++) {
    canvas_words(&page->sheet.canvas, MARGIN, page->y + type.size * 0.7, type,
                 take_line(&text, columns, line == 2).text);
    page->y += type.size * 1.5;
  }
}

static void draw_heading(struct page *page, const struct chart *chart) {
  const struct type plain = {FACE_PLAIN, 13, INK, "left"},
                    alarm = {FACE_BOLD, 13, INK_ALARM, "left"};
  draw_paragraph(page, (struct type){FACE_BOLD, 16, INK, "left"}, run_title(chart->r).text);
  draw_paragraph(page, plain, chart_pushes(chart).text);
  draw_paragraph(page, plain, chart_summary_notice(chart).text);
  if (chart->is_detailed && !page->scale.is_roomy && chart->axis == TIMELINE_BY_STEP)
    draw_paragraph(page, plain,
                   "Choose fewer steps with --from and --to to see each task's name and cause.");
  draw_paragraph(page, alarm, partial_notice(chart->r).text);
  draw_paragraph(page, alarm, chart->alarm.text);
  page->y += 8;
}

static void draw_rule(struct page *page) {
  canvas_box(&page->sheet.canvas, (struct box){MARGIN, page->y - 1, page->width - MARGIN, page->y},
             RULE);
}

static void draw_lane(struct page *page, struct panel *panel, int lane) {
  const struct chart *chart = panel->chart;
  struct canvas *canvas = &page->sheet.canvas;
  struct band *band = &panel->bands[lane];
  struct lane_label label;
  label_lane(&label, chart, lane);
  double height = chart->is_detailed ? tasks_height(panel, lane)
                  : lane > LANE_IO || (lane == LANE_LOOP && chart->sleeps > 0) ? SUMMARY_HEIGHT
                                                                               : 0;
  band->top = page->y;
  band->bottom = page->y = round(page->y + fmax(height, label.count * LINE + 12));
  band->colour = stream_colour(chart->lanes[lane].stream != NULL && chart->lanes[lane].streams == 1
                                   ? chart->lanes[lane].stream->id
                                   : STRM_NO_STREAM);

  double middle = (band->top + band->bottom) / 2;
  canvas_box(canvas, (struct box){MARGIN, band->top + 3, MARGIN + 5, band->bottom - 4},
             band->colour->strong);
  for (int line = 0; line < label.count; line++)
    canvas_words(canvas, MARGIN + 12, middle + (line - (label.count - 1) / 2.0) * LINE,
                 line < label.name_lines ? name_type : fact_type, label.lines[line].text);
  if (lane == LANE_IO && chart->was_refused && chart->readies == 0 && band->tracks == 0)
    canvas_words(canvas, page->scale.left + page->scale.width, middle,
                 (struct type){FACE_PLAIN, 11, INK_FAINT, "right"},
                 "nothing to wait for: a file is always ready, so epoll refuses it");
  draw_rule(page);
}

static void draw_depth_frame(struct page *page, struct panel *panel) {
  struct canvas *canvas = &page->sheet.canvas;
  const struct scale *scale = &page->scale;
  double top = page->y + 14;
  panel->depth_bottom = page->y = top + DEPTH_HEIGHT;
  panel->pixels_per_task = DEPTH_HEIGHT / (double)page->most_tasks;
  canvas_words(canvas, MARGIN + 12, top + DEPTH_HEIGHT / 2.0 - 8, name_type, "the queue");
  canvas_words(canvas, MARGIN + 12, top + DEPTH_HEIGHT / 2.0 + 7, fact_type,
               phrase("at most %s", count_label(panel->chart->most_queued).text).text);
  uint64_t interval = page->most_tasks <= 4 ? 1 : page->most_tasks;
  for (uint64_t tasks = 0; tasks <= page->most_tasks; tasks += interval) {
    double y = panel->depth_bottom - (double)tasks * panel->pixels_per_task;
    canvas_box(canvas, (struct box){scale->left, y, scale->left + scale->width, y + 1},
               tasks > 0 ? "#e6e6e6" : INK_FAINT);
    canvas_words(canvas, scale->left - 5, y, (struct type){FACE_PLAIN, 11, INK_FAINT, "right"},
                 count_label(tasks).text);
  }
}

static void draw_axis(struct page *page) {
  const struct scale *scale = &page->scale;
  const struct type type = {FACE_PLAIN, 12, INK, "center"};
  struct tic tics[MOST_TICS];
  int count = scale_tics(scale, 90, tics);
  for (int i = 0; i < count; i++) {
    canvas_box(&page->sheet.canvas, (struct box){tics[i].x, page->y, tics[i].x, page->y + 5},
               INK_FAINT);
    double half = words_width(type, tics[i].label.text) / 2;
    if (tics[i].x + half * 1.2 < page->width && (!scale->is_roomy || half < 18 || i % 2 == 0))
      canvas_words(&page->sheet.canvas, tics[i].x, page->y + 15, type, tics[i].label.text);
  }
  canvas_words(&page->sheet.canvas, scale->left + scale->width / 2, page->y + 34, type,
               scale_name(scale).text);
  page->y += 52;
}

static void draw_chart(struct page *page, struct chart *chart) {
  struct panel panel = {.sheet = &page->sheet, .scale = &page->scale, .chart = chart};
  int order[LANES], count = chart_order(chart, order);
  if (chart->is_detailed)
    tasks_arrange(&panel);
  draw_heading(page, chart);
  page->y = round(page->y);
  draw_rule(page);
  for (int i = 0; i < count; i++)
    draw_lane(page, &panel, order[i]);
  draw_depth_frame(page, &panel);
  if (chart->r->partial != NULL && chart->r->to == chart->r->total.steps) {
    double x = chart->is_detailed ? scale_x(&page->scale, chart, chart->now)
                                  : scale_at(&page->scale, (double)chart_length(chart));
    symbol_draw(&page->sheet, SYMBOL_CUT, (struct box){x, panel.bands[LANE_LOOP].top, x, page->y},
                NULL);
  }
  draw_axis(page);
  (chart->is_detailed ? tasks_draw : summary_draw)(&panel);
}

int page_draw(struct chart *const *charts, int count, const char *format, FILE *result) {
  struct page page = {.y = MARGIN, .most_tasks = 1};
  int status = canvas_init(&page.sheet.canvas);
  if (status == 0) {
    scale_init(&page.scale, charts, count, round(MARGIN + 36 + widest_label(charts, count)),
               EVEN_WIDTH);
    scale_make_roomy(&page.scale, charts, count, LEAST_WIDTH, MOST_WIDTH);
    page.width = ceil(page.scale.left + page.scale.width + (page.scale.is_roomy ? 1 : 2) * MARGIN);
    for (int i = 0; i < count; i++)
      page.most_tasks = MAX(page.most_tasks, MAX(charts[i]->most_queued, charts[i]->most_held));
    for (int i = 0; i < count; i++) {
      page.y += i > 0 ? MARGIN : 0;
      draw_chart(&page, charts[i]);
    }
    page.y = legend_draw(&page.sheet, (struct box){MARGIN, page.y, page.width - MARGIN, 0});
    status = canvas_draw(&page.sheet.canvas, (int)page.width, (int)page.y + MARGIN, format, result);
  }
  canvas_free(&page.sheet.canvas);
  return status;
}
