/* Draws a detailed chart: each task from its push, through its wait in the queue, to its end. */
#include "viz/timeline/panel.h"

#include <inttypes.h>
#include <math.h>

#define TRACKS 5 /* what does not fit on these shares one more */
#define STRIP 15
#define PADDING 4

static double x_of(const struct panel *panel, struct moment moment) {
  return scale_x(panel->scale, panel->chart, moment);
}

static double track_height(const struct panel *panel, int lane) {
  return panel->scale->is_roomy || lane == LANE_IO ? 21 : 7;
}

/* Between a lane's boxes and its first track, there is room for an arrow. */
static double lift(const struct panel *panel, int lane) {
  return panel->scale->is_roomy && lane > LANE_IO ? 10 : 2;
}

static double box_height(const struct panel *panel, int lane) {
  return lane == LANE_IO ? 0 : lane == LANE_LOOP || !panel->scale->is_roomy ? 22 : 34;
}

static struct box box_of(const struct panel *panel, int lane, double left, double right) {
  const struct band *band = &panel->bands[lane];
  double bottom = band->bottom - PADDING - STRIP * (band->has_signs + band->has_suspensions);
  return (struct box){left, bottom - box_height(panel, lane), right, bottom};
}

static double track_y(const struct panel *panel, const struct mark *mark) {
  return box_of(panel, mark->lane, 0, 0).top - lift(panel, mark->lane) -
         (mark->track + 0.5) * track_height(panel, mark->lane);
}

/* ---- Arranging ---- */

/* A hold or a drop lies on the track of its task, and a readiness on that of its wait. */
static int track_of_owner(const struct panel *panel, const struct mark *mark) {
  for (struct mark *owner = panel->chart->marks; owner < marks_end(panel->chart); owner++)
    if (mark->kind == MARK_READY ? owner->kind == MARK_WAIT && owner->to.time == mark->from.time
                                 : owner->kind == MARK_QUEUED && owner->key == mark->key)
      return owner->track;
  return 0;
}

void tasks_arrange(struct panel *panel) {
  double taken[LANES][TRACKS] = {{0}}; /* up to this x */
  for (struct mark *mark = panel->chart->marks; mark < marks_end(panel->chart); mark++) {
    struct band *band = &panel->bands[mark->lane];
    band->has_suspensions |= mark->kind == MARK_SUSPENDED;
    band->has_signs |= mark->kind == MARK_WAKER || mark->kind == MARK_PENDING ||
                       mark->kind == MARK_POLLED || mark->kind == MARK_FAIL;
    if (mark->kind != MARK_QUEUED && mark->kind != MARK_WAIT)
      continue;
    double margin = mark->kind == MARK_WAIT  ? 0
                    : panel->scale->is_roomy ? 11
                                             : 3,
           from = x_of(panel, mark->from);
    while (mark->track < TRACKS && taken[mark->lane][mark->track] > from - margin)
      mark->track++;
    if (mark->track < TRACKS)
      taken[mark->lane][mark->track] = fmax(x_of(panel, mark->to), from + margin);
    if (band->tracks <= mark->track)
      band->tracks = mark->track + 1;
  }
  for (struct mark *mark = panel->chart->marks; mark < marks_end(panel->chart); mark++)
    if (mark->kind == MARK_HELD || mark->kind == MARK_DROP || mark->kind == MARK_READY)
      mark->track = track_of_owner(panel, mark);
}

double tasks_height(const struct panel *panel, int lane) {
  const struct band *band = &panel->bands[lane];
  return 2 * PADDING + lift(panel, lane) + band->tracks * track_height(panel, lane) +
         box_height(panel, lane) + STRIP * (band->has_signs + band->has_suspensions) +
         (lane == LANE_IO && band->tracks > 0 ? 16 : 0);
}

/* ---- Drawing ---- */

/* Words are left out where they do not fit, or where others of their kind and lane already are. */
static int claim(double *taken, struct box box, struct type type, const char *text) {
  if (box.left < *taken || words_width(type, text) > box.right - box.left - 3)
    return 0;
  *taken = box.right;
  return 1;
}

