/* Boxes, lines, dots and words at places given in pixels, with y going down, as a gnuplot script.
 * Whatever the order of the calls, boxes lie under lines, lines under dots, and dots under words.
 */
#ifndef STRM_CANVAS_H
#define STRM_CANVAS_H

#include <stdio.h>

enum layer {
  LAYER_BOXES,
  LAYER_LINES,
  LAYER_DOTTED,
  LAYER_THICK,
  LAYER_ARROWS,
  LAYER_DOTS,
  LAYER_WORDS,
  LAYERS,
};

struct canvas {
  FILE *files[LAYERS];
};

struct box {
  double left, top, right, bottom;
};

enum face {
  FACE_PLAIN,
  FACE_BOLD,
  FACE_CODE,
  FACE_CODE_BOLD,
};

struct type {
  enum face face;
  int size;
  const char *colour; /* "#rrggbb", as all colours here */
  const char *align;  /* "left", "center" or "right" */
};

/* Returns 0, or -1 after a message. Either way, canvas_free() must follow. */
int canvas_init(struct canvas *canvas);
void canvas_free(struct canvas *canvas);

void canvas_box(struct canvas *canvas, struct box box, const char *colour);
void canvas_framed_box(struct canvas *canvas, struct box box, const char *frame, const char *fill);

/* `layer` is one of LAYER_LINES to LAYER_ARROWS. */
void canvas_line(struct canvas *canvas, enum layer layer, double x0, double y0, double x1,
                 double y1, const char *colour);
void canvas_dot(struct canvas *canvas, double x, double y, double radius, const char *colour);

/* `y` is the middle of the line, and `text` is safe text. */
void canvas_words(struct canvas *canvas, double x, double y, struct type type, const char *text);

/* Exact for the code faces, and a little more than is usual for the others. */
double words_width(struct type type, const char *text);

/* Has gnuplot draw the canvas. Returns 0, or -1 after a message. */
int canvas_draw(struct canvas *canvas, int width, int height, const char *format, FILE *result);

#endif
