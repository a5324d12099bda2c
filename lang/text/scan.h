/* The loops over bytes that the text functions are made of, in a portable and a vector version. */
#ifndef STRM_LANG_SCAN_H
#define STRM_LANG_SCAN_H

#include <stddef.h>
#include <stdint.h>
#include <unistr.h>

struct scan_ops {
  /* Returns how many bytes there are before the first that is not ASCII. */
  size_t (*ascii_length)(const char *bytes, size_t length);

  /* Copies those same bytes, and changes the case of the 26 letters from `first`, which is 'a' or
   * 'A'. It may do the same to later bytes of the text. `to` may be `bytes` itself. */
  size_t (*change_case)(char *to, const char *bytes, size_t length, char first);

  /* Counts characters, as character_size() tells them apart. */
  size_t (*characters)(const char *bytes, size_t length);

  size_t (*count)(const char *bytes, size_t length, char byte);

  /* As memmem(). */
  const char *(*find)(const char *bytes, size_t length, const char *part, size_t part_length);

  /* Bit i is set if byte i is a blank, or is `byte`. They look at 64 bytes at most, and leave the
   * bits from `length` on clear. */
  uint64_t (*blanks)(const char *bytes, size_t length);
  uint64_t (*matches)(const char *bytes, size_t length, char byte);
};

/* The best that this processor can run. */
extern struct scan_ops scan;

extern const struct scan_ops scan_portable;

/* Returns NULL if the processor has no AVX2. */
const struct scan_ops *scan_avx2(void);

/* How many bytes the first character of a text takes. An invalid byte is a character. */
static inline size_t character_size(const char *bytes, size_t length) {
  ucs4_t code;
  if ((uint8_t)bytes[0] < 0x80)
    return 1;
  if ((uint8_t)(bytes[0] - 0xc2) <= 0xdf - 0xc2 && length > 1 && (bytes[1] & 0xc0) == 0x80)
    return 2;
  if ((uint8_t)(bytes[0] - 0xe1) <= 0xec - 0xe1 && length > 2 && (bytes[1] & 0xc0) == 0x80 &&
      (bytes[2] & 0xc0) == 0x80)
    return 3;
  int size = u8_mbtoucr(&code, (const uint8_t *)bytes, length);
  return size > 0 ? size : 1;
}

static inline char flip_letter(char byte, char first) {
  return (char)(byte ^ ((unsigned)(byte - first) < 26 ? 'a' ^ 'A' : 0));
}

/* Space, tab, newline, vertical tab, form feed and return. */
static inline int is_blank(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

#endif
