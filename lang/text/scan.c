/* The portable loops, and the choice between them and the vector ones. */
#include "lang/text/scan.h"

#include <string.h>

static size_t ascii_length(const char *bytes, size_t length) {
  size_t at = 0;
  while (at < length && (unsigned char)bytes[at] < 0x80)
    at++;
  return at;
}

static size_t change_case(char *to, const char *bytes, size_t length, char first) {
  length = ascii_length(bytes, length);
  for (size_t at = 0; at < length; at++)
    to[at] = flip_letter(bytes[at], first);
  return length;
}

static size_t characters(const char *bytes, size_t length) {
  size_t total = 0;
  for (size_t at = 0; at < length; total++)
    at += character_size(bytes + at, length - at);
  return total;
}

static size_t count(const char *bytes, size_t length, char byte) {
  size_t total = 0;
  for (size_t at = 0; at < length; at++)
    total += bytes[at] == byte;
  return total;
}

static const char *find(const char *bytes, size_t length, const char *part, size_t part_length) {
  return memmem(bytes, length, part, part_length);
}

static uint64_t blanks(const char *bytes, size_t length) {
  uint64_t bits = 0;
  for (size_t at = 0; at < length && at < 64; at++)
    bits |= (uint64_t)is_blank(bytes[at]) << at;
  return bits;
}

static uint64_t matches(const char *bytes, size_t length, char byte) {
  uint64_t bits = 0;
  for (size_t at = 0; at < length && at < 64; at++)
    bits |= (uint64_t)(bytes[at] == byte) << at;
  return bits;
}

const struct scan_ops scan_portable = {ascii_length, change_case, characters, count,
                                       find,         blanks,      matches};

struct scan_ops scan;

__attribute__((constructor)) static void choose_scan(void) {
  scan = *(scan_avx2() ?: &scan_portable);
}
