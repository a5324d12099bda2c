/* Sorts by the first eight bytes of each value, and compares whole values only where those tie. */
#include "lang/values/sort.h"

#include <endian.h>
#include <math.h>

struct sorting {
  const strm_value **culprits;
  int has_failed;
};

/* Sets `*shape` to a number that is the same for values whose prefixes can be compared, or to 0. */
static uint64_t prefix_of(const strm_value *value, size_t *shape) {
  size_t depth = 0;
  uint64_t bits = 0;
  for (; is_array(value) && object_of(value)->length > 0; depth++)
    value = object_of(value)->items;
  *shape = 0;
  if (strm_is_string(value)) {
    size_t length = strm_string_length(value);
    memcpy(&bits, strm_string_bytes(value), length < sizeof bits ? length : sizeof bits);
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

struct ranked *rank_values(strm_value *values, size_t count, const strm_value *culprits[2]) {
  struct ranked *ranks = strm_reallocate(NULL, count * sizeof *ranks);
  struct sorting sorting = {culprits, 0};
  size_t common_shape, shape;
  prefix_of(values, &common_shape);
  for (size_t i = 0; i < count; i++) {
    ranks[i] = (struct ranked){prefix_of(&values[i], &shape), &values[i]};
    common_shape = shape == common_shape ? shape : 0;
  }
  for (size_t i = 0; common_shape == 0 && i < count; i++)
    ranks[i].prefix = 0;
  qsort_r(ranks, count, sizeof *ranks, compare_ranked, &sorting);
  if (!sorting.has_failed)
    return ranks;
  free(ranks);
  return NULL;
}
