/* JSON strings and numbers, written without printf(), which would take most of the time. */
#include "viz/json.h"

#include "viz/text.h"

#include <unistr.h>

#define LONGEST_KEY 32

static int is_plain(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<';
}

/* Writes a character that may need an escape, and returns how many bytes it took. */
static size_t put_character(FILE *file, const uint8_t *bytes, size_t length) {
  ucs4_t c;
  int size = u8_mbtouc(&c, bytes, length);
  if (c == '"' || c == '\\' || c == '\n') {
    putc_unlocked('\\', file);
    putc_unlocked(c == '\n' ? 'n' : (int)c, file);
  } else if (c != '<' && c != 0xfffd && text_is_printable(c)) {
    fwrite_unlocked(bytes, 1, (size_t)size, file);
  } else {
    uint16_t units[2];
    int count = u16_uctomb(units, c, 2);
    for (int i = 0; i < count; i++)
      fprintf(file, "\\u%04x", units[i]);
  }
  return (size_t)size;
}

void json_put_string(FILE *file, const char *bytes, size_t length) {
  putc_unlocked('"', file);
  for (size_t at = 0; at < length;) {
    size_t start = at;
    while (at < length && is_plain(bytes[at]))
      at++;
    fwrite_unlocked(bytes + start, 1, at - start, file);
    if (at < length)
      at += put_character(file, (const uint8_t *)bytes + at, length - at);
  }
  putc_unlocked('"', file);
}

/* Writes `,"key":` so that it ends at `end`, and returns where it begins. */
static char *prepend_key(char *end, const char *key) {
  size_t length = strnlen(key, LONGEST_KEY);
  *--end = ':';
  *--end = '"';
  end = memcpy(end - length, key, length);
  *--end = '"';
  *--end = ',';
  return end;
}

void json_put_key(FILE *file, const char *key) {
  char text[LONGEST_KEY + 4], *end = text + sizeof text, *start = prepend_key(end, key);
  fwrite_unlocked(start, 1, (size_t)(end - start), file);
}

void json_put_number_member(FILE *file, const char *key, int64_t number) {
  char text[LONGEST_KEY + 4 + sizeof "-9223372036854775808"], *end = text + sizeof text;
  char *start = end;
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do
    *--start = (char)('0' + size % 10);
  while ((size /= 10) > 0);
  if (number < 0)
    *--start = '-';
  start = prepend_key(start, key);
  fwrite_unlocked(start, 1, (size_t)(end - start), file);
}

void json_put_string_member(FILE *file, const char *key, const char *string) {
  json_put_key(file, key);
  if (string != NULL)
    json_put_string(file, string, strlen(string));
  else
    fputs_unlocked("null", file);
}
