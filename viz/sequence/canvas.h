/* Boxes, text and arrows at given places, as DOT for `neato -n2`, which moves nothing.
 * Lengths are in points, and y grows downwards. What is drawn later lies on top. */
#ifndef STRM_CANVAS_H
#define STRM_CANVAS_H

#include <stdbool.h>

#include "viz/output.h"

struct canvas {
  FILE *script;
  unsigned nodes;
};

struct point {
  double x, y;
};

struct box {
  double left, top, right, bottom;
};

struct arrow_style {
  const char *colour;
  bool is_dashed, has_solid_head;
};

/* Returns 0, or -1 after a message. */
int canvas_begin(struct canvas *canvas);

/* Draws it all to `out`, in its format. Returns 0, or -1 after a message. */
int canvas_finish(struct canvas *canvas, struct output *out);

/* `outline` may be NULL. */
void canvas_box(struct canvas *canvas, struct box box, const char *fill, const char *outline);

/* One line of safe text, in a font of fixed width. `start` is the middle of its left edge. */
void canvas_text(struct canvas *canvas, struct point start, double size, const char *colour,
                 const char *text);
double canvas_text_width(double size, const char *text);

/* Straight lines through `count` points, of which the last two are level, and a head. */
void canvas_arrow(struct canvas *canvas, const struct point *points, int count,
                  struct arrow_style style);

#endif
