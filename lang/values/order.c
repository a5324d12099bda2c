/* Equality, order and hashes that look inside arrays. */
#include "lang/values/values.h"

#define HASH_DEPTH 4

/* Two arrays that are equal before index `next`. */
struct pairing {
  const struct object *a, *b;
  size_t next;
};

static int has_order(const strm_value *value) {
  return is_number(value) || strm_is_string(value);
}

static int compare_singles(const strm_value *a, const strm_value *b) {
  if (a->type == NULL || b->type == NULL)
    return a->type == b->type ? 0 : STRM_UNORDERED;
  if (is_array(a) || is_array(b))
    return STRM_UNORDERED;
  int order = strm_value_compare(a, b);
  return order == 0 || has_order(a) ? order : STRM_UNORDERED;
}

/* Items that are equal are passed over, even if their kind has no order. */
static int compare_arrays(struct pairing inner, const strm_value *culprits[2]) {
  strm_buffer outer = {0}; /* a stack of the pairings round `inner` */
  int order = 0;
  while (order == 0) {
    if (inner.a == inner.b || inner.next == inner.a->length || inner.next == inner.b->length) {
      order = (inner.a->length > inner.b->length) - (inner.a->length < inner.b->length);
      if (outer.length == 0)
        break;
      outer.length -= sizeof inner;
      memcpy(&inner, outer.bytes + outer.length, sizeof inner);
      continue;
    }
    const strm_value *a = culprits[0] = &inner.a->items[inner.next];
    const strm_value *b = culprits[1] = &inner.b->items[inner.next++];
    if (is_array(a) && is_array(b)) {
      strm_buffer_add(&outer, (char *)&inner, sizeof inner);
      inner = (struct pairing){object_of(a), object_of(b), 0};
    } else {
      order = compare_singles(a, b);
    }
  }
  if (outer.bytes != NULL)
    strm_buffer_free(&outer);
  return order;
}

int order_values(const strm_value *a, const strm_value *b, const strm_value *culprits[2]) {
  if (is_array(a) && is_array(b))
    return compare_arrays((struct pairing){object_of(a), object_of(b), 0}, culprits);
  culprits[0] = a;
  culprits[1] = b;
  return has_order(a) ? compare_singles(a, b) : STRM_UNORDERED;
}

int equal_values(const strm_value *a, const strm_value *b) {
  const strm_value *culprits[2];
  if (strm_is_string(a) && strm_is_string(b))
    return strm_string_length(a) == strm_string_length(b) &&
           memcmp(strm_string_bytes(a), strm_string_bytes(b), strm_string_length(a)) == 0;
  if (is_array(a) && is_array(b))
    return object_of(a)->length == object_of(b)->length && order_values(a, b, culprits) == 0;
  return compare_singles(a, b) == 0;
}

/* What lies deeper than `depth` is left out, which only makes more hashes equal. */
static uint64_t hash_within(const strm_value *value, int depth) {
  if (!is_array(value))
    return value->type == NULL ? 0 : strm_value_hash(value);
  const struct object *array = object_of(value);
  uint64_t hash = array->length;
  for (size_t i = 0; depth > 0 && i < array->length; i++)
    hash = (hash ^ hash >> 29 ^ hash_within(&array->items[i], depth - 1)) * 0x9e3779b97f4a7c15;
  return hash;
}

uint64_t hash_array(const strm_value *array) {
  return hash_within(array, HASH_DEPTH);
}
