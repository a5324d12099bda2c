/* Point and Line behind a Drawable protocol: when does a value go to the heap? */
#include "strm_stage.h"

#include <inttypes.h>

typedef struct {
  double x, y; /* 16 bytes, so it lives in the container */
} Point;

typedef struct {
  double x1, y1, x2, y2; /* 32 bytes, so it is boxed */
} Line;

/* The value witness tables: how to keep each payload. */
static const strm_type point_type = STRM_TRIVIAL_TYPE(Point);
static const strm_type line_type = STRM_TRIVIAL_TYPE(Line);

/* A protocol begins with the library's own table, and goes on with more functions. */
typedef struct {
  strm_protocol base;
  void (*draw)(const strm_value *shape);
} Drawable;

static void draw_point(const strm_value *shape) {
  const Point *point = strm_value_read(shape);
  printf("point at %g,%g\n", point->x, point->y);
}

static void draw_line(const strm_value *shape) {
  const Line *line = strm_value_read(shape);
  printf("line from %g,%g to %g,%g\n", line->x1, line->y1, line->x2, line->y2);
}

/* The protocol witness tables: how each type is Drawable. */
static const Drawable point_as_drawable = {{.name = "Drawable"}, draw_point};
static const Drawable line_as_drawable = {{.name = "Drawable"}, draw_line};

/* This knows nothing of points or lines. */
static void draw(const strm_value *shape) {
  const Drawable *drawable = strm_value_as(shape, "Drawable");
  if (drawable != NULL)
    drawable->draw(shape);
}

static void report(const char *step) {
  static uint64_t before;
  printf("%-22s allocations: %" PRIu64 "\n", step, strm_box_counts.boxed - before);
  before = strm_box_counts.boxed;
}

int main(void) {
  strm_value point = strm_value_new(&point_type, &point_as_drawable.base, &(Point){1, 2});
  report("a point");

  strm_value pair[2], copy[2];
  for (int i = 0; i < 2; i++)
    pair[i] = strm_value_new(&line_type, &line_as_drawable.base, &(Line){0, i, 3, 4});
  report("a pair of lines");

  for (int i = 0; i < 2; i++)
    copy[i] = strm_value_copy(&pair[i]);
  report("a copy of the pair");

  ((Line *)strm_value_write(&copy[0]))->x2 = 7;
  report("a write to the copy");
  ((Line *)strm_value_write(&copy[0]))->y2 = 8;
  report("a second write");

  draw(&point);
  draw(&pair[0]);
  draw(&copy[0]);

  strm_value_drop(&point);
  for (int i = 0; i < 2; i++) {
    strm_value_drop(&pair[i]);
    strm_value_drop(&copy[i]);
  }
  return EXIT_SUCCESS;
}
