/* Lays a sequence diagram out and draws it. A row's text stands in the gap beside its lane, and
 * each gap is as wide as its longest text, so no text crosses a lane. Lengths are in pixels. */
#include <inttypes.h>
#include <math.h>

#include "viz/canvas.h"
#include "viz/caption.h"
#include "viz/palette.h"
#include "viz/sequence/sequence.h"

enum {
  MARGIN = 16,
  LINE = 20,  /* the height of a row of text */
  HEAD = 46,  /* and of the box at the top of a lane */
  BAR = 6,    /* half the width of a running task's bar */
  INSET = 16, /* from a lane to its text */
  HOOK = 24,  /* how far a push to oneself swings out */
  NAME_COLUMNS = 30,
  TEXT_COLUMNS = 60,
};

static const struct type title_type = {FACE_BOLD, 17, INK, "left"};
static const struct type caveat_type = {FACE_PLAIN, 13, INK_ALARM, "left"};
static const struct type name_type = {FACE_CODE_BOLD, 15, INK, "center"};
static const struct type role_type = {FACE_PLAIN, 11, INK, "center"};
static const struct type code_type = {FACE_CODE, 13, INK, "left"};
static const struct type note_type = {FACE_PLAIN, 13, INK_FAINT, "left"};
static const struct type banner_type = {FACE_PLAIN, 13, INK, "center"};

/* The key, by kind of arrow. */
static const char *const meanings[] = {
    [ROW_CALL] = "a fused call, which runs at once",
    [ROW_PUSH] = "a push: that task joins the queue, and runs in a later step",
    [ROW_WAIT] = "a wait, which ends with a push",
};

struct layout {
  const struct sequence *sequence;
  struct canvas canvas;
  double x[LANES];           /* by lane */
  double right, top, bottom; /* of the rows */
};

static const struct row *end_of(const struct sequence *sequence) {
  return sequence->rows + sequence->row_count;
}

static const struct colour *colour_of(const struct layout *layout, int lane) {
  const struct replay_stream *stream = layout->sequence->lanes[lane].stream;
  return stream_colour(stream != NULL ? stream->id : STRM_NO_STREAM);
}

static struct phrase head_name(const struct lane *lane) {
  return clipped(lane_label(lane).text, NAME_COLUMNS);
}

static struct phrase head_role(const struct lane *lane) {
  return phrase("%s", lane->stream != NULL ? role_word(lane->stream) : lane->role);
}

static struct phrase row_text(const struct row *row) {
  return clipped(row->text.text, TEXT_COLUMNS);
}

static struct phrase step_text(const struct row *row) {
  return phrase("step %" PRIu64, row->step);
}

static bool is_arrow(const struct row *row) {
  return row->kind == ROW_PUSH || row->kind == ROW_CALL || row->kind == ROW_WAIT;
}

/* ---- Measuring ---- */

static double head_width(const struct lane *lane) {
  return INSET + fmax(words_width(name_type, head_name(lane).text),
                      words_width(role_type, head_role(lane).text));
}

static double height_of(const struct row *row) {
  static const double heights[] = {
      [ROW_EXEC] = LINE + 5, [ROW_CALL] = LINE + 10, [ROW_RETURN] = 7,        [ROW_PUSH] = LINE + 7,
      [ROW_WAIT] = LINE + 7, [ROW_NOTE] = LINE - 1,  [ROW_BANNER] = LINE + 14};
  return heights[row->kind];
}

/* How tall the task or call that begins at `row` is. */
static double extent_of(const struct row *row) {
  double height = height_of(row);
  for (int depth = 1; depth > 0; height += height_of(row)) {
    row++;
    depth += (row->kind == ROW_EXEC || row->kind == ROW_CALL) - (row->kind == ROW_RETURN);
  }
  return height;
}

static int column_of(const struct sequence *sequence, int lane) {
  int column = 0;
  while (sequence->order[column] != lane)
    column++;
  return column;
}

/* Gap n is to the left of column n. The first has the steps; an arrow's text is by its sender. */
static void measure_gaps(const struct sequence *sequence, double *gaps) {
  for (const struct row *row = sequence->rows; row < end_of(sequence); row++) {
    if (row->kind == ROW_BANNER)
      continue;
    int from = column_of(sequence, row->from), to = column_of(sequence, row->to);
    double need = 2 * INSET + BAR + words_width(code_type, row_text(row).text) +
                  (is_arrow(row) && from == to ? HOOK : 0);
    gaps[from + (to >= from)] = fmax(gaps[from + (to >= from)], need);
    gaps[0] = 2 * INSET + words_width(note_type, step_text(row).text);
  }
}

