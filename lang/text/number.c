/* From text to number. */
#include "lang/text/number.h"

#include <errno.h>
#include <math.h>

#include "lang/builtins.h"
#include "lang/text/strings.h"

#define SAFE_DIGITS 18  /* so many cannot overflow an integer */
#define EXACT_DIGITS 15 /* so many are exact in a double, so that one division rounds rightly */

/* Adds digits to the end of `*value`, which may wrap round, and returns how many it has read. */
ALWAYS_INLINE size_t read_digits(const char **at, const char *end, uint64_t *value) {
  const char *start = *at;
  for (unsigned digit; *at < end && (digit = **at - '0') < 10; ++*at)
    *value = 10 * *value + digit;
  return *at - start;
}

/* For a text that is known to be a number. */
static enum reading ask_libc(const char *bytes, size_t length, int is_integer, strm_value *to) {
  char *text = memcpy(strm_allocate(length + 1), bytes, length);
  errno = 0;
  strm_value number =
      is_integer ? strm_int(strtoll(text, NULL, 10)) : strm_real(strtod(text, NULL));
  int is_too_large = is_integer ? errno == ERANGE : isinf(number.as.real);
  free(text);
  if (is_too_large)
    return TOO_LARGE;
  put(to, number);
  return A_NUMBER;
}

static int is_exponent(const char *at, const char *end) {
  uint64_t ignored = 0;
  if (*at != 'e' && *at != 'E')
    return 0;
  at += at + 1 < end && (at[1] == '+' || at[1] == '-') ? 2 : 1;
  return read_digits(&at, end, &ignored) > 0 && at == end;
}

ALWAYS_INLINE enum reading read_text(const char *bytes, size_t length, strm_value *to) {
  static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (length == 0)
    return NOT_A_NUMBER;
  const char *at = bytes + (*bytes == '-' || *bytes == '+'), *end = bytes + length;
  int64_t sign = *bytes == '-' ? -1 : 1;
  uint64_t value = 0;
  size_t digits = read_digits(&at, end, &value), decimals = 0;
  if (at == end && digits > 0) {
    if (digits > SAFE_DIGITS)
      return ask_libc(bytes, length, 1, to);
    put_int(to, sign * (int64_t)value);
    return A_NUMBER;
  }
  if (at < end && *at == '.') {
    at++;
    digits += decimals = read_digits(&at, end, &value);
  }
  if (digits == 0 || (at < end && !is_exponent(at, end)))
    return NOT_A_NUMBER;
  if (at < end || digits > EXACT_DIGITS)
    return ask_libc(bytes, length, 0, to);
  put_real(to, (double)(sign * (int64_t)value) / powers[decimals]);
  return A_NUMBER;
}

enum reading read_number(const char *bytes, size_t length, strm_value *to) {
  return read_text(bytes, length, to);
}

static int number(const struct instruction *pc) {
  if (is_number(A)) {
    put(TO, *A);
    return 1;
  }
  if (!need_string(pc, A))
    return 0;
  struct text text = trimmed(text_of(A));
  enum reading reading = read_text(text.bytes, text.length, TO);
  return reading == A_NUMBER || throw_needs("number",
                                            reading == TOO_LARGE ? "a number that fits in 64 bits"
                                                                 : "the text of a number",
                                            A);
}

const struct builtin number_builtins[] = {
    {"number", 1, 1, number, .flags = GIVES_SCALAR},
    {0},
};
