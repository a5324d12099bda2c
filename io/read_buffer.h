/* The reader's buffer: bytes come in at `end`, and lines go out at `beg`.
 *
 *     buf        beg                end           buf + size
 *      | emitted  | not yet emitted  | free        |
 */
#ifndef STRM_READ_BUFFER_H
#define STRM_READ_BUFFER_H

#include "io/descriptor.h"

struct fd_read_buffer {
  int fd;
  char *beg, *end;
  char *buf;

  strm_box *box; /* holds buf, so that the faster engines can share it with the lines */
  char *scanned; /* there is no newline from beg up to here */
  struct strm_descriptor *descriptor;
  bool is_text; /* lines go out without their endings */
  bool is_past_first_line;
};

/* The parts of the reader that an engine may replace. */
extern struct strm_read_ops {
  size_t most_per_read; /* a buffer whose reads fill it grows up to this */
  strm_value (*string)(strm_box *box, const char *bytes, size_t length);
  /* May emit many lines at once, and return true; NULL for one line a task. */
  bool (*emit_many)(strm_stream *reader, struct fd_read_buffer *buffer);
} strm_read_ops;

struct fd_read_buffer *strm_read_buffer_new(int fd, bool is_text);
void strm_read_buffer_free(struct fd_read_buffer *buffer);

static inline size_t strm_read_buffer_room(const struct fd_read_buffer *buffer) {
  return buffer->buf + buffer->box->size - buffer->end;
}

/* Returns the place just after the first newline from `beg` on, or NULL if there is none. */
char *strm_find_line_end(struct fd_read_buffer *buffer);

/* Takes the bytes from `beg` up to `line_end` out, as an item. */
strm_value strm_cut_line(struct fd_read_buffer *buffer, char *line_end);

/* Moves what is left to the front. If that leaves no room, the buffer grows; if the line would
 * pass its limit, `reader` fails and this returns false. */
bool strm_make_room(strm_stream *reader, struct fd_read_buffer *buffer);

/* Moves what is left into a new box of `size` bytes. */
void strm_read_buffer_move(struct fd_read_buffer *buffer, size_t size);

#endif
