/* What the examples share, so that each file holds only its way of waiting. */
#ifndef LINES_H
#define LINES_H

#include "strm_stage.h"

#define NOT_A_COUNT "a line that should hold a count does not"
#define TOO_FEW_LINES "the input ends before the count is reached"

/* Takes the text and the line, and returns the two as one string. */
static inline strm_value text_and_line(strm_buffer *text, strm_value *line) {
  strm_value_print(line, text);
  strm_value_drop(line);
  strm_value both = strm_string(text->bytes, text->length);
  strm_buffer_free(text);
  return both;
}

/* Takes both lines, and returns "first second"; or just the first, if the second is nil. */
static inline strm_value join(strm_value *first, strm_value *second) {
  if (second->type == NULL)
    return strm_value_move(first);
  strm_buffer text = {0};
  strm_value_print(first, &text);
  strm_value_drop(first);
  strm_buffer_add(&text, " ", 1);
  return text_and_line(&text, second);
}

/* Takes the line, and returns it as "2/3 line". */
static inline strm_value numbered(long number, long count, strm_value *line) {
  strm_buffer text = {0};
  strm_buffer_printf(&text, "%ld/%ld ", number, count);
  return text_and_line(&text, line);
}

/* Takes the line, and returns the count in it: 0 if it is blank, and negative if it is no count. */
static inline long count_in(strm_value *line) {
  strm_buffer text = {0};
  strm_value_print(line, &text);
  strm_value_drop(line);
  *strm_buffer_room(&text, 1) = '\0';
  char *end;
  long count = strtol(text.bytes, &end, 10);
  if (end + strspn(end, " \t") != text.bytes + text.length)
    count = -1;
  strm_buffer_free(&text);
  return count;
}

/* Runs stdin | stage | stdout, and returns an exit status. */
static inline int filter_lines(const char *name, strm_stream *stage) {
  strm_set_name(stage, name);
  strm_connect(strm_read_lines(0), stage);
  strm_connect(stage, strm_write_lines(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
