/* JSON strings and numbers, written without printf(), which would take most of the time. */
#include "viz/json.h"

#include "viz/text.h"

#include <unistr.h>

static void put(FILE *file, const char *string) {
  for (; *string != '\0'; string++)
    putc_unlocked(*string, file);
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
    char c = bytes[at];
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<') {
      putc_unlocked(c, file);
      at++;
    } else {
      at += put_character(file, (const uint8_t *)bytes + at, length - at);
    }
  }
  putc_unlocked('"', file);
}

void json_put_key(FILE *file, const char *key) {
  put(file, ",\"");
  put(file, key);
  put(file, "\":");
}

void json_put_number_member(FILE *file, const char *key, int64_t number) {
  char digits[24], *first = digits + sizeof digits - 1;
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  *first = '\0';
  do
    *--first = (char)('0' + size % 10);
  while ((size /= 10) > 0);
  if (number < 0)
    *--first = '-';
  json_put_key(file, key);
  put(file, first);
}

void json_put_string_member(FILE *file, const char *key, const char *string) {
  json_put_key(file, key);
  if (string != NULL)
    json_put_string(file, string, strlen(string));
  else
    put(file, "null");
}
