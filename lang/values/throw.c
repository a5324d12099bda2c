/* Makes the messages of run-time errors. */
#include "lang/values/throw.h"

#include "lang/values/values.h"

#define SHOWN_BYTES 60

strm_value thrown;
int must_halt;

int throw_error(const char *format, ...) {
  strm_buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_vprintf(&message, format, arguments);
  va_end(arguments);
  put(&thrown, strm_string(message.bytes, message.length));
  strm_buffer_free(&message);
  return 0;
}

int throw_needs(const char *who, const char *wanted, const strm_value *value) {
  strm_buffer shown = {0};
  show_value(value, SHOWN_BYTES, &shown);
  throw_error("%s needs %s, not %.*s", who, wanted, (int)shown.length, shown.bytes);
  strm_buffer_free(&shown);
  return 0;
}
