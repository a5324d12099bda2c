/* Arithmetic, comparison and indexing, with all their errors. */
#include "lang/machine/operators.h"

#include <math.h>

#include "lang/text/strings.h"
#include "lang/values/throw.h"

#define SHOWN_BYTES 40

const char *operator_sign(enum opcode op) {
  static const char *const signs[] = {
      "+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "-", "!"};
  return signs[op - OP_ADD];
}

static int calculate_integers(enum opcode op, int64_t a, int64_t b, strm_value *to) {
  int64_t result = 0;
  if (op == OP_REMAINDER)
    result = b == -1 ? 0 : a % b;
  else if (op == OP_ADD        ? __builtin_add_overflow(a, b, &result)
           : op == OP_SUBTRACT ? __builtin_sub_overflow(a, b, &result)
                               : __builtin_mul_overflow(a, b, &result))
    return throw_error("integer overflow: %jd %s %jd", (intmax_t)a, operator_sign(op), (intmax_t)b);
  put_int(to, result);
  return 1;
}

/* fmod() is slow, and most floats that meet a % came from a division that left nothing over. */
static double real_remainder(const strm_value *a, const strm_value *b) {
  int64_t x, y;
  return is_whole(a, &x) && is_whole(b, &y) && y > 0 ? (double)(x % y)
                                                     : fmod(real_of(a), real_of(b));
}

static int throw_mixture(enum opcode op, const strm_value *a, const strm_value *b) {
  const char *advice = "";
  if (strm_is_string(a) || strm_is_string(b))
    advice = op == OP_ADD ? "; number() and string() convert" : "; number() converts";
  return throw_error("cannot use %s on %s and %s%s", operator_sign(op), kind_of(a), kind_of(b),
                     advice);
}

int calculate(enum opcode op, const strm_value *a, const strm_value *b, strm_value *to) {
  if (op == OP_ADD && strm_is_string(a) && strm_is_string(b)) {
    put_joined(to, a, b);
    return 1;
  }
  if (!is_number(a) || !is_number(b))
    return throw_mixture(op, a, b);
  double x = real_of(a), y = real_of(b);
  if (op >= OP_DIVIDE && y == 0)
    return throw_error("division by zero");
  if (is_int(a) && is_int(b) && op != OP_DIVIDE)
    return calculate_integers(op, a->as.integer, b->as.integer, to);
  put_real(to, op == OP_ADD        ? x + y
               : op == OP_SUBTRACT ? x - y
               : op == OP_MULTIPLY ? x * y
               : op == OP_DIVIDE   ? x / y + 0.0 /* so that 0 / -1 prints as 0 */
                                   : real_remainder(a, b));
  return 1;
}

int negate(const strm_value *a, strm_value *to) {
  if (is_int(a))
    return calculate_integers(OP_SUBTRACT, 0, a->as.integer, to);
  if (!is_number(a))
    return throw_needs("-", "a number", a);
  put_real(to, 0.0 - a->as.real);
  return 1;
}

int throw_unordered(const strm_value *const culprits[2]) {
  strm_buffer shown = {0};
  show_value(culprits[0], SHOWN_BYTES, &shown);
  strm_buffer_printf(&shown, " and ");
  show_value(culprits[1], SHOWN_BYTES, &shown);
  throw_error("cannot order %.*s", (int)shown.length, shown.bytes);
  strm_buffer_free(&shown);
  return 0;
}

int compare(enum opcode op, const strm_value *a, const strm_value *b) {
  const strm_value *culprits[2];
  int order;
  if (is_int(a) && is_int(b))
    order = (a->as.integer > b->as.integer) - (a->as.integer < b->as.integer);
  else if (op == OP_EQUAL || op == OP_UNEQUAL)
    order = !equal_values(a, b);
  else if ((order = order_values(a, b, culprits)) == STRM_UNORDERED)
    return throw_unordered(culprits) - 1;
  /* A bit each for "less", "equal" and "greater". */
  static const uint8_t holds_when[] = {2, 1 | 4, 1, 1 | 2, 4, 2 | 4};
  return holds_when[op - OP_EQUAL] >> (order + 1) & 1;
}

int find_index(const strm_value *index, size_t length, size_t *at) {
  int64_t whole;
  if (!is_whole(index, &whole))
    return throw_needs("an index", "a whole number", index);
  *at = whole < 0 ? length + whole : (size_t)whole;
  return *at < length || throw_error("index %jd is outside an array of %zu item%s", (intmax_t)whole,
                                     length, length == 1 ? "" : "s");
}

int find_item(const struct instruction *call, size_t *at) {
  const strm_value *callee = &call->a->value;
  if (!is_array(callee))
    return throw_error("cannot call %s; only blocks and arrays take arguments", kind_of(callee));
  if (call->count != 1)
    return throw_error("an array takes 1 index, not %u", call->count);
  return find_index(argument(call, 0), object_of(callee)->length, at);
}
