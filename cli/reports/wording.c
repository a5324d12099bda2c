/* Turns what a program wrote, and how it was called, into text that is safe to show and paste. */
#include "cli/reports/wording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "viz/text.h"

static void word_excerpt(strm_buffer *text, const struct excerpt *excerpt) {
  char safe[TEXT_ROOM(sizeof excerpt->bytes)];
  strm_buffer_printf(text, "\"%s%s%s\"", excerpt->is_late ? "…" : "",
                     text_safe(safe, sizeof safe, excerpt->bytes, excerpt->length),
                     excerpt->is_broken ? "…" : "");
}

void word_difference(strm_buffer *text, const struct difference *difference) {
  strm_buffer_printf(text, "line %" PRIu64 " is ", difference->line);
  if (difference->found.length == 0)
    strm_buffer_printf(text, "missing");
  else
    word_excerpt(text, &difference->found);
  if (difference->expected.length == 0) {
    strm_buffer_printf(text, ", where the output should end");
  } else {
    strm_buffer_printf(text, difference->found.length == 0 ? ", which was " : ", not ");
    word_excerpt(text, &difference->expected);
  }
}

void word_head(strm_buffer *text, const char *prefix, const struct head *head, int most) {
  const char *line = head->bytes, *end = head->bytes + head->length;
  for (; line < end && most > 0; most--) {
    const char *newline = memchr(line, '\n', end - line);
    size_t length = (newline != NULL ? newline : end) - line;
    char safe[160];
    strm_buffer_printf(text, "%s%s\n", prefix, text_safe(safe, sizeof safe, line, length));
    line += length + (newline != NULL);
  }
  if (line < end || head->length == sizeof head->bytes)
    strm_buffer_printf(text, "%s…\n", prefix);
}

static bool is_printable(const char *word) {
  size_t length = strlen(word);
  char *safe = strm_allocate(TEXT_ROOM(length));
  bool is_unchanged = strcmp(text_safe(safe, TEXT_ROOM(length), word, length), word) == 0;
  free(safe);
  return is_unchanged;
}

/* $'...' is the only way to write a control character without sending it to the terminal. */
static void word_with_escapes(strm_buffer *text, const char *word) {
  strm_buffer_printf(text, "$'");
  for (const unsigned char *c = (const unsigned char *)word; *c != '\0'; c++) {
    if (*c == '\n')
      strm_buffer_printf(text, "\\n");
    else if (*c < ' ' || *c > '~')
      strm_buffer_printf(text, "\\%03o", *c);
    else
      strm_buffer_printf(text, *c == '\'' || *c == '\\' ? "\\%c" : "%c", *c);
  }
  strm_buffer_printf(text, "'");
}

void word_for_shell(strm_buffer *text, const char *word) {
  static const char harmless[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
  if (*word != '\0' && word[strspn(word, harmless)] == '\0') {
    strm_buffer_printf(text, "%s", word);
  } else if (!is_printable(word)) {
    word_with_escapes(text, word);
  } else {
    strm_buffer_printf(text, "'");
    for (; *word != '\0'; word++)
      strm_buffer_printf(text, *word == '\'' ? "%c\\''" : "%c", *word);
    strm_buffer_printf(text, "'");
  }
}
