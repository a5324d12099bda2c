/* Reading and making strings, for the text functions and for `+`. */
#ifndef STRM_LANG_STRINGS_H
#define STRM_LANG_STRINGS_H

#include <endian.h>

#include "lang/text/scan.h"
#include "lang/values/values.h"

struct text {
  const char *bytes;
  size_t length;
};

ALWAYS_INLINE struct text text_of(const strm_value *string) {
  return (struct text){strm_string_bytes(string), strm_string_length(string)};
}

ALWAYS_INLINE struct text trimmed(struct text text) {
  while (text.length > 0 && is_blank(text.bytes[text.length - 1]))
    text.length--;
  for (; text.length > 0 && is_blank(text.bytes[0]); text.bytes++)
    text.length--;
  return text;
}

/* ---- Making strings, in memory that holds no value yet ---- */

ALWAYS_INLINE strm_box *share_box(strm_box *box) {
  if (TRACING)
    return strm_box_share(box);
  box->owners++;
  return box;
}

/* Takes over one of the box's owners. `length` is more than STRM_SHORT_STRING. */
ALWAYS_INLINE void set_slice(strm_value *string, strm_box *box, const char *bytes, size_t length) {
  string->as.slice.bytes = bytes;
  string->as.slice.length = length;
  string->as.slice.box = box;
  string->type = &strm_slice_type;
  string->protocol = &strm_string_protocol;
}

char *begin_long_string(strm_value *string, size_t length);

/* Returns the string's `length` bytes, for the caller to fill. */
ALWAYS_INLINE char *begin_string(strm_value *string, size_t length) {
  if (length > STRM_SHORT_STRING)
    return begin_long_string(string, length);
  string->type = &strm_short_string_type;
  string->protocol = &strm_string_protocol;
  memset(&string->as, 0, sizeof string->as);
  string->as.small.length = length;
  return string->as.small.bytes;
}

ALWAYS_INLINE void copy_string(strm_value *string, const char *bytes, size_t length) {
  char *to = begin_string(string, length);
  if (length > 0)
    memcpy(to, bytes, length);
}

/* A slice that is kept holds on to its whole box. That wastes little if it is a large part. */
ALWAYS_INLINE int may_slice(const strm_box *box, size_t length) {
  return strm_may_share_boxes() || length >= box->size / 4;
}

/* Makes a part of `string`. Where the box allows, a short part is copied as three whole words,
 * which needs no loop. */
ALWAYS_INLINE void cut_string(strm_value *to, const strm_value *string, const char *start,
                              size_t length) {
  strm_box *box = string->as.slice.box;
  if (LIKELY(length <= STRM_SHORT_STRING && string->type == &strm_slice_type &&
             box->bytes + box->size - start >= (ptrdiff_t)sizeof to->as)) {
    uint64_t last;
    memcpy(&to->as, start, 2 * sizeof last);
    memcpy(&last, start + 2 * sizeof last, sizeof last);
    last = htole64((le64toh(last) & UINT64_MAX >> 8) | (uint64_t)length << 56);
    memcpy(&to->as.words[2], &last, sizeof last);
    to->type = &strm_short_string_type;
    to->protocol = &strm_string_protocol;
  } else if (length > STRM_SHORT_STRING && may_slice(box, length)) {
    set_slice(to, share_box(box), start, length);
  } else {
    copy_string(to, start, length);
  }
}

/* Replaces `*to` with a + b. Adding to a long string again and again takes linear time in all. */
void put_joined(strm_value *to, const strm_value *a, const strm_value *b);

#endif
