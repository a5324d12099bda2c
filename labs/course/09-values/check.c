/* Lab 09. The counters in strm_box_counts tell what has been allocated and freed. */
#include "labs/harness/lab.h"

typedef struct {
  double x, y;
} Point;

typedef struct {
  Point from, to;
} Line;

static int copies, destroys;

static void copy_point(void *to, const void *from) {
  copies++;
  *(Point *)to = *(const Point *)from;
}

static void copy_line(void *to, const void *from) {
  copies++;
  *(Line *)to = *(const Line *)from;
}

static void destroy(void *payload) {
  expect(((Point *)payload)->y == 2, "destroy gets the payload", "it got something else");
  destroys++;
}

static const strm_type point_type = STRM_TYPE(Point, copy_point, destroy);
static const strm_type line_type = STRM_TYPE(Line, copy_line, destroy);
static const strm_type pinned_type = STRM_PINNED_TYPE(Point, NULL, NULL);
static const strm_protocol shape = {.name = "Shape"};

static strm_value new_value(const strm_type *type) {
  strm_value value = strm_value_new(type, &shape, &(Line){{1, 2}, {3, 4}});
  expect(value.type == type && value.protocol == &shape, "the value has both witness tables",
         "one is missing. Set its `type` and its `protocol`.");
  return value;
}

static double x_of(const strm_value *value) {
  return ((const Point *)strm_value_read(value))->x;
}

#define EXPECT_COUNT(count, wanted, expected, advice)                                              \
  expect((int)(count) == (wanted), expected, "it was %d. %s", (int)(count), advice)

STEP(stores) {
  strm_value point = new_value(&point_type);
  EXPECT_COUNT(strm_box_counts.boxed, 0, "a Point makes 0 boxes", "It fits in the buffer.");
  expect(x_of(&point) == 1, "the Point lies in value.as", "it is not there");
  strm_value line = new_value(&line_type);
  EXPECT_COUNT(strm_box_counts.boxed, 1, "a Line makes 1 box", "Four doubles do not fit.");
  expect(x_of(&line) == 1, "the Line lies where give_box says", "it is not there");
  EXPECT_COUNT(copies, 2, "the type's own copy runs 2 times", "Use copy_payload, not memcpy.");
  new_value(&pinned_type);
  EXPECT_COUNT(strm_box_counts.boxed, 2, "a small type that cannot be moved makes a 2nd box",
               "Go by type->storage, not by the size.");
}

STEP(shares) {
  strm_value line = new_value(&line_type), other_line = strm_value_copy(&line);
  EXPECT_COUNT(strm_box_counts.boxed, 1, "a Line and its copy have 1 box", "A copy shares it.");
  EXPECT_COUNT(other_line.as.boxed.box->owners, 2, "that box has 2 owners",
               "Call strm_box_share, or the first drop will free it under the other.");
  strm_value point = new_value(&point_type);
  copies = 0;
  strm_value other_point = strm_value_copy(&point);
  EXPECT_COUNT(copies, 1, "copying an inline payload runs the type's copy 1 time",
               "It may own something, as a string owns its bytes.");
  expect(x_of(&other_point) == 1, "the copy equals the Point", "it does not");
}

STEP(drops) {
  strm_value point = new_value(&point_type), pinned = new_value(&pinned_type);
  strm_value line = new_value(&line_type), other = strm_value_copy(&line);
  strm_value_drop(&point);
  EXPECT_COUNT(destroys, 1, "dropping an inline payload runs destroy 1 time", "");
  destroys = 0;
  strm_value_drop(&line);
  EXPECT_COUNT(destroys, 0, "dropping one of two owners runs destroy 0 times",
               "The other still needs the payload: only the last owner destroys it.");
  strm_value_drop(&other);
  EXPECT_COUNT(destroys, 1, "dropping the last owner runs destroy 1 time", "");
  strm_value_drop(&pinned);
  EXPECT_COUNT(strm_box_counts.live_bytes, 0, "0 bytes are left in boxes",
               "Every owner calls strm_box_drop.");
}

STEP(copies_on_write) {
  strm_value point = new_value(&point_type), line = new_value(&line_type);
  expect(strm_value_write(&point) == &point.as, "an inline payload is written in place",
         "it is not");
  expect(strm_value_write(&line) == strm_value_read(&line), "write returns the payload",
         "it did not");
  EXPECT_COUNT(strm_box_counts.boxed, 1, "writing to an unshared Line leaves it at 1 box",
               "Copy only if the box has other owners.");
  strm_value other = strm_value_copy(&line);
  ((Point *)strm_value_write(&other))->x = 9;
  expect(x_of(&line) == 1, "writing to a copy leaves the original alone",
         "both changed. Give the value a box of its own first.");
  expect(x_of(&other) == 9, "the copy keeps its change", "write returned some other payload");
  EXPECT_COUNT(line.as.boxed.box->owners, 1, "the old box is left with 1 owner",
               "The value that moved out must drop it, or it leaks.");
  EXPECT_COUNT(strm_box_counts.copied, 1, "1 copy on write is noted", "Call note_copy_on_write.");
}

static void emit_line(strm_stream *strm, void *unused) {
  (void)unused;
  strm_value line = new_value(&line_type);
  strm_emit_value(strm, &line, NULL);
  strm_close(strm);
}

static void move_line(strm_stream *strm, void *line) {
  Point *from = strm_value_write(line);
  expect(from != NULL, "write returns the payload", "it returned NULL");
  note("%s:%g", strm->name, from->x += 10);
}

STEP(fans_out) {
  strm_stream *lines = strm_value_stream(strm_task_prod, emit_line, NULL, NULL);
  then(lines, named("left", strm_value_stream(strm_task_cons, move_line, NULL, NULL)));
  then(lines, named("right", strm_value_stream(strm_task_cons, move_line, NULL, NULL)));
  strm_loop();
  expect_text("the branches get", notes(), "left:11 right:11",
              "Neither may see the other's change.");
  EXPECT_COUNT(strm_box_counts.boxed, 2, "2 boxes are made", "The last owner writes in place.");
  EXPECT_COUNT(strm_box_counts.freed, 2, "2 boxes are freed", "");
}