static void place_lanes(struct layout *layout) {
  const struct sequence *sequence = layout->sequence;
  double gaps[LANES + 1] = {0}, x = MARGIN, half_before = -INSET;
  measure_gaps(sequence, gaps);
  for (int column = 0; column < sequence->lane_count; column++) {
    int lane = sequence->order[column];
    double half = head_width(&sequence->lanes[lane]) / 2;
    x += round(fmax(gaps[column], half_before + INSET + half));
    layout->x[lane] = x;
    half_before = half;
  }
  layout->right = x + fmax(gaps[sequence->lane_count], half_before);
}

static void make_room_for(struct layout *layout, struct type type, const char *text) {
  layout->right = fmax(layout->right, MARGIN + words_width(type, text));
}

static void measure(struct layout *layout) {
  const struct sequence *sequence = layout->sequence;
  place_lanes(layout);
  make_room_for(layout, title_type, sequence->title.text);
  make_room_for(layout, code_type, meanings[ROW_PUSH]);
  for (size_t i = 0; i < sequence->caveat_count; i++)
    make_room_for(layout, caveat_type, sequence->caveats[i].text);
  layout->top = MARGIN + LINE * (1.7 + (double)sequence->caveat_count) + HEAD;
  layout->bottom = layout->top + 10;
  for (const struct row *row = sequence->rows; row < end_of(sequence); row++)
    layout->bottom += height_of(row);
}

/* ---- The frame ---- */

static void draw_heading(struct layout *layout) {
  const struct sequence *sequence = layout->sequence;
  double y = MARGIN + LINE / 2.0;
  canvas_words(&layout->canvas, MARGIN, y, title_type, sequence->title.text);
  for (size_t i = 0; i < sequence->caveat_count; i++)
    canvas_words(&layout->canvas, MARGIN, y + 4 + LINE * (double)(i + 1), caveat_type,
                 sequence->caveats[i].text);
}

static void draw_lane(struct layout *layout, int index) {
  const struct lane *lane = &layout->sequence->lanes[index];
  const struct colour *colour = colour_of(layout, index);
  struct canvas *canvas = &layout->canvas;
  double x = layout->x[index], top = layout->top, half = head_width(lane) / 2;
  canvas_box(canvas, (struct box){x, top, x + 1, layout->bottom}, "#b0b0b0");
  canvas_framed_box(canvas, (struct box){x - half, top - HEAD, x + half, top}, colour->strong,
                    colour->pale);
  canvas_words(canvas, x, top - HEAD + 16, name_type, head_name(lane).text);
  canvas_words(canvas, x, top - 12, role_type, head_role(lane).text);
}

/* A level arrow. A call has a solid head, and a push or a wait an open one. */
static void draw_shaft(struct canvas *canvas, enum row_kind kind, double from, double to, double y,
                       const char *colour) {
  double back = to > from ? -8 : 8;
  canvas_line(canvas, kind == ROW_WAIT ? LAYER_DOTTED : LAYER_THICK, from, y, to, y, colour);
  for (int spread = 4; spread >= (kind == ROW_CALL ? 1 : 4); spread--) {
    canvas_line(canvas, LAYER_THICK, to + back, y - spread, to, y, colour);
    canvas_line(canvas, LAYER_THICK, to + back, y + spread, to, y, colour);
  }
}

/* Draws a line for each kind of arrow that is in use, and returns where they end. */
static double draw_key(struct layout *layout) {
  bool is_told[ROW_BANNER + 1] = {false};
  double y = layout->bottom;
  for (const struct row *row = layout->sequence->rows; row < end_of(layout->sequence); row++) {
    if (!is_arrow(row) || is_told[row->kind])
      continue;
    is_told[row->kind] = true;
    y += LINE;
    draw_shaft(&layout->canvas, row->kind, MARGIN + 6, MARGIN + 42, y, INK_FAINT);
    canvas_words(&layout->canvas, MARGIN + 52, y, note_type, meanings[row->kind]);
  }
  return y;
}

/* ---- Rows ---- */

