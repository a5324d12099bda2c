/* The symbols of a timeline. The legend draws them with the code that the lanes use. */
#include "viz/timeline/symbols.h"

#include "viz/caption.h"

#define SAMPLE_WIDTH 22
#define LEGEND_LINE 21

static const struct {
  const char *meaning;
  const char *sign; /* for a symbol that is one character */
  int height;       /* in the legend; 0 for a line */
} symbols[SYMBOLS] = {
    [SYMBOL_PUSH] = {"a push", NULL, 0},
    [SYMBOL_NUMBERED_PUSH] = {"a push, with the task's number", NULL, 0},
    [SYMBOL_LATE_PUSH] = {"a push, with the last digits of the task's number", NULL, 0},
    [SYMBOL_CAUSE] = {"who caused it", NULL, 0},
    [SYMBOL_QUEUED] = {"the task waits in the queue", NULL, 0},
    [SYMBOL_RUN] = {"it runs, from exec to end", NULL, 14},
    [SYMBOL_CALL] = {"fused: called at once, with no push", NULL, 14},
    [SYMBOL_SHARE] = {"the stream's share of a column's time", NULL, 14},
    [SYMBOL_HELD] = {"held: set aside, out of the queue", NULL, 6},
    [SYMBOL_DROP] = {"dropped, never run", "Ø", 0},
    [SYMBOL_SLEEP] = {"the queue is empty, so the loop sleeps", NULL, 14},
    [SYMBOL_WAIT] = {"waiting in epoll", NULL, 0},
    [SYMBOL_READY] = {"ready", "◆", 0},
    [SYMBOL_SUSPENDED] = {"suspended, until it resumes", NULL, 12},
    [SYMBOL_WAKER] = {"its waker is woken", "▲", 0},
    [SYMBOL_PENDING] = {"polled: pending", "□", 0},
    [SYMBOL_POLLED] = {"polled: ready", "■", 0},
    [SYMBOL_FAIL] = {"the stream fails", "✖", 0},
    [SYMBOL_CUT] = {"the trace breaks off", NULL, 0},
    [SYMBOL_DEPTH] = {"tasks in the queue", NULL, 14},
    [SYMBOL_DEPTH_RANGE] = {"tasks in the queue, from fewest to most in a column", NULL, 14},
};

void symbol_draw(struct sheet *sheet, enum symbol symbol, struct box box,
                 const struct colour *colour) {
  struct canvas *canvas = &sheet->canvas;
  double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
  /* Bars overlap by a pixel, or seams would show between them. */
  struct box bar = {box.left, box.top, box.right + 1, box.bottom};
  sheet->is_used[symbol] = 1;
  switch (symbol) {
  case SYMBOL_PUSH:
    canvas_dot(canvas, x, y, 2.5, colour->strong);
    break;
  case SYMBOL_NUMBERED_PUSH:
  case SYMBOL_LATE_PUSH:
    canvas_dot(canvas, x, y, 9.5, colour->strong);
    canvas_dot(canvas, x, y, 8, "#ffffff");
    break;
  case SYMBOL_CAUSE:
    canvas_line(canvas, LAYER_ARROWS, box.left, box.top, box.right, box.bottom, "#555555");
    break;
  case SYMBOL_QUEUED:
    canvas_line(canvas, LAYER_THICK, box.left, box.top, box.right, box.bottom, colour->strong);
    break;
  case SYMBOL_CUT:
    canvas_line(canvas, LAYER_THICK, box.left, box.top, box.right, box.bottom, INK_ALARM);
    break;
  case SYMBOL_WAIT:
    canvas_line(canvas, LAYER_DOTTED, box.left, box.top, box.right, box.bottom, INK);
    break;
  case SYMBOL_RUN:
    canvas_framed_box(canvas, box, colour->strong, colour->pale);
    break;
  case SYMBOL_CALL:
    canvas_framed_box(canvas, box, colour->strong, "#ffffff");
    break;
  case SYMBOL_SHARE:
    canvas_box(canvas, bar, colour->strong);
    break;
  case SYMBOL_HELD:
    canvas_box(canvas, bar, INK);
    break;
  case SYMBOL_SLEEP:
    canvas_box(canvas, bar, "#3d4466");
    break;
  case SYMBOL_SUSPENDED:
    canvas_box(canvas, bar, "#d9cfee");
    break;
  case SYMBOL_DEPTH:
    canvas_box(canvas, bar, "#8d99a6");
    break;
  case SYMBOL_DEPTH_RANGE:
    canvas_box(canvas, bar, "#c9d1d9");
    break;
  default:
    canvas_words(canvas, x, y,
                 (struct type){FACE_BOLD, 14, symbol == SYMBOL_FAIL ? INK_ALARM : INK, "center"},
                 symbols[symbol].sign);
  }
}

double legend_draw(struct sheet *sheet, struct box area) {
  const struct type type = {FACE_PLAIN, 12, INK, "left"};
  double x = area.left, y = area.top + LEGEND_LINE / 2.0;
  for (enum symbol symbol = 0; symbol < SYMBOLS; symbol++) {
    if (!sheet->is_used[symbol])
      continue;
    double width = SAMPLE_WIDTH + 6 + words_width(type, symbols[symbol].meaning);
    double half = symbols[symbol].height / 2.0;
    if (x + width > area.right) {
      x = area.left;
      y += LEGEND_LINE;
    }
    symbol_draw(sheet, symbol, (struct box){x, y - half, x + SAMPLE_WIDTH, y + half},
                stream_colour(STRM_NO_STREAM));
    if (symbol == SYMBOL_NUMBERED_PUSH || symbol == SYMBOL_LATE_PUSH)
      canvas_words(&sheet->canvas, x + SAMPLE_WIDTH / 2.0, y,
                   (struct type){FACE_BOLD, 10, INK, "center"},
                   symbol == SYMBOL_LATE_PUSH ? "’n" : "n");
    canvas_words(&sheet->canvas, x + SAMPLE_WIDTH + 6, y, type, symbols[symbol].meaning);
    x += width + 10;
  }
  return y + LEGEND_LINE / 2.0;
}