static void draw_cause(const struct panel *panel, const struct mark *mark, double x, double y,
                       double radius) {
  if (mark->cause == LANE_NONE || !panel->scale->is_roomy)
    return;
  struct box source = box_of(panel, mark->cause, x, x);
  if (mark->cause == LANE_IO && mark->kind == MARK_QUEUED && mark > panel->chart->marks)
    source.bottom =
        track_y(panel, mark[-1].kind == MARK_READY ? mark - 1 : &(struct mark){.lane = LANE_IO}) +
        5;
  int is_down = source.bottom < y;
  double start = is_down ? source.bottom : source.top, end = is_down ? y - radius : y + radius;
  if (fabs(end - start) > 8)
    symbol_draw(panel->sheet, SYMBOL_CAUSE, (struct box){x, start, x, end}, NULL);
  else
    canvas_line(&panel->sheet->canvas, LAYER_LINES, x, start, x, end, INK_FAINT);
}

static void draw_queued(const struct panel *panel, const struct mark *mark, double left,
                        double right) {
  const struct colour *colour = panel->bands[mark->lane].colour;
  double y = track_y(panel, mark);
  int was_pushed_here = mark->from.step > 0 || mark->from.offset > 0;
  int is_numbered = panel->scale->is_roomy && mark->track < TRACKS;
  symbol_draw(panel->sheet, SYMBOL_QUEUED, (struct box){left, y, right, y}, colour);
  if (!mark->is_open && mark->to.part == IN_TASK && mark->to.offset == 0)
    symbol_draw(panel->sheet, SYMBOL_QUEUED,
                (struct box){right, y - 1, right, box_of(panel, mark->lane, 0, 0).top}, colour);
  if (!was_pushed_here)
    return;
  draw_cause(panel, mark, left, y, is_numbered ? 10 : 3);
  symbol_draw(panel->sheet,
              !is_numbered      ? SYMBOL_PUSH
              : mark->key < 100 ? SYMBOL_NUMBERED_PUSH
                                : SYMBOL_LATE_PUSH,
              (struct box){left, y, left, y}, colour);
  if (is_numbered)
    canvas_words(&panel->sheet->canvas, left, y,
                 (struct type){FACE_BOLD, mark->key < 100 ? 10 : 8, INK, "center"},
                 phrase(mark->key < 100 ? "%" PRIu64 : "’%02" PRIu64, mark->key % 100).text);
}

static void draw_box(const struct panel *panel, const struct mark *mark, struct box box,
                     double *taken) {
  struct canvas *canvas = &panel->sheet->canvas;
  struct type type = {FACE_CODE, 11, INK, "center"};
  double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
  int has_note = mark->note[0] != '\0' && panel->scale->is_roomy;
  symbol_draw(panel->sheet, mark->kind == MARK_CALL ? SYMBOL_CALL : SYMBOL_RUN, box,
              panel->bands[mark->lane].colour);
  draw_cause(panel, mark, box.left, y, (box.bottom - box.top) / 2);
  if (!claim(taken, box, type, mark->name))
    return;
  canvas_words(canvas, x, has_note ? y - 7 : y, type, mark->name);
  type.colour = "#444444";
  if (has_note && words_width(type, mark->note) < box.right - box.left)
    canvas_words(canvas, x, y + 7, type, mark->note);
}

static void draw_sleep(const struct panel *panel, const struct mark *mark, struct box box,
                       double *taken) {
  struct canvas *canvas = &panel->sheet->canvas;
  const struct type type = {FACE_PLAIN, 12, "#ffffff", "center"};
  symbol_draw(panel->sheet, SYMBOL_SLEEP, box, NULL);
  if (!claim(taken, box, type, mark->name))
    return;
  canvas_words(canvas, (box.left + box.right) / 2, (box.top + box.bottom) / 2, type, mark->name);
  if (mark->cause != LANE_IO)
    return;
  const struct mark *next = mark;
  while (next + 1 < marks_end(panel->chart) && next->kind != MARK_READY)
    next++;
  double ready = track_y(panel, next->kind == MARK_READY ? next : &(struct mark){.lane = LANE_IO});
  symbol_draw(panel->sheet, SYMBOL_CAUSE, (struct box){box.right, ready, box.right, box.bottom},
              NULL);
  canvas_words(canvas, box.right - 7, box.bottom + 8, (struct type){FACE_BOLD, 11, INK, "right"},
               "wakes the loop");
}

