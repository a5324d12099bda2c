/* A short string as three words, so that it can be looked at with no loop over its bytes. */
#ifndef STRM_LANG_WORDS_H
#define STRM_LANG_WORDS_H

#include <endian.h>

#include "lang/values/values.h"

/* A short string's buffer, with zero in the bytes that it does not use. */
struct words {
  uint64_t word[3];
};

ALWAYS_INLINE uint64_t load_word(const void *bytes, size_t index) {
  uint64_t word;
  memcpy(&word, (const char *)bytes + 8 * index, 8);
  return word;
}

ALWAYS_INLINE struct words words_of(const strm_value *string) {
  static const uint64_t ones_then_zeros[6] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
  const char *mask = (const char *)ones_then_zeros + sizeof(struct words) - string->as.small.length;
  const uint64_t length_byte = htole64((uint64_t)0xff << 56);
  return (struct words){{load_word(&string->as, 0) & load_word(mask, 0),
                         load_word(&string->as, 1) & load_word(mask, 1),
                         load_word(&string->as, 2) & (load_word(mask, 2) | length_byte)}};
}

#endif
