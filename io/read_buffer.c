/* Finds lines in the reader's buffer, and makes room for long ones. */
#include "io/read_buffer.h"

enum {
  FIRST_SIZE = 1024,
  MIB = 1024 * 1024,
  LONGEST_LINE = 256 * MIB,
  LONGEST_SOCKET_LINE = 1 * MIB,
};

static strm_value copy_out(strm_box *box, const char *bytes, size_t length) {
  (void)box;
  return strm_string(bytes, length);
}

struct strm_read_ops strm_read_ops = {.most_per_read = FIRST_SIZE, .string = copy_out};

struct fd_read_buffer *strm_read_buffer_new(int fd, bool is_text) {
  struct fd_read_buffer *buffer = strm_allocate(sizeof *buffer);
  buffer->fd = fd;
  buffer->is_text = is_text;
  buffer->box = strm_box_new(FIRST_SIZE, "read buffer");
  buffer->buf = buffer->beg = buffer->scanned = buffer->end = buffer->box->bytes;
  return buffer;
}

void strm_read_buffer_free(struct fd_read_buffer *buffer) {
  strm_box_drop(buffer->box);
  free(buffer);
}

/* Going on from `scanned` keeps the time for a long line linear, however many reads it takes. */
char *strm_find_line_end(struct fd_read_buffer *buffer) {
  char *newline = memchr(buffer->scanned, '\n', buffer->end - buffer->scanned);
  buffer->scanned = newline != NULL ? newline : buffer->end;
  return newline != NULL ? newline + 1 : NULL;
}

strm_value strm_cut_line(struct fd_read_buffer *buffer, char *line_end) {
  static const char byte_order_mark[3] = "\xEF\xBB\xBF";
  const char *first = buffer->beg, *last = line_end;
  if (buffer->is_text) {
    if (!buffer->is_past_first_line && last - first >= 3 && !memcmp(first, byte_order_mark, 3))
      first += 3;
    if (last > first && last[-1] == '\n')
      last -= last - first >= 2 && last[-2] == '\r' ? 2 : 1;
  }
  buffer->is_past_first_line = true;
  buffer->beg = buffer->scanned = line_end;
  if (first == line_end) /* a mark, and then the end of the input */
    return strm_nil();
  return strm_read_ops.string(buffer->box, first, last - first);
}

static void move_rest(struct fd_read_buffer *buffer, char *to) {
  if (to != buffer->beg)
    memmove(to, buffer->beg, buffer->end - buffer->beg);
  buffer->scanned = to + (buffer->scanned - buffer->beg);
  buffer->end = to + (buffer->end - buffer->beg);
  buffer->buf = buffer->beg = to;
}

void strm_read_buffer_move(struct fd_read_buffer *buffer, size_t size) {
  strm_box *box = strm_box_new(size, "read buffer");
  move_rest(buffer, box->bytes);
  strm_box_drop(buffer->box);
  buffer->box = box;
}

bool strm_make_room(strm_stream *reader, struct fd_read_buffer *buffer) {
  size_t limit = buffer->descriptor->is_socket ? LONGEST_SOCKET_LINE : LONGEST_LINE;
  size_t rest = buffer->end - buffer->beg, size = buffer->box->size;
  size_t usual = strm_read_ops.most_per_read;
  if (rest > limit) {
    strm_fail(reader, "a line is longer than %zu MiB", limit / MIB);
    return false;
  }

  if (rest == size || ((reader->flags & STRM_IO_BFULL) && size < usual))
    size = 2 * size < limit ? 2 * size : limit + 1;
  else if (size > usual && rest < usual / 2)
    size = usual;

  if (size != buffer->box->size || buffer->box->owners > 1)
    strm_read_buffer_move(buffer, size);
  else
    move_rest(buffer, buffer->buf);
  return true;
}
