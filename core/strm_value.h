/* Values: items that know how to copy, free, print and compare themselves.
 *
 * A strm_value is an existential container, as in Swift: a buffer of three words and two tables
 * of functions. It has one owner. Assignment moves it; strm_value_copy() makes a second one; the
 * owner ends it with strm_value_drop(). All zero bytes is nil. Values belong to the loop's thread.
 */
#ifndef STRM_VALUE_H
#define STRM_VALUE_H

#include <stddef.h>
#include <stdint.h>

#include "strm_buffer.h"

typedef struct strm_value strm_value;

/* ---- The two witness tables ---- */

enum strm_storage {
  STRM_BOXED,   /* on the heap, shared between copies until one of them is written */
  STRM_INLINE,  /* in the buffer */
  STRM_TRIVIAL, /* in the buffer, and with nothing to do on copy or destroy */
};

/* The value witness table: how to keep a payload. Fill it in with one of the macros below. */
typedef struct strm_type {
  const char *name;
  size_t size, align;
  enum strm_storage storage;
  void (*copy)(void *to, const void *from); /* `to` is raw memory; NULL means copy the bytes */
  void (*destroy)(void *payload);           /* NULL means there is nothing to free */
} strm_type;

#define STRM_STORAGE(T, if_small)                                                                  \
  (sizeof(T) <= 3 * sizeof(void *) && _Alignof(T) <= _Alignof(void *) ? (if_small) : STRM_BOXED)

