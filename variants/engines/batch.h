/* The `fast` engine's way of sending: many items in one call. */
#ifndef STRM_BATCH_H
#define STRM_BATCH_H

#include "strm_stage.h"

/* The most values that are handled together: 10 KiB, which stays in the first-level cache. */
enum {
  STRM_BATCH = 256
};

/* These hand items to every receiver of `src`, and take them, as strm_emit_values() and
 * strm_emit_lines() do. A receiver that cannot be called now gets them through the queue. */
void strm_batch_send_values(strm_stream *src, strm_value *values, size_t count);
void strm_batch_send_lines(strm_stream *src, strm_value *text);

#endif
