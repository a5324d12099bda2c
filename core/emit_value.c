/* Sending values along the connections, to value streams and to plain ones. */
#include "core/emit.h"

#include "core/parcel.h"
#include "core/task.h"

struct strm_send_ops strm_send_ops = {
    .deliver = strm_task_push_item, .values = strm_send_each_value, .lines = strm_send_each_line};

/* Returns the value's text as a C string from malloc(), or NULL if it holds a NUL.
 * Not inlined, so that a leak checker can excuse just these: they are the program's to free. */
__attribute__((noinline)) static char *plain_text_of(const strm_value *value) {
  strm_buffer text = {0};
  if (strm_is_string(value)) {
    text.capacity = strm_string_length(value) + 1;
    text.bytes = strm_reallocate(NULL, text.capacity);
  }
  strm_value_print(value, &text);
  *strm_buffer_room(&text, 1) = '\0';
  if (strlen(text.bytes) < text.length)
    strm_buffer_free(&text);
  return text.bytes;
}

static void send_to_plain(strm_stream *src, strm_stream *dst, const strm_value *value) {
  bool is_pointer = value->type == &strm_plain_type;
  void *item = is_pointer ? value->as.plain : plain_text_of(value);
  if (item != NULL || is_pointer)
    strm_send_ops.deliver(src, dst, item);
  else
    strm_fail(src, "an item holds a NUL byte, which would cut it short in a plain stream");
}

void strm_send_value(strm_stream *src, strm_stream *dst, strm_value value) {
  if (strm_can_send(src, dst) && (dst->traits & STRM_VALUES)) {
    strm_send_ops.deliver(src, dst, strm_parcel(value));
    return;
  }
  if (strm_can_send(src, dst))
    send_to_plain(src, dst, &value);
  strm_value_drop(&value);
}

void strm_trace_emit(const strm_stream *src, const strm_value *first, size_t count) {
  if (first->type == &strm_plain_type) {
    TRACE(EMIT, .stream = src->id, .count = count);
  } else if (strm_is_string(first)) {
    TRACE(EMIT, .stream = src->id, .count = count, .text = strm_string_bytes(first),
          .length = strm_string_length(first));
  } else {
    strm_buffer text = {0};
    strm_value_print(first, &text);
    TRACE(EMIT, .stream = src->id, .count = count, .text = text.bytes, .length = text.length);
    strm_buffer_free(&text);
  }
}

void strm_send_each_value(strm_stream *src, strm_value *values, size_t count) {
  for (strm_value *value = values; value < values + count; value++) {
    if (TRACING)
      strm_trace_emit(src, value, 1);
    FOR_EACH_RECEIVER (node, src) {
      /* The last receiver gets the value itself, so a straight chain never copies. */
      bool is_last = node->nextd == NULL;
      strm_send_value(src, node->receiver,
                      is_last ? strm_value_move(value) : strm_value_copy(value));
      if (is_last)
        break;
    }
    strm_value_drop(value);
  }
}

void strm_send_each_line(strm_stream *src, strm_value *text) {
  const char *bytes = strm_string_bytes(text);
  size_t length = strm_string_length(text);
  for (size_t start = 0; start < length;) {
    size_t end = (const char *)memchr(bytes + start, '\n', length - start) - bytes;
    strm_value line = strm_substring(text, start, end - start);
    strm_send_ops.values(src, &line, 1);
    start = end + 1;
  }
  strm_value_drop(text);
}

void strm_emit_value(strm_stream *strm, strm_value *value, strm_func cb) {
  if (value->type != NULL)
    strm_send_ops.values(strm, value, 1);
  if (cb != NULL) {
    strm_flush_gathered();
    strm_push_callback(strm, cb);
  }
}

void strm_emit_values(strm_stream *strm, strm_value *values, size_t count) {
  strm_send_ops.values(strm, values, count);
}

void strm_emit_lines(strm_stream *strm, strm_value *text) {
  strm_send_ops.lines(strm, text);
}

size_t strm_batch_size(const strm_stream *strm) {
  return strm_send_ops.batch_size != NULL ? strm_send_ops.batch_size(strm) : 1;
}
