/* Sorts values, as order_values() orders them. */
#ifndef STRM_LANG_SORT_H
#define STRM_LANG_SORT_H

#include "lang/values/values.h"

struct ranked {
  uint64_t prefix; /* a smaller prefix means a smaller value, so most steps look no further */
  strm_value *value;
};

/* Returns the `count` values, at least 1, from least to greatest, in memory for the caller to free.
 * Equal ones keep their order. Returns NULL, and sets `culprits`, if two have no order. */
struct ranked *rank_values(strm_value *values, size_t count, const strm_value *culprits[2]);

#endif
