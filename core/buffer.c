/* Allocation that cannot fail, and the growing run of bytes. */
#include "strm_buffer.h"

#include "queue/memory.h"

void *strm_allocate(size_t size) {
  return strm_or_exit(calloc(1, size > 0 ? size : 1));
}

void *strm_reallocate(void *memory, size_t size) {
  return strm_or_exit(realloc(memory, size > 0 ? size : 1));
}

void strm_buffer_grow(strm_buffer *buffer, size_t more) {
  size_t needed = buffer->length + more;
  size_t doubled = buffer->capacity < 32 ? 64 : buffer->capacity * 2;
  buffer->capacity = needed > doubled ? needed : doubled;
  buffer->bytes = strm_reallocate(buffer->bytes, buffer->capacity);
}

void strm_buffer_free(strm_buffer *buffer) {
  free(buffer->bytes);
  *buffer = (strm_buffer){0};
}

void strm_buffer_vprintf(strm_buffer *buffer, const char *format, va_list arguments) {
  /* Most texts fit the first guess; for the others, the first try tells the size. */
  for (size_t room = 32;;) {
    va_list copy;
    va_copy(copy, arguments);
    char *end = strm_buffer_room(buffer, room);
    room = buffer->capacity - buffer->length;
    int length = vsnprintf(end, room, format, copy);
    va_end(copy);
    if (length < 0) /* longer than an int can count */
      strm_or_exit(NULL);
    if ((size_t)length < room) {
      buffer->length += length;
      return;
    }
    room = (size_t)length + 1;
  }
}

void strm_buffer_printf(strm_buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_vprintf(buffer, format, arguments);
  va_end(arguments);
}
