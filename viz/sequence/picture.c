/* Lays a sequence diagram out and draws it. A row's text stands in the gap beside its lane, and
 * each gap is as wide as its longest text, so no text crosses a lane. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "viz/palette.h"
#include "viz/sequence/canvas.h"
#include "viz/sequence/sequence.h"

#define INK "#1a1a1a"
#define FAINT_INK "#666666"
#define WARNING_INK "#a33c00"
#define STRIPE "#f4f4f4"

enum {
  TITLE_SIZE = 14,
  NAME_SIZE = 12,
  TEXT_SIZE = 10,
  ROLE_SIZE = 8,
  LINE = 15,  /* the height of a row of text */
  HEAD = 36,  /* and of the box at the top of a lane */
  BAR = 5,    /* half the width of a running task's bar */
  INSET = 14, /* from a lane to its text */
  HOOK = 18,  /* how far a push to oneself swings out */
  NAME_BYTES = 36,
};

struct layout {
  const struct sequence *sequence;
  struct canvas canvas;
  double x[LANES]; /* by lane */
  double width, top, bottom;
};

static const struct colour *colour_of(const struct lane *lane) {
  return stream_colour(lane->stream != NULL ? lane->stream->id : STRM_NO_STREAM);
}

static struct label head_name(const struct lane *lane) {
  struct label whole = lane_name(lane), name;
  text_safe(name.text, NAME_BYTES, whole.text, strlen(whole.text));
  return name;
}

static struct phrase head_role(const struct lane *lane) {
  static const char *const roles[] = {"producer", "filter", "consumer"};
  if (lane->stream == NULL)
    return phrase("%s", lane->role);
  return phrase("stream %" PRIu32 ", %s", lane->stream->id, roles[lane->stream->mode]);
}

static double head_width(const struct lane *lane) {
  return 16 + fmax(canvas_text_width(NAME_SIZE, head_name(lane).text),
                   canvas_text_width(ROLE_SIZE, head_role(lane).text));
}

static struct phrase step_text(const struct row *row) {
  return phrase("step %" PRIu64, row->step);
}

/* ---- Measuring ---- */

static bool is_arrow(const struct row *row) {
  return row->kind == ROW_PUSH || row->kind == ROW_CALL || row->kind == ROW_WAIT;
}

static double height_of(const struct row *row) {
  static const double heights[] = {
      [ROW_EXEC] = LINE + 4, [ROW_CALL] = LINE + 8, [ROW_RETURN] = 5,        [ROW_PUSH] = LINE + 6,
      [ROW_WAIT] = LINE + 6, [ROW_NOTE] = LINE - 1, [ROW_BANNER] = LINE + 12};
  return heights[row->kind];
}

static int column_of(const struct sequence *sequence, int lane) {
  int column = 0;
  while (sequence->order[column] != lane)
    column++;
  return column;
}

/* An arrow's text stands beside its sender. Gap n is to the right of column n. */
static void measure_gaps(const struct sequence *sequence, double *gaps) {
  for (const struct row *row = sequence->rows; row < sequence->rows + sequence->row_count; row++) {
    if (row->kind == ROW_BANNER)
      continue;
    int from = column_of(sequence, row->from), to = column_of(sequence, row->to);
    double need = 2 * INSET + canvas_text_width(TEXT_SIZE, row->text.text) +
                  (is_arrow(row) && from == to ? HOOK : 0);
    gaps[from - (to < from)] = fmax(gaps[from - (to < from)], need);
  }
}

static void measure(struct layout *layout) {
  const struct sequence *sequence = layout->sequence;
  double gaps[LANES] = {0}, margin = 0;
  measure_gaps(sequence, gaps);
  layout->top = 2 * TITLE_SIZE + LINE * (double)sequence->caveat_count + HEAD;
  layout->bottom = layout->top + 8;
  for (const struct row *row = sequence->rows; row < sequence->rows + sequence->row_count; row++) {
    layout->bottom += height_of(row);
    margin = fmax(margin, canvas_text_width(TEXT_SIZE, step_text(row).text) + 2 * INSET);
    if (row->kind == ROW_BANNER)
      layout->width = fmax(layout->width, canvas_text_width(TEXT_SIZE, row->text.text) + 2 * INSET);
  }
  double x = 0, gap = margin, half_before = -INSET;
  for (int column = 0; column < sequence->lane_count; column++) {
    int lane = sequence->order[column];
    double half = head_width(&sequence->lanes[lane]) / 2;
    layout->x[lane] = x += fmax(gap, half_before + INSET + half);
    gap = gaps[column];
    half_before = half;
  }
  layout->width = fmax(layout->width, x + fmax(gap, half_before));
}

