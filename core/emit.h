/* What plain emits, value emits and the engines share. */
#ifndef STRM_EMIT_H
#define STRM_EMIT_H

#include "core/stream.h"

/* What a failed stream emits is dropped, so that no partial total gets out. */
static inline bool strm_can_send(const strm_stream *src, const strm_stream *dst) {
  return !(src->flags & STRM_FAILED) && strm_takes_items(dst);
}

/* Pushes the next turn of a callback loop, unless the stream has closed meanwhile. */
void strm_push_callback(strm_stream *strm, strm_func cb);

/* Sends `value` to one receiver, in the form that it takes, and gives the value up. */
void strm_send_value(strm_stream *src, strm_stream *dst, strm_value value);

/* The reference engine's entries in strm_send_ops: each item is sent by itself. */
void strm_send_each_value(strm_stream *src, strm_value *values, size_t count);
void strm_send_each_line(strm_stream *src, strm_value *text);

/* Traces the emit of `count` items. Call it only while TRACING. */
void strm_trace_emit(const strm_stream *src, const strm_value *first, size_t count);

#endif
