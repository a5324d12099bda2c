/* Memory that is always there, and a run of bytes that grows as it is appended to. */
#ifndef STRM_BUFFER_H
#define STRM_BUFFER_H

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

/* As calloc() and realloc(), but if memory runs out they say so and exit with status 1. */
void *strm_allocate(size_t size) __attribute__((__malloc__, returns_nonnull));
void *strm_reallocate(void *memory, size_t size) __attribute__((returns_nonnull));

/* All zero bytes is an empty buffer. Its owner frees it with strm_buffer_free(). */
typedef struct strm_buffer {
  char *bytes;
  size_t length, capacity;
} strm_buffer;

void strm_buffer_grow(strm_buffer *buffer, size_t more);
void strm_buffer_free(strm_buffer *buffer);

/* These two leave a NUL after the last byte. */
void strm_buffer_printf(strm_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void strm_buffer_vprintf(strm_buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Returns the end of the buffer, with room for `more` bytes. Add what you use to `length`. */
static inline char *strm_buffer_room(strm_buffer *buffer, size_t more) {
  if (buffer->bytes == NULL || buffer->capacity - buffer->length < more)
    strm_buffer_grow(buffer, more);
  return buffer->bytes + buffer->length;
}

static inline void strm_buffer_add(strm_buffer *buffer, const char *bytes, size_t length) {
  memcpy(strm_buffer_room(buffer, length), bytes, length);
  buffer->length += length;
}

#endif