/* ---- The frame ---- */

static void centre_text(struct canvas *canvas, struct point middle, double size, const char *colour,
                        const char *text) {
  middle.x -= canvas_text_width(size, text) / 2;
  canvas_text(canvas, middle, size, colour, text);
}

static void draw_heading(struct layout *layout) {
  const struct sequence *sequence = layout->sequence;
  canvas_text(&layout->canvas, (struct point){0, TITLE_SIZE / 2.0}, TITLE_SIZE, INK,
              sequence->title.text);
  for (size_t i = 0; i < sequence->caveat_count; i++)
    canvas_text(&layout->canvas, (struct point){0, 2 * TITLE_SIZE - 2 + LINE * (double)i},
                TEXT_SIZE, WARNING_INK, sequence->caveats[i].text);
}

static void draw_lane(struct layout *layout, int index) {
  const struct lane *lane = &layout->sequence->lanes[index];
  const struct colour *colour = colour_of(lane);
  struct canvas *canvas = &layout->canvas;
  double x = layout->x[index], top = layout->top, half = head_width(lane) / 2;
  canvas_box(canvas, (struct box){x - 0.5, top, x + 0.5, layout->bottom}, "#b5b5b5", NULL);
  canvas_box(canvas, (struct box){x - half, top - HEAD, x + half, top}, colour->pale,
             colour->strong);
  centre_text(canvas, (struct point){x, top - HEAD + 13}, NAME_SIZE, INK, head_name(lane).text);
  centre_text(canvas, (struct point){x, top - 9}, ROLE_SIZE, "#444444", head_role(lane).text);
}

/* Returns how tall the task or call that begins at `row` is. */
static double extent_of(const struct row *row) {
  double height = height_of(row);
  for (int depth = 1; depth > 0; height += height_of(row)) {
    row++;
    depth += (row->kind == ROW_EXEC || row->kind == ROW_CALL) - (row->kind == ROW_RETURN);
  }
  return height;
}

/* ---- Rows, in three layers ---- */

static void draw_stripe(struct layout *layout, const struct row *row, double y) {
  if (row->kind != ROW_EXEC)
    return;
  if (row->step % 2 == 1)
    canvas_box(&layout->canvas, (struct box){0, y, layout->width, y + extent_of(row)}, STRIPE,
               NULL);
  canvas_text(&layout->canvas, (struct point){4, y + 11}, TEXT_SIZE, FAINT_INK,
              step_text(row).text);
}

static void draw_bar(struct layout *layout, const struct row *row, double y) {
  if (row->kind != ROW_EXEC && row->kind != ROW_CALL)
    return;
  const struct colour *colour = colour_of(&layout->sequence->lanes[row->to]);
  double x = layout->x[row->to], top = y + (row->kind == ROW_EXEC ? 3 : LINE - 1);
  canvas_box(&layout->canvas, (struct box){x - BAR, top, x + BAR, y + extent_of(row) - 2},
             colour->pale, colour->strong);
}

static struct arrow_style style_of(enum row_kind kind, const char *colour) {
  return (struct arrow_style){colour, kind == ROW_WAIT, kind == ROW_CALL};
}

