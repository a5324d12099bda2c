/* split, and what gives the length or one item of its result without making the rest. */
#include "lang/builtins.h"
#include "lang/machine/operators.h"
#include "lang/text/strings.h"

#define STEP 64

/* Compiles a function twice, and lets the loader choose by what the processor has. That choice
 * comes before a sanitizer has started. */
#if defined(__x86_64__) && !defined(SANITIZED)
#define WITH_POPCOUNT __attribute__((target_clones("popcnt", "default")))
#else
#define WITH_POPCOUNT
#endif

/* Walks the fields of a text. With no separator, or one of a single byte, it finds all the edges in
 * 64 bytes at once. A blank-separated field has two edges; any other, only its end. */
struct fields {
  struct text text, separator; /* the separator's bytes are NULL for blanks */
  size_t base;                 /* where the bytes that `edges` stands for begin */
  uint64_t edges;
  uint64_t was_word; /* 1 if the last of those bytes is not a blank */
  size_t start;      /* of the next field, with a separator */
};

ALWAYS_INLINE void find_edges(struct fields *f) {
  const char *bytes = f->text.bytes + f->base;
  size_t left = f->text.length - f->base;
  uint64_t past_end = left < STEP ? UINT64_MAX << left : 0;
  if (f->separator.bytes != NULL) {
    f->edges = scan.matches(bytes, left, f->separator.bytes[0]) | (past_end & -past_end);
    return;
  }
  uint64_t word = ~(scan.blanks(bytes, left) | past_end);
  f->edges = word ^ (word << 1 | f->was_word);
  f->was_word = word >> (STEP - 1);
}

/* Moves on to the next 64 bytes. Returns 0 at the end of the text. */
ALWAYS_INLINE int find_more_edges(struct fields *f) {
  if (f->text.length - f->base < STEP)
    return 0;
  f->base += STEP;
  find_edges(f);
  return 1;
}

ALWAYS_INLINE int next_edge(struct fields *f, size_t *edge) {
  while (f->edges == 0)
    if (!find_more_edges(f))
      return 0;
  *edge = f->base + __builtin_ctzll(f->edges);
  f->edges &= f->edges - 1;
  return 1;
}

ALWAYS_INLINE int has_edges(const struct fields *f) {
  return f->separator.bytes == NULL || f->separator.length == 1;
}

/* An empty separator gives the characters. */
static size_t search_for_end(struct text text, size_t start, struct text separator) {
  if (separator.length == 0)
    return start + character_size(text.bytes + start, text.length - start);
  const char *found =
      scan.find(text.bytes + start, text.length - start, separator.bytes, separator.length);
  return found != NULL ? (size_t)(found - text.bytes) : text.length;
}

ALWAYS_INLINE int next_field(struct fields *f, struct text *field) {
  size_t start = f->start, end = 0;
  if (!has_edges(f)) {
    if (start >= f->text.length + (f->separator.length > 0))
      return 0;
    end = search_for_end(f->text, start, f->separator);
  } else if ((f->separator.bytes == NULL && !next_edge(f, &start)) || !next_edge(f, &end)) {
    return 0;
  }
  f->start = end + f->separator.length;
  *field = (struct text){f->text.bytes + start, end - start};
  return 1;
}

ALWAYS_INLINE size_t count_fields(struct fields f) {
  size_t count = 0;
  struct text field;
  if (!has_edges(&f)) {
    while (next_field(&f, &field))
      count++;
    return count;
  }
  do
    count += __builtin_popcountll(f.edges);
  while (find_more_edges(&f));
  return f.separator.bytes == NULL ? count / 2 : count;
}

/* Starts on the first argument. The second is the separator, if there are that many. */
ALWAYS_INLINE int begin_fields(const struct instruction *pc, uint32_t arguments, struct fields *f) {
  if (!need_string(pc, A) || (arguments > 1 && !need_string(pc, B)))
    return 0;
  *f = (struct fields){.text = text_of(A)};
  if (arguments > 1)
    f->separator = text_of(B);
  if (has_edges(f))
    find_edges(f);
  return 1;
}

WITH_POPCOUNT static int split(const struct instruction *pc) {
  struct fields fields;
  struct text field;
  if (!begin_fields(pc, pc->count, &fields))
    return 0;
  struct object *array = object_new(count_fields(fields));
  for (strm_value *item = array->items; next_field(&fields, &field); item++)
    cut_string(item, A, field.bytes, field.length);
  put_array(TO, array);
  return 1;
}

WITH_POPCOUNT static int split_length(const struct instruction *pc) {
  struct fields fields;
  if (!begin_fields(pc, pc->count, &fields))
    return 0;
  put_int(TO, (int64_t)count_fields(fields));
  return 1;
}

/* Returns 0 if there are too few fields. */
ALWAYS_INLINE int find_field(struct fields fields, size_t index, struct text *field) {
  while (next_field(&fields, field))
    if (index-- == 0)
      return 1;
  return 0;
}

WITH_POPCOUNT static int split_item(const struct instruction *pc) {
  const strm_value *index = argument(pc, pc->count - 1);
  struct fields fields;
  struct text field = {"", 0};
  if (!begin_fields(pc, pc->count - 1, &fields))
    return 0;
  /* Only an index that counts from the end, or a wrong one, needs the number of fields. */
  if (!is_int(index) || index->as.integer < 0 || !find_field(fields, index->as.integer, &field)) {
    size_t at = 0;
    if (!find_index(index, count_fields(fields), &at))
      return 0;
    find_field(fields, at, &field);
  }
  strm_value item;
  cut_string(&item, A, field.bytes, field.length);
  put_moved(TO, &item);
  return 1;
}

static const struct builtin length_of_split = {"split", 1, 2, split_length, .flags = GIVES_SCALAR};
static const struct builtin item_of_split = {"split", 2, 3, .run = split_item};

const struct builtin split_builtins[] = {
    {"split", 1, 2, split, .length = &length_of_split, .item = &item_of_split},
    {0},
};
