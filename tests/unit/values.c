/* Values: where a payload lives, what a copy and a write cost, and values in streams. */
#include <math.h>

#include "strm_trace.h"
#include "tests/unit/rig.h"

typedef struct {
  double x, y;
} Point;
typedef struct {
  Point from, to;
} Line;

static const strm_type point_type = STRM_TRIVIAL_TYPE(Point);
static const strm_type line_type = STRM_TRIVIAL_TYPE(Line);
static const Line diagonal = {{0, 0}, {1, 1}};

/* Checks the counts since the last check. */
#define CHECK_COUNTS(boxes, shares, copies, frees)                                                 \
  do {                                                                                             \
    struct strm_box_counts expected = {boxes, shares, copies, frees, strm_box_counts.live_bytes};  \
    CU_ASSERT(memcmp(&strm_box_counts, &expected, sizeof expected) == 0);                          \
    strm_box_counts = (struct strm_box_counts){.live_bytes = expected.live_bytes};                 \
  } while (0)

#define TEXT(literal) strm_string(literal, sizeof(literal) - 1)

static void small_values_never_allocate(void) {
  strm_value values[] = {strm_int(INT64_MAX), strm_real(0.5), TEXT("twenty-three bytes long"),
                         strm_value_new(&point_type, NULL, &(Point){1, 2})};
  CU_ASSERT_EQUAL(sizeof values[0], 5 * sizeof(void *));
  strm_value copy = strm_value_copy(&values[3]);
  ((Point *)strm_value_write(&copy))->x = 9;
  CU_ASSERT(((const Point *)strm_value_read(&values[3]))->x == 1);
  for (int i = 0; i < 4; i++)
    strm_value_drop(&values[i]);
  CHECK_COUNTS(0, 0, 0, 0);
}

static void note_box_event(const struct strm_event *event) {
  static const char *const names[] = {"box", "share", "copy", "unbox"};
  NOTE("%s", names[event->kind - STRM_EV_BOX]);
}

static void a_pair_of_lines_is_boxed_shared_and_copied_on_write(void) {
  strm_trace_hook = note_box_event;
  strm_value pair[] = {strm_value_new(&line_type, NULL, &diagonal),
                       strm_value_new(&line_type, NULL, &diagonal)};
  CHECK_COUNTS(2, 0, 0, 0);
  strm_value copy[] = {strm_value_copy(&pair[0]), strm_value_copy(&pair[1])};
  CHECK_COUNTS(0, 2, 0, 0);
  ((Line *)strm_value_write(&copy[0]))->to.x = 5;
  CHECK_COUNTS(1, 0, 1, 0);
  ((Line *)strm_value_write(&copy[0]))->to.y = 6;
  CHECK_COUNTS(0, 0, 0, 0);
  CU_ASSERT(((const Line *)strm_value_read(&pair[0]))->to.x == 1);
  for (int i = 0; i < 2; i++) {
    strm_value_drop(&pair[i]);
    strm_value_drop(&copy[i]);
  }
  strm_trace_hook = NULL;
  CHECK_COUNTS(0, 0, 0, 3);
  CHECK_DIARY("box box share share copy box unbox unbox unbox ");
}

/* ---- Types with witnesses of their own ---- */

typedef struct {
  char bytes[24];
} Largest;
typedef struct {
  char bytes[25];
} TooLarge;
typedef struct {
  _Alignas(16) char byte;
} TooAligned;
typedef struct {
  _Alignas(128) char byte;
} VeryAligned;

static void size_and_alignment_decide_the_storage(void) {
  const strm_type types[] = {STRM_TRIVIAL_TYPE(Largest), STRM_TRIVIAL_TYPE(TooLarge),
                             STRM_TRIVIAL_TYPE(TooAligned), STRM_TRIVIAL_TYPE(VeryAligned)};
  for (int i = 0; i < 4; i++) {
    strm_value value = strm_value_new(&types[i], NULL, &(VeryAligned){'x'});
    const char *payload = strm_value_read(&value);
    CU_ASSERT(*payload == 'x' && (uintptr_t)payload % types[i].align == 0);
    strm_value_drop(&value);
    CHECK_COUNTS(i > 0, 0, 0, i > 0);
  }
}

