/* Reading and making strings, for the text functions and for `+`. */
#ifndef STRM_LANG_STRINGS_H
#define STRM_LANG_STRINGS_H

#include <endian.h>
#include <unistr.h>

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

/* How many bytes the first character of a text takes. An invalid byte is a character. */
ALWAYS_INLINE size_t character_size(const char *bytes, size_t length) {
  ucs4_t code;
  if ((uint8_t)bytes[0] < 0x80)
    return 1;
  if ((uint8_t)(bytes[0] - 0xc2) <= 0xdf - 0xc2 && length > 1 && (bytes[1] & 0xc0) == 0x80)
    return 2;
  int size = u8_mbtoucr(&code, (const uint8_t *)bytes, length);
  return size > 0 ? size : 1;
}

/* Makes `*string`, which holds no value yet, a string with `length` bytes for the caller to fill.
 */
ALWAYS_INLINE char *begin_string(strm_value *string, size_t length) {
  string->protocol = &strm_string_protocol;
  if (length <= STRM_SHORT_STRING) {
    string->type = &strm_short_string_type;
    string->as.small.length = length;
    return string->as.small.bytes;
  }
  strm_box *box = strm_box_new(length, "string");
  string->type = &strm_slice_type;
  string->as.slice = (struct strm_slice){box->bytes, length, box};
  return box->bytes;
}

/* As strm_substring(), into memory that holds no value yet. Where the box allows, a short part is
 * copied as three whole words, which needs no loop. */
ALWAYS_INLINE void cut_string(strm_value *to, const strm_value *string, const char *start,
                              size_t length) {
  const strm_box *box = string->as.slice.box;
  if (LIKELY(length <= STRM_SHORT_STRING && string->type == &strm_slice_type &&
             box->bytes + box->size - start >= (ptrdiff_t)sizeof to->as)) {
    uint64_t last;
    memcpy(&to->as, start, 2 * sizeof last);
    memcpy(&last, start + 2 * sizeof last, sizeof last);
    last = htole64((le64toh(last) & UINT64_MAX >> 8) | (uint64_t)length << 56);
    memcpy(&to->as.words[2], &last, sizeof last);
    to->type = &strm_short_string_type;
    to->protocol = &strm_string_protocol;
  } else {
    *to = strm_substring(string, start - strm_string_bytes(string), length);
  }
}

/* Replaces `*to` with a + b. Adding to a long string again and again takes linear time in all. */
void put_joined(strm_value *to, const strm_value *a, const strm_value *b);

#endif
