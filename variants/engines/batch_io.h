/* The reader and the writer of the `fast` engine. */
#ifndef STRM_BATCH_IO_H
#define STRM_BATCH_IO_H

#include "io/read_buffer.h"

/* Emits about `most` of the buffer's lines; it has at least one. */
void strm_emit_buffered_lines(strm_stream *reader, struct fd_read_buffer *buffer, size_t most);

extern const struct strm_stage strm_batch_writer;

#endif