static void draw_arrow(struct layout *layout, const struct row *row, double y) {
  const struct lane *lanes = layout->sequence->lanes;
  struct arrow_style style = style_of(row->kind, colour_of(&lanes[row->to])->strong);
  double from = layout->x[row->from], to = layout->x[row->to];
  struct point text = {from + INSET, y + 8};
  if (row->from == row->to) {
    double far = from + BAR + HOOK, high = y + 5, low = y + LINE;
    struct point hook[] = {{from + BAR, high}, {far, high}, {far, low}, {from + BAR, low}};
    canvas_arrow(&layout->canvas, hook, 4, style);
    text = (struct point){far + 6, y + 10};
  } else {
    double side = to > from ? 1 : -1;
    struct point line[] = {
        {from + (lanes[row->from].stream != NULL ? side * BAR : 0), y + LINE + 2},
        {to - (row->kind == ROW_CALL ? side * BAR : 0), y + LINE + 2}};
    canvas_arrow(&layout->canvas, line, 2, style);
    if (to < from)
      text.x = from - INSET - canvas_text_width(TEXT_SIZE, row->text.text);
  }
  canvas_text(&layout->canvas, text, TEXT_SIZE, INK, row->text.text);
}

static void draw_content(struct layout *layout, const struct row *row, double y) {
  struct canvas *canvas = &layout->canvas;
  const char *text = row->text.text;
  if (is_arrow(row)) {
    draw_arrow(layout, row, y);
  } else if (row->kind == ROW_BANNER) {
    canvas_box(canvas, (struct box){0, y + 4, layout->width, y + 8 + LINE}, "#fffbe8", "#d9cfa0");
    centre_text(canvas, (struct point){layout->width / 2, y + 13}, TEXT_SIZE, INK, text);
  } else if (row->kind == ROW_EXEC) {
    double x = layout->x[row->to] + BAR, right = x + INSET + canvas_text_width(TEXT_SIZE, text);
    const struct colour *colour = colour_of(&layout->sequence->lanes[row->to]);
    canvas_box(canvas, (struct box){x, y + 3, right, y + 3 + LINE}, colour->pale, colour->strong);
    canvas_text(canvas, (struct point){x - BAR + INSET, y + 10.5}, TEXT_SIZE, INK, text);
  } else if (row->kind == ROW_NOTE) {
    canvas_text(canvas, (struct point){layout->x[row->to] + INSET, y + 8}, TEXT_SIZE, FAINT_INK,
                text);
  }
}

static void draw_layer(struct layout *layout,
                       void (*draw)(struct layout *, const struct row *, double y)) {
  const struct sequence *sequence = layout->sequence;
  double y = layout->top + 4;
  for (const struct row *row = sequence->rows; row < sequence->rows + sequence->row_count; row++) {
    draw(layout, row, y);
    y += height_of(row);
  }
}

/* ---- The key, with a line for each kind of arrow that is in use ---- */

static bool has_row(const struct sequence *sequence, enum row_kind kind) {
  for (size_t i = 0; i < sequence->row_count; i++)
    if (sequence->rows[i].kind == kind)
      return true;
  return false;
}

static void draw_key(struct layout *layout) {
  static const char *const meanings[] = {
      [ROW_CALL] = "a fused call, which runs at once",
      [ROW_PUSH] = "a push: the task of that number joins the queue, and runs in a later step",
      [ROW_WAIT] = "a wait, which ends with a push"};
  double y = layout->bottom + LINE;
  for (enum row_kind kind = 0; kind < sizeof meanings / sizeof *meanings; kind++) {
    if (meanings[kind] == NULL || !has_row(layout->sequence, kind))
      continue;
    canvas_arrow(&layout->canvas, (struct point[]){{4, y}, {36, y}}, 2, style_of(kind, FAINT_INK));
    canvas_text(&layout->canvas, (struct point){44, y}, ROLE_SIZE + 1, FAINT_INK, meanings[kind]);
    y += LINE;
  }
}

int sequence_draw(const struct sequence *sequence, struct output *out) {
  struct layout layout = {.sequence = sequence};
  if (canvas_begin(&layout.canvas) != 0)
    return -1;
  measure(&layout);
  draw_heading(&layout);
  draw_layer(&layout, draw_stripe);
  for (int column = 0; column < sequence->lane_count; column++)
    draw_lane(&layout, sequence->order[column]);
  draw_layer(&layout, draw_bar);
  draw_layer(&layout, draw_content);
  draw_key(&layout);
  return canvas_finish(&layout.canvas, out);
}
