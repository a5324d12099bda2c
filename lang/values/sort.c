/* Sorts by the first eight bytes of each value, and strings that tie by their next eight. It
 * compares whole values only where that does not tell them apart. */
#include "lang/values/sort.h"

#include <endian.h>
#include <math.h>
#include <sys/param.h>

#define FEW 64 /* values are not worth a radix sort */
#define DEEPEST_OFFSET 64

struct sorting {
  struct ranked *spare; /* room for as many as there are to sort */
  int has_strings;      /* every prefix comes from a string */
  const strm_value **culprits;
  int has_failed;
};

/* Sets `*shape` to a number that is the same for values whose prefixes can be compared, or to 0.
 * It is odd for strings, whose prefix begins at `offset`. */
static uint64_t prefix_of(const strm_value *value, size_t offset, size_t *shape) {
  size_t depth = 0;
  uint64_t bits = 0;
  for (; is_array(value) && object_of(value)->length > 0; depth++)
    value = object_of(value)->items;
  *shape = 0;
  if (strm_is_string(value)) {
    size_t length = strm_string_length(value);
    if (length > offset)
      memcpy(&bits, strm_string_bytes(value) + offset, MIN(length - offset, sizeof bits));
    *shape = 2 * depth + 1;
    return be64toh(bits);
  }
  if (!is_number(value) || isnan(real_of(value)))
    return 0;
  /* Floats order as their bits do, once the negative ones are turned round. */
  double real = real_of(value) + 0.0;
  memcpy(&bits, &real, sizeof bits);
  *shape = 2 * depth + 2;
  return real < 0 ? ~bits : bits | (uint64_t)1 << 63;
}

static int compare_ranked(const void *first, const void *second, void *context) {
  const struct ranked *a = first, *b = second;
  struct sorting *sorting = context;
  if (a->prefix != b->prefix)
    return a->prefix < b->prefix ? -1 : 1;
  int order = sorting->has_failed ? 0 : order_values(a->value, b->value, sorting->culprits);
  sorting->has_failed |= order == STRM_UNORDERED;
  return order != 0 ? order : (a->value > b->value) - (a->value < b->value);
}

/* A radix sort: one stable pass for each byte that is not the same in all, from the lowest. */
static void sort_prefixes(struct ranked *ranks, size_t count, struct ranked *spare) {
  struct ranked *from = ranks, *to = spare;
  uint64_t differing = 0;
  for (size_t i = 0; i < count; i++)
    differing |= ranks[i].prefix ^ ranks[0].prefix;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((uint8_t)(differing >> shift) == 0)
      continue;
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
      starts[(uint8_t)(from[i].prefix >> shift) + 1]++;
    for (int byte = 1; byte < 256; byte++)
      starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
      to[starts[(uint8_t)(from[i].prefix >> shift)]++] = from[i];
    struct ranked *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != ranks)
    memcpy(ranks, from, count * sizeof *ranks);
}

static void sort_by_comparing(struct sorting *sorting, struct ranked *ranks, size_t count) {
  size_t in_order = 1; /* many ties are equal values */
  while (in_order < count && compare_ranked(&ranks[in_order - 1], &ranks[in_order], sorting) < 0)
    in_order++;
  if (in_order < count)
    qsort_r(ranks, count, sizeof *ranks, compare_ranked, sorting);
}

/* The values agree before byte `offset`, and their prefixes are from there. */
static void sort_from(struct sorting *sorting, struct ranked *ranks, size_t count, size_t offset) {
  if (count <= FEW) {
    sort_by_comparing(sorting, ranks, count);
    return;
  }
  sort_prefixes(ranks, count, sorting->spare);
  for (size_t start = 0, end, shape; start < count; start = end) {
    for (end = start + 1; end < count && ranks[end].prefix == ranks[start].prefix;)
      end++;
    /* A prefix that ends with a zero is most likely the end of its string. */
    if (end - start == 1 || !sorting->has_strings || (uint8_t)ranks[start].prefix == 0 ||
        offset == DEEPEST_OFFSET) {
      sort_by_comparing(sorting, ranks + start, end - start);
      continue;
    }
    for (size_t i = start; i < end; i++)
      ranks[i].prefix = prefix_of(ranks[i].value, offset + 8, &shape);
    sort_from(sorting, ranks + start, end - start, offset + 8);
  }
}

struct ranked *rank_values(strm_value *values, size_t count, const strm_value *culprits[2]) {
  struct ranked *ranks = strm_reallocate(NULL, count * sizeof *ranks);
  size_t common_shape, shape;
  prefix_of(values, 0, &common_shape);
  for (size_t i = 0; i < count; i++) {
    ranks[i] = (struct ranked){prefix_of(&values[i], 0, &shape), &values[i]};
    common_shape = shape == common_shape ? shape : 0;
  }
  for (size_t i = 0; common_shape == 0 && i < count; i++)
    ranks[i].prefix = 0;
  struct sorting sorting = {strm_reallocate(NULL, count * sizeof *ranks), common_shape % 2 == 1,
                            culprits, 0};
  sort_from(&sorting, ranks, count, 0);
  free(sorting.spare);
  if (!sorting.has_failed)
    return ranks;
  free(ranks);
  return NULL;
}