static void draw_stripe(struct layout *layout, const struct row *row, double y) {
  if (row->kind != ROW_EXEC)
    return;
  if (row->step % 2 == 1)
    canvas_box(&layout->canvas, (struct box){MARGIN, y, layout->right, y + extent_of(row)},
               "#f4f4f4");
  canvas_words(&layout->canvas, MARGIN + 6, y + 14, note_type, step_text(row).text);
}

static void draw_bar(struct layout *layout, const struct row *row, double y) {
  const struct colour *colour = colour_of(layout, row->to);
  double x = layout->x[row->to], top = y + (row->kind == ROW_EXEC ? 4 : LINE - 3);
  canvas_framed_box(&layout->canvas, (struct box){x - BAR, top, x + BAR, y + extent_of(row) - 3},
                    colour->strong, colour->pale);
  if (row->kind != ROW_EXEC)
    return;
  double right = x + INSET + 2 * BAR + words_width(code_type, row_text(row).text);
  canvas_framed_box(&layout->canvas, (struct box){x + BAR - 1, top, right, top + LINE},
                    colour->strong, colour->pale);
  canvas_words(&layout->canvas, x + INSET, top + LINE / 2.0, code_type, row_text(row).text);
}

static void draw_hook(struct layout *layout, const struct row *row, double y) {
  const char *colour = colour_of(layout, row->to)->strong;
  double near = layout->x[row->to] + BAR, far = near + HOOK, high = y + 7, low = y + LINE;
  canvas_line(&layout->canvas, LAYER_THICK, near, high, far, high, colour);
  canvas_line(&layout->canvas, LAYER_THICK, far, high, far, low, colour);
  draw_shaft(&layout->canvas, row->kind, far, near + 1, low, colour);
  canvas_words(&layout->canvas, far + 8, (high + low) / 2, code_type, row_text(row).text);
}

static void draw_arrow(struct layout *layout, const struct row *row, double y) {
  double from = layout->x[row->from], to = layout->x[row->to], side = to > from ? 1 : -1;
  bool is_from_bar = row->from >= LANE_FIRST_STREAM;
  struct type type = code_type;
  type.align = to > from ? "left" : "right";
  draw_shaft(&layout->canvas, row->kind, from + side * (is_from_bar ? BAR : 0),
             to - side * (row->kind == ROW_CALL ? BAR + 1 : 1), y + LINE + 2,
             colour_of(layout, row->to)->strong);
  canvas_words(&layout->canvas, from + side * INSET, y + 11, type, row_text(row).text);
}

static void draw_row(struct layout *layout, const struct row *row, double y) {
  struct canvas *canvas = &layout->canvas;
  if (row->kind == ROW_EXEC || row->kind == ROW_CALL)
    draw_bar(layout, row, y);
  if (is_arrow(row)) {
    (row->from == row->to ? draw_hook : draw_arrow)(layout, row, y);
  } else if (row->kind == ROW_NOTE) {
    canvas_words(canvas, layout->x[row->to] + INSET, y + 10, note_type, row_text(row).text);
  } else if (row->kind == ROW_BANNER) {
    canvas_framed_box(canvas, (struct box){MARGIN, y + 5, layout->right, y + 9 + LINE}, "#d9cfa0",
                      "#fffbe8");
    canvas_words(canvas, (MARGIN + layout->right) / 2, y + 17, banner_type, row->text.text);
  }
}

static void draw_rows(struct layout *layout,
                      void (*draw)(struct layout *, const struct row *, double y)) {
  double y = layout->top + 5;
  for (const struct row *row = layout->sequence->rows; row < end_of(layout->sequence); row++) {
    draw(layout, row, y);
    y += height_of(row);
  }
}

int sequence_draw(const struct sequence *sequence, struct output *out) {
  struct layout layout = {.sequence = sequence};
  int status = canvas_init(&layout.canvas);
  if (status == 0) {
    measure(&layout);
    draw_heading(&layout);
    draw_rows(&layout, draw_stripe);
    for (int column = 0; column < sequence->lane_count; column++)
      draw_lane(&layout, sequence->order[column]);
    draw_rows(&layout, draw_row);
    int height = (int)draw_key(&layout) + LINE;
    status =
        canvas_draw(&layout.canvas, (int)layout.right + MARGIN, height, out->format, out->file);
  }
  canvas_free(&layout.canvas);
  return status;
}
