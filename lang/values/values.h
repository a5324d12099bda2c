/* The values that the notation adds to the core's: arrays, blocks and streams. Also the quick
 * ways to move any value about, which the machine uses on every instruction. */
#ifndef STRM_LANG_VALUES_H
#define STRM_LANG_VALUES_H

#include "lang/values/object.h"
#include "strm.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)

struct function;

/* An array's first word is its object. A block's is the object that holds its bindings, or NULL if
 * it has none, and its second is its code. A stream's is the stream, with a claim on it. */
extern const strm_type array_type, block_type, stream_type;
extern const strm_protocol array_protocol, block_protocol, stream_protocol;

/* ---- Looking ---- */

ALWAYS_INLINE int is_int(const strm_value *value) {
  return value->type == &strm_int_type;
}

ALWAYS_INLINE int is_number(const strm_value *value) {
  return is_int(value) || value->type == &strm_real_type;
}

ALWAYS_INLINE int is_array(const strm_value *value) {
  return value->type == &array_type;
}

ALWAYS_INLINE int is_true(const strm_value *value) {
  return value->type == &strm_bool_type ? (int)value->as.integer : value->type != NULL;
}

ALWAYS_INLINE double real_of(const strm_value *number) {
  return is_int(number) ? (double)number->as.integer : number->as.real;
}

/* Returns 1, and sets `*whole`, if the value is an integer or a float that equals one. */
ALWAYS_INLINE int is_whole(const strm_value *value, int64_t *whole) {
  if (is_int(value)) {
    *whole = value->as.integer;
    return 1;
  }
  if (value->type != &strm_real_type || !(value->as.real > -0x1p63 && value->as.real < 0x1p63))
    return 0;
  *whole = (int64_t)value->as.real;
  return (double)*whole == value->as.real;
}

ALWAYS_INLINE struct object *object_of(const strm_value *array_or_block) {
  return array_or_block->as.words[0];
}

ALWAYS_INLINE struct function *function_of(const strm_value *block) {
  return block->as.words[1];
}

/* The object that any value has a share in, or NULL. */
ALWAYS_INLINE struct object *object_in(const strm_value *value) {
  return is_array(value) || value->type == &block_type ? object_of(value) : NULL;
}

/* "a string", "nil" and so on, for messages. */
const char *kind_of(const strm_value *value);

/* ---- Making. Each takes over the caller's share of the object, or claim on the stream. ---- */

ALWAYS_INLINE strm_value array_value(struct object *items) {
  return (strm_value){{.words = {items}}, &array_type, &array_protocol};
}

ALWAYS_INLINE strm_value block_value(struct function *code, struct object *bindings) {
  return (strm_value){{.words = {bindings, code}}, &block_type, &block_protocol};
}

ALWAYS_INLINE strm_value stream_value(strm_stream *strm) {
  return (strm_value){{.words = {strm}}, &stream_type, &stream_protocol};
}

/* ---- Moving. These skip the witness tables for the common types, unless a trace is on. ---- */

/* Copies the bytes alone. It goes word by word because values are mostly written that way, and a
 * wider load would have to wait for those stores to finish. */
ALWAYS_INLINE void copy_bits(strm_value *to, const strm_value *from) {
  to->as.words[0] = from->as.words[0];
  to->as.words[1] = from->as.words[1];
  to->as.words[2] = from->as.words[2];
  to->type = from->type;
  to->protocol = from->protocol;
}

ALWAYS_INLINE void copy_scalar(strm_value *to, const strm_value *from) {
  to->as.integer = from->as.integer;
  to->type = from->type;
  to->protocol = from->protocol;
}

/* As strm_value_copy(), into memory that holds no value yet. */
ALWAYS_INLINE void copy_to(strm_value *to, const strm_value *from) {
  copy_bits(to, from);
  if (strm_value_is_trivial(from))
    return;
  if (from->type == &strm_slice_type && !TRACING)
    from->as.slice.box->owners++;
  else if (is_array(from))
    object_of(from)->owners++;
  else
    strm_value_copy_payload(to, from);
}

/* As strm_value_drop(), but what it leaves behind is not nil, and must not be used. */
ALWAYS_INLINE void discard(strm_value *value) {
  if (strm_value_is_trivial(value))
    return;
  if (value->type == &strm_slice_type && value->as.slice.box->owners > 1 && !TRACING)
    value->as.slice.box->owners--;
  else if (is_array(value))
    object_drop(object_of(value));
  else
    strm_value_drop_payload(value);
}

ALWAYS_INLINE void clear(strm_value *value) {
  discard(value);
  value->type = NULL;
}

/* As discard(), if `is_due`. For lines and numbers it does not branch on that, which matters where
 * the processor cannot guess it. */
ALWAYS_INLINE void discard_if(strm_value *value, int is_due) {
  if (value->type == &strm_slice_type && value->as.slice.box->owners > 1 && !TRACING)
    value->as.slice.box->owners -= is_due;
  else if (!strm_value_is_trivial(value) && is_due)
    discard(value);
}

/* The put functions replace what `*to` holds. This one takes `*value`, and leaves its bytes. */
ALWAYS_INLINE void put_moved(strm_value *to, const strm_value *value) {
  discard(to);
  copy_bits(to, value);
}

ALWAYS_INLINE void put(strm_value *to, strm_value value) {
  put_moved(to, &value);
}

ALWAYS_INLINE void put_array(strm_value *to, struct object *items) {
  discard(to);
  to->as.words[0] = items;
  to->type = &array_type;
  to->protocol = &array_protocol;
}

ALWAYS_INLINE void put_copy(strm_value *to, const strm_value *from) {
  strm_value value;
  copy_to(&value, from);
  put_moved(to, &value);
}

ALWAYS_INLINE void put_type(strm_value *to, const strm_type *type, const strm_protocol *protocol) {
  if (LIKELY(to->type == type))
    return;
  if (!strm_value_is_trivial(to))
    strm_value_drop_payload(to);
  to->type = type;
  to->protocol = protocol;
}

ALWAYS_INLINE void put_int(strm_value *to, int64_t integer) {
  put_type(to, &strm_int_type, &strm_number_protocol);
  to->as.integer = integer;
}

ALWAYS_INLINE void put_real(strm_value *to, double real) {
  put_type(to, &strm_real_type, &strm_number_protocol);
  to->as.real = real;
}

ALWAYS_INLINE void put_bool(strm_value *to, int truth) {
  put_type(to, &strm_bool_type, &strm_bool_protocol);
  to->as.integer = truth;
}

/* For a value that is to be kept: its strings give up any box that is far larger than they are. */
void unpin(strm_value *value);

/* ---- Printing, comparing, hashing. None of them recurses without bound. ---- */

/* Appends the value as a program would write it, with quotes round strings. After about `most`
 * bytes it ends with "...". */
void show_value(const strm_value *value, size_t most, strm_buffer *out);

/* As strm_value_print(), and nil is "nil". */
void print_value(const strm_value *value, strm_buffer *out);

/* Appends `bytes` with all that could upset a terminal written as escapes. */
void show_text(const char *bytes, size_t length, strm_buffer *out);

/* As strm_value_compare(), but only numbers, strings and arrays have an order. If it returns
 * STRM_UNORDERED, it leaves the two parts that have none in `culprits`. */
int order_values(const strm_value *a, const strm_value *b, const strm_value *culprits[2]);
int equal_values(const strm_value *a, const strm_value *b);
uint64_t hash_array(const strm_value *array);

#endif
