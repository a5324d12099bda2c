/* Safe text from any bytes, and short labels made of it. */
#include "viz/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#define ELLIPSIS "…"

/* Formatting characters can reorder the text around them. The two joiners cannot, and Persian
 * and emoji need them. */
int text_is_printable(uint32_t c) {
  return c == 0x200c || c == 0x200d ||
         !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Zl |
                                                  UC_CATEGORY_MASK_Zp);
}

/* Writes the safe form of the first character to `piece`, and returns how many bytes it stands
 * for. */
static size_t next_piece(char piece[5], const uint8_t *bytes, size_t length) {
  ucs4_t c;
  int size = u8_mbtoucr(&c, bytes, length);
  if (size > 0 && text_is_printable(c)) {
    memcpy(piece, bytes, (size_t)size);
    piece[size] = '\0';
    return (size_t)size;
  }
  const char *name = *bytes == '\n'   ? "\\n"
                     : *bytes == '\t' ? "\\t"
                     : *bytes == '\r' ? "\\r"
                                      : NULL;
  if (name != NULL)
    memcpy(piece, name, 3);
  else
    snprintf(piece, 5, "\\x%02x", *bytes);
  return 1;
}

char *text_safe(char *to, size_t size, const char *bytes, size_t length) {
  size_t used = 0, cut = 0; /* `cut` is the last place where an ellipsis would fit */
  for (size_t at = 0; at < length;) {
    if (bytes[at] >= ' ' && bytes[at] <= '~' && used + sizeof ELLIPSIS < size) {
      to[used++] = bytes[at++];
      cut = used;
      continue;
    }
    char piece[5];
    at += next_piece(piece, (const uint8_t *)bytes + at, length - at);
    if (used + strlen(piece) >= size) {
      memcpy(to + cut, ELLIPSIS, sizeof ELLIPSIS);
      return to;
    }
    used = (size_t)(stpcpy(to + used, piece) - to);
    if (used + sizeof ELLIPSIS <= size)
      cut = used;
  }
  to[used] = '\0';
  return to;
}

int text_width(const char *text) {
  return u8_strwidth((const uint8_t *)text, "UTF-8");
}

struct label text_label(const char *string) {
  struct label label;
  text_safe(label.text, sizeof label.text, string, strlen(string));
  return label;
}

struct label stream_label(const struct replay_stream *stream) {
  if (stream == NULL)
    return text_label("no stream");
  struct label label;
  const size_t number_size = sizeof " #4294967295";
  text_safe(label.text, sizeof label.text - number_size, stream->name, strlen(stream->name));
  if (stream->is_namesake)
    snprintf(strchr(label.text, '\0'), number_size, " #%" PRIu32, stream->id);
  return label;
}

char *text_quoted(char *to, size_t size, const char *bytes, size_t length, int is_cut) {
  to[0] = '"';
  text_safe(to + 1, size - 2 - strlen(ELLIPSIS), bytes, length);
  char *end = strchr(to, '\0');
  stpcpy(is_cut ? stpcpy(end, ELLIPSIS) : end, "\"");
  return to;
}

struct label item_label(const struct replay_item *item) {
  struct label label;
  label.text[0] = '\0';
  if (item->has_text)
    text_quoted(label.text, sizeof label.text, item->text, item->length, item->is_cut);
  return label;
}

struct label duration_label(uint64_t ns) {
  static const char *const units[] = {"ns", "µs", "ms", "s"};
  struct label label;
  double amount = (double)ns;
  int unit = 0;
  for (; unit < 3 && amount >= 999.5; unit++)
    amount /= 1000;
  int decimals = unit == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  snprintf(label.text, sizeof label.text, "%.*f %s", decimals, amount, units[unit]);
  return label;
}

struct label count_label(uint64_t count) {
  struct label label;
  char digits[24], *to = label.text;
  int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
  for (int i = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0)
      *to++ = ',';
    *to++ = digits[i];
  }
  *to = '\0';
  return label;
}
