/* Turns bytes of any kind, and numbers, into text that is fit to show. */
#ifndef STRM_TEXT_H
#define STRM_TEXT_H

#include "trace/replay.h"

/* Writes `bytes` to `to` as printable UTF-8 on one line, and returns `to`. Newline, tab and return
 * become \n, \t and \r; other controls, invisible formatting and invalid bytes become \xNN.
 * What does not fit in `size` bytes, 8 or more, is replaced by "…". Quotes, backslashes and `<`
 * stay as they are: each format escapes its own. TEXT_ROOM(length) is always enough. */
char *text_safe(char *to, size_t size, const char *bytes, size_t length);

/* The same in double quotes, with "…" before the last if `is_cut`. `size` is 16 or more. */
char *text_quoted(char *to, size_t size, const char *bytes, size_t length, int is_cut);

#define TEXT_ROOM(length) (4 * (length) + 16)

/* Returns 1 for a Unicode character that text_safe() leaves as it is. */
int text_is_printable(uint32_t c);

/* How many columns of a terminal safe text takes. */
int text_width(const char *text);

/* A short safe text, returned by value so that it can be an argument:
 * printf("%s", stream_label(stream).text). */
struct label {
  char text[TEXT_ROOM(TRACE_ITEM_BYTES) + 16];
};

struct label text_label(const char *string);

/* What every view calls a stream: its name, and " #ID" after it if an older stream has that name
 * too. NULL is "no stream". */
struct label stream_label(const struct replay_stream *stream);

/* An item in quotes, as "hello\n", with "…" where it was cut. Empty if it has no text. */
struct label item_label(const struct replay_item *item);

/* As "850 ns", "12.3 µs", "4.56 ms" or "1.20 s". */
struct label duration_label(uint64_t ns);

/* As "1,234,567". */
struct label count_label(uint64_t count);

#endif
