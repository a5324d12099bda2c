/* Reads and writes whole batches. Text passes as one string, without a look at its line ends. */
#include "variants/engines/batch_io.h"

#include "io/writer.h"
#include "variants/engines/batch.h"

enum {
  USUAL_LINE = 32,           /* turns a number of lines into bytes */
  WORTH_A_WRITE = 16 * 1024, /* a text this long is written from where it lies */
};

/* ---- Reading ---- */

/* Turns each "\r\n" into "\n", and returns the new end. The text ends with a newline. */
static char *remove_carriage_returns(char *text, char *end) {
  char *to = memchr(text, '\r', end - text);
  if (to == NULL)
    return end;
  for (char *from = to; from < end;) {
    char *newline = memchr(from, '\n', end - from);
    size_t length = newline - from - (newline > from && newline[-1] == '\r');
    memmove(to, from, length);
    to += length;
    *to++ = '\n';
    from = newline + 1;
  }
  return to;
}

static void emit_as_text(strm_stream *reader, struct fd_read_buffer *buffer, size_t most) {
  char *first = buffer->beg, *limit = strm_find_line_end(buffer);
  size_t rest = buffer->end - limit;
  limit += rest < most * USUAL_LINE ? rest : most * USUAL_LINE;
  char *end = (char *)memrchr(first, '\n', limit - first) + 1;
  buffer->beg = buffer->scanned = end;
  strm_value text = strm_string_in(buffer->box, first, remove_carriage_returns(first, end) - first);
  /* With the box to itself, the text can be changed in place. */
  if (limit == buffer->end)
    strm_read_buffer_move(buffer, buffer->box->size);
  strm_emit_lines(reader, &text);
}

static void emit_as_values(strm_stream *reader, struct fd_read_buffer *buffer, size_t most) {
  strm_value lines[STRM_BATCH];
  size_t count = 0;
  for (char *end; count < most && count < STRM_BATCH && (end = strm_find_line_end(buffer));)
    lines[count++] = strm_cut_line(buffer, end);
  strm_emit_values(reader, lines, count);
}

void strm_emit_buffered_lines(strm_stream *reader, struct fd_read_buffer *buffer, size_t most) {
  /* The first lines go as values, which takes care of a byte-order mark. */
  if (buffer->is_text && buffer->is_past_first_line)
    emit_as_text(reader, buffer, most);
  else
    emit_as_values(reader, buffer, most);
}

/* ---- Writing ---- */

static void write_batch(strm_stream *strm, strm_value *values, size_t count) {
  const struct fd_writer *writer = strm->data;
  strm_buffer *output = &writer->descriptor->output;
  for (strm_value *value = values; value < values + count; value++) {
    if (strm_is_string(value))
      strm_buffer_add(output, strm_string_bytes(value), strm_string_length(value));
    else
      strm_value_print(value, output);
    if (writer->is_text)
      strm_buffer_add(output, "\n", 1);
    strm_value_drop(value);
  }
  strm_writer_added(strm);
}

static int write_lines(strm_stream *strm, strm_value *text) {
  const struct fd_writer *writer = strm->data;
  const char *bytes = strm_string_bytes(text);
  size_t length = strm_string_length(text), written = 0;
  if (!writer->is_text)
    return 0;
  if (length >= WORTH_A_WRITE) {
    strm_writer_flush(strm);
    if (!strm_is_open(strm))
      return 1;
    /* What is left after an error goes the usual way, which meets that error again. */
    ssize_t count = writer->is_waiting ? 0 : strm_write_some(strm, bytes, length);
    written = count > 0 ? count : 0;
  }
  if (written < length) {
    strm_buffer_add(&writer->descriptor->output, bytes + written, length - written);
    strm_writer_added(strm);
  }
  return 1;
}

const struct strm_stage strm_batch_writer = {.take_batch = write_batch, .take_lines = write_lines};