static void copy_name(void *to, const void *from) {
  NOTE("copy");
  *(char **)to = strdup(*(char *const *)from);
}

static void destroy_name(void *payload) {
  NOTE("destroy");
  free(*(char **)payload);
}

static void witnesses_run_once_for_each_payload(void) {
  const strm_type types[] = {STRM_TYPE(char *, copy_name, destroy_name),
                             STRM_PINNED_TYPE(char *, copy_name, destroy_name)};
  for (int i = 0; i < 2; i++) {
    strm_value value = strm_value_new(&types[i], NULL, &(const char *){"name"});
    strm_value copy = strm_value_copy(&value), moved = strm_value_move(&copy);
    NOTE("write");
    **(char **)strm_value_write(&moved) = 'g';
    CU_ASSERT_STRING_EQUAL(*(char *const *)strm_value_read(&value), "name");
    strm_value_drop(&value);
    strm_value_drop(&copy);
    strm_value_drop(&moved);
  }
  CHECK_DIARY("copy copy write destroy destroy copy write copy destroy destroy ");
  CHECK_COUNTS(2, 1, 1, 2);
}

/* ---- The protocol ---- */

static void prints_each_kind(void) {
  strm_value values[] = {strm_nil(),
                         strm_bool(2),
                         strm_int(INT64_MIN),
                         strm_real(1.0 / 3),
                         strm_real(3),
                         TEXT("text"),
                         strm_value_new(&point_type, NULL, &diagonal.to)};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    strm_value_print(&values[i], &diary);
    NOTE("");
  }
  CHECK_DIARY("nil true -9223372036854775808 0.33333333333333 3 text <Point> ");
  CU_ASSERT_PTR_EQUAL(strm_value_as(&values[2], "number"), &strm_number_protocol);
  CU_ASSERT_PTR_NULL(strm_value_as(&values[0], "number"));
}

/* Equal values must also hash alike. */
static int order_of(strm_value a, strm_value b) {
  int order = strm_value_compare(&a, &b);
  CU_ASSERT_EQUAL(strm_value_compare(&b, &a), order == STRM_UNORDERED ? order : -order);
  CU_ASSERT(order != 0 || strm_value_hash(&a) == strm_value_hash(&b));
  return order;
}

static void compares_and_hashes(void) {
  CU_ASSERT_EQUAL(order_of(strm_int(3), strm_real(3)), 0);
  CU_ASSERT_EQUAL(order_of(strm_int(0), strm_real(-0.0)), 0);
  CU_ASSERT_EQUAL(order_of(strm_int(INT64_MAX), strm_real(0x1p63)), -1);
  CU_ASSERT_EQUAL(order_of(strm_int(INT64_MIN), strm_int(1)), -1);
  CU_ASSERT_EQUAL(order_of(strm_real(NAN), strm_int(1)), STRM_UNORDERED);
  CU_ASSERT_EQUAL(order_of(TEXT("a"), TEXT("a\0")), -1);
  CU_ASSERT_EQUAL(order_of(TEXT("z"), TEXT("\xC3\xA9")), -1);
  CU_ASSERT_EQUAL(order_of(TEXT("3"), strm_int(3)), STRM_UNORDERED);
  CU_ASSERT_EQUAL(order_of(strm_nil(), strm_nil()), 0);
  CU_ASSERT_EQUAL(order_of(strm_nil(), strm_bool(0)), STRM_UNORDERED);
}