/* For a T that is just its bytes. */
#define STRM_TRIVIAL_TYPE(T)                                                                       \
  { #T, sizeof(T), _Alignof(T), STRM_STORAGE(T, STRM_TRIVIAL), NULL, NULL }
/* For a T that owns something. */
#define STRM_TYPE(T, copy, destroy)                                                                \
  { #T, sizeof(T), _Alignof(T), STRM_STORAGE(T, STRM_INLINE), copy, destroy }
/* For a T that cannot be moved byte by byte, such as one that points into itself. */
#define STRM_PINNED_TYPE(T, copy, destroy)                                                         \
  { #T, sizeof(T), _Alignof(T), STRM_BOXED, copy, destroy }

/* What strm_value_compare() returns for two values that have no order. */
#define STRM_UNORDERED 2

/* The protocol witness table: what a value can do. Any function may be NULL. A protocol of your
 * own is a struct that begins with one of these and goes on with more functions. */
typedef struct strm_protocol {
  const char *name;
  void (*print)(const strm_value *value, strm_buffer *out);
  /* -1, 0, 1 or STRM_UNORDERED. Called only if both values have this same function. */
  int (*compare)(const strm_value *a, const strm_value *b);
  uint64_t (*hash)(const strm_value *value); /* equal values have equal hashes */
} strm_protocol;

/* ---- Boxes: counted blocks of the heap ---- */

typedef struct strm_box {
  uint32_t owners;
  uint32_t unused; /* bytes at the end that its maker has left for later; 0 in a new box */
  size_t size;
  _Alignas(16) char bytes[];
} strm_box;

/* Returns a box of `size` raw bytes with one owner. `what` names its contents in traces. */
strm_box *strm_box_new(size_t size, const char *what);
strm_box *strm_box_share(strm_box *box);
void strm_box_drop(strm_box *box); /* the last owner frees it */

extern struct strm_box_counts {
  uint64_t boxed, shared, copied, freed; /* `copied` counts copies on write, which box too */
  uint64_t live_bytes;
} strm_box_counts;

/* Whether new strings should still be slices of a larger box. One slice that a stage keeps holds on
 * to the whole box, so once 4 MiB are alive, each string had better have its own. */
static inline int strm_may_share_boxes(void) {
  return strm_box_counts.live_bytes < (uint64_t)4 * 1024 * 1024;
}

/* ---- The container ---- */

#define STRM_SHORT_STRING 23 /* the most bytes that a string keeps in the buffer */

struct strm_value {
  union {
    void *words[3];
    int64_t integer; /* also a boolean */
    double real;
    void *plain;
    struct {
      strm_box *box;
      void *payload;
    } boxed;
    struct {
      char bytes[STRM_SHORT_STRING];
      uint8_t length;
    } small;
    struct strm_slice {
      const char *bytes; /* somewhere in the box */
      size_t length;
      strm_box *box;
    } slice;
  } as;
  const strm_type *type; /* NULL for nil */
  const strm_protocol *protocol;
};

/* Returns a value that holds a copy of `*payload`, made by the type's own `copy`. */
strm_value strm_value_new(const strm_type *type, const strm_protocol *protocol,
                          const void *payload);

/* The payload, to read. The pointer lasts until the value is moved, written or dropped. */
const void *strm_value_read(const strm_value *value);

/* The payload, to change. A box that is shared is copied first, so no other value changes. */
void *strm_value_write(strm_value *value);

/* The value's table for the protocol of that name, or NULL if it has another protocol. */
const void *strm_value_as(const strm_value *value, const char *protocol_name);

/* The halves of copy and drop that need the witness table. */
void strm_value_copy_payload(strm_value *to, const strm_value *from);
void strm_value_drop_payload(strm_value *value);

static inline int strm_value_is_trivial(const strm_value *value) {
  return value->type == NULL || value->type->storage == STRM_TRIVIAL;
}

static inline strm_value strm_value_copy(const strm_value *value) {
  strm_value copy = *value;
  if (!strm_value_is_trivial(value))
    strm_value_copy_payload(&copy, value);
  return copy;
}

/* Takes the value out of `*value`, and leaves nil. */
static inline strm_value strm_value_move(strm_value *value) {
  strm_value moved = *value;
  value->type = NULL;
  return moved;
}

/* Frees what `*value` owns, and leaves nil. */
static inline void strm_value_drop(strm_value *value) {
  if (!strm_value_is_trivial(value))
    strm_value_drop_payload(value);
  value->type = NULL;
}

/* Appends the value's text to `out`; one that cannot print appears as <TYPE>. */
void strm_value_print(const strm_value *value, strm_buffer *out);
int strm_value_compare(const strm_value *a, const strm_value *b);
uint64_t strm_value_hash(const strm_value *value);

/* ---- The types that come with the library ---- */

extern const strm_type strm_bool_type, strm_int_type, strm_real_type, strm_short_string_type,
    strm_slice_type, strm_plain_type;
extern const strm_protocol strm_bool_protocol, strm_number_protocol, strm_string_protocol,
    strm_plain_protocol;

static inline strm_value strm_nil(void) {
  return (strm_value){.type = NULL};
}

static inline strm_value strm_bool(int truth) {
  return (strm_value){{.integer = truth != 0}, &strm_bool_type, &strm_bool_protocol};
}

static inline strm_value strm_int(int64_t integer) {
  return (strm_value){{.integer = integer}, &strm_int_type, &strm_number_protocol};
}

/* Prints as %.14g. Integers and reals compare and hash by value: 3 equals 3.0. */
static inline strm_value strm_real(double real) {
  return (strm_value){{.real = real}, &strm_real_type, &strm_number_protocol};
}

/* What a value stream receives from a plain stream: the pointer, which the value does not own.
 * Only printing follows it, as a C string. */
static inline strm_value strm_plain(void *item) {
  return (strm_value){{.plain = item}, &strm_plain_type, &strm_plain_protocol};
}

/* A string is counted bytes of any kind, with no NUL at the end. This one copies them. */
strm_value strm_string(const char *bytes, size_t length);

/* A string of bytes that lie in `box`. It shares the box, unless the bytes fit in the buffer. */
strm_value strm_string_in(strm_box *box, const char *bytes, size_t length);

/* Part of a string, with no allocation. */
strm_value strm_substring(const strm_value *string, size_t start, size_t length);

/* The string's bytes, to change in place. They are copied first if they are shared. */
char *strm_string_write(strm_value *string);

static inline int strm_is_string(const strm_value *value) {
  return value->type == &strm_slice_type || value->type == &strm_short_string_type;
}

/* A short string's bytes lie in `*string` itself, so the pointer lasts until that moves. */
static inline const char *strm_string_bytes(const strm_value *string) {
  return string->type == &strm_slice_type ? string->as.slice.bytes : string->as.small.bytes;
}

static inline size_t strm_string_length(const strm_value *string) {
  return string->type == &strm_slice_type ? string->as.slice.length : string->as.small.length;
}

#endif