static void draw_wait(const struct panel *panel, const struct mark *mark, double left,
                      double right) {
  const struct type type = {FACE_PLAIN, 11, INK_FAINT, "left"};
  double y = track_y(panel, mark);
  symbol_draw(panel->sheet, SYMBOL_WAIT, (struct box){left, y, right, y}, NULL);
  if (mark->track < TRACKS && words_width(type, mark->name) < right - left - 12)
    canvas_words(&panel->sheet->canvas, left + 3, y + 9, type, mark->name);
}

static void draw_suspension(const struct panel *panel, const struct mark *mark, struct box box,
                            double *taken) {
  const struct type type = {FACE_PLAIN, 10, INK, "left"};
  struct phrase words =
      phrase("%s%s%s", mark->name, mark->name[0] && mark->note[0] ? ", " : "", mark->note);
  box.bottom = panel->bands[mark->lane].bottom - PADDING;
  box.top = box.bottom - STRIP + 2;
  symbol_draw(panel->sheet, SYMBOL_SUSPENDED, box, NULL);
  if (claim(taken, box, type, words.text))
    canvas_words(&panel->sheet->canvas, box.left + 3, box.top + 6, type, words.text);
}

static void draw_mark(const struct panel *panel, const struct mark *mark,
                      double taken[MARK_KINDS]) {
  static const enum symbol signs[MARK_KINDS] = {
      [MARK_READY] = SYMBOL_READY,     [MARK_DROP] = SYMBOL_DROP,     [MARK_WAKER] = SYMBOL_WAKER,
      [MARK_PENDING] = SYMBOL_PENDING, [MARK_POLLED] = SYMBOL_POLLED, [MARK_FAIL] = SYMBOL_FAIL};
  struct box box = box_of(panel, mark->lane, x_of(panel, mark->from), x_of(panel, mark->to));
  double y = track_y(panel, mark);
  if (mark->kind == MARK_QUEUED) {
    draw_queued(panel, mark, box.left, box.right);
  } else if (mark->kind == MARK_HELD) {
    double half = panel->scale->is_roomy ? 4 : 3;
    symbol_draw(panel->sheet, SYMBOL_HELD, (struct box){box.left, y - half, box.right, y + half},
                NULL);
  } else if (mark->kind == MARK_RUN || mark->kind == MARK_CALL) {
    draw_box(panel, mark, box, &taken[MARK_RUN]);
  } else if (mark->kind == MARK_SLEEP) {
    draw_sleep(panel, mark, box, &taken[MARK_SLEEP]);
  } else if (mark->kind == MARK_WAIT) {
    draw_wait(panel, mark, box.left, box.right);
  } else if (mark->kind == MARK_SUSPENDED) {
    draw_suspension(panel, mark, box, &taken[MARK_SUSPENDED]);
  } else {
    if (mark->kind != MARK_READY && mark->kind != MARK_DROP)
      y = box.bottom + STRIP / 2.0;
    symbol_draw(panel->sheet, signs[mark->kind], (struct box){box.left, y, box.left, y}, NULL);
  }
}

/* Draws the queue as `depth` found it, until `right`. */
static void draw_depth(const struct panel *panel, const struct mark *depth, double right) {
  double left = x_of(panel, depth->from), bottom = panel->depth_bottom;
  double queued = bottom - (double)depth->queued * panel->pixels_per_task;
  double held = bottom - (double)depth->held * panel->pixels_per_task;
  if (depth->queued > 0)
    symbol_draw(panel->sheet, SYMBOL_DEPTH, (struct box){left, queued, right, bottom}, NULL);
  if (depth->held > 0)
    symbol_draw(panel->sheet, SYMBOL_HELD, (struct box){left, held - 2, right, held + 1}, NULL);
}

void tasks_draw(const struct panel *panel) {
  double taken[LANES][MARK_KINDS] = {{0}};
  const struct mark *depth = NULL;
  for (struct mark *mark = panel->chart->marks; mark < marks_end(panel->chart); mark++) {
    if (mark->kind == MARK_DEPTH) {
      if (depth != NULL)
        draw_depth(panel, depth, x_of(panel, mark->from));
      depth = mark;
    } else if (mark->lane != LANE_NONE) {
      draw_mark(panel, mark, taken[mark->lane]);
    }
  }
  if (depth != NULL)
    draw_depth(panel, depth, x_of(panel, panel->chart->now));
}