static void a_long_substring_shares_until_it_is_written(void) {
  strm_value whole = TEXT("a string that is too long for the container");
  strm_value word = strm_substring(&whole, 2, 6), tail = strm_substring(&whole, 2, 30);
  CHECK_COUNTS(1, 1, 0, 0);
  CU_ASSERT_EQUAL(order_of(word, TEXT("string")), 0);
  *strm_string_write(&tail) = 'S';
  *strm_string_write(&whole) = 'A';
  CU_ASSERT_NSTRING_EQUAL(strm_string_bytes(&whole), "A string", 8);
  CU_ASSERT_NSTRING_EQUAL(strm_string_bytes(&tail), "String", 6);
  strm_value_drop(&whole);
  strm_value_drop(&tail);
  CHECK_COUNTS(1, 0, 1, 2);
}

/* ---- In streams ---- */

static void emit_value_in_data(strm_stream *strm, void *unused) {
  (void)unused;
  strm_value nil = strm_nil();
  strm_emit_value(strm, &nil, NULL);
  strm_emit_value(strm, strm->data, NULL);
}

static void stretch(strm_stream *strm, void *item) {
  (void)strm;
  NOTE("%g", ((Line *)strm_value_write(item))->to.x++);
}

static void one_branch_never_sees_anothers_change(void) {
  strm_value line = strm_value_new(&line_type, NULL, &diagonal);
  strm_stream *p = strm_value_stream(strm_task_prod, emit_value_in_data, NULL, &line);
  for (int i = 0; i < 3; i++)
    then(p, strm_value_stream(strm_task_cons, stretch, NULL, NULL));
  CHECK_LOOP(1, "");
  CHECK_DIARY("1 1 1 ");
  CHECK_COUNTS(3, 2, 2, 3);
}

static void note_and_free(strm_stream *strm, void *text) {
  (void)strm;
  NOTE("%s", (char *)text);
  free(text);
}

static void pass_value(strm_stream *strm, void *item) {
  strm_emit_value(strm, item, NULL);
}

static void plain_and_value_streams_can_be_connected(void) {
  strm_value number = strm_int(42);
  strm_stream *p = strm_value_stream(strm_task_prod, emit_value_in_data, NULL, &number);
  for (int i = 0; i < 2; i++)
    then(p, strm_alloc_stream(strm_task_cons, note_and_free, NULL, NULL));
  CHECK_LOOP(1, "");
  CHECK_DIARY("42 42 ");

  strm_stream *middle = strm_value_stream(strm_task_filt, pass_value, NULL, NULL);
  then(then(quiet(counter("p", 2)), middle), sink("a"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 a2 a. ");
}

static void emit_lines_for_ever(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 700; i++) {
    strm_value line = strm_value_new(&line_type, NULL, &diagonal);
    strm_emit_value(strm, &line, i == 0 ? emit_lines_for_ever : NULL);
  }
}

static void close_self(strm_stream *strm, void *unused) {
  (void)unused;
  strm_close(strm);
}

static void items_that_never_arrive_are_freed(void) {
  strm_stream *p = strm_value_stream(strm_task_prod, emit_lines_for_ever, NULL, NULL);
  then(p, strm_value_stream(strm_task_cons, close_self, NULL, NULL));
  strm_stream *paused = then(p, strm_value_stream(strm_task_cons, stretch, NULL, NULL));
  strm_pause(paused, NULL);
  strm_timer_start(paused, 1, close_self);
  CHECK_LOOP(1, "");
  CU_ASSERT(strm_box_counts.boxed >= 700 && strm_box_counts.freed == strm_box_counts.boxed);
  CU_ASSERT_EQUAL(strm_box_counts.live_bytes, 0);
}

int main(void) {
  return RUN_SUITE("values", TEST(small_values_never_allocate),
                   TEST(a_pair_of_lines_is_boxed_shared_and_copied_on_write),
                   TEST(size_and_alignment_decide_the_storage),
                   TEST(witnesses_run_once_for_each_payload), TEST(prints_each_kind),
                   TEST(compares_and_hashes), TEST(a_long_substring_shares_until_it_is_written),
                   TEST(one_branch_never_sees_anothers_change),
                   TEST(plain_and_value_streams_can_be_connected),
                   TEST(items_that_never_arrive_are_freed));
}
