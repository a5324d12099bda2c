/* The values that fit in one word: booleans, integers, reals and plain pointers. */
#include "strm_value.h"

#include <math.h>

#define WORD_TYPE(name)                                                                            \
  { name, sizeof(int64_t), _Alignof(int64_t), STRM_TRIVIAL, NULL, NULL }
const strm_type strm_bool_type = WORD_TYPE("boolean");
const strm_type strm_int_type = WORD_TYPE("integer");
const strm_type strm_real_type = WORD_TYPE("float");
const strm_type strm_plain_type = WORD_TYPE("pointer");

/* Spreads a word's bits, so that any part of the result can index a table. */
static uint64_t mix(uint64_t word) {
  word = (word ^ (word >> 32)) * 0x9e3779b97f4a7c15U;
  return word ^ (word >> 32);
}

static uint64_t hash_word(const strm_value *value) {
  return mix(value->as.integer);
}

/* ---- Numbers ---- */

static void print_integer(int64_t integer, strm_buffer *out) {
  char digits[20], *end = digits + sizeof digits, *first = end;
  uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
  do {
    *--first = (char)('0' + rest % 10);
  } while ((rest /= 10) > 0);
  if (integer < 0)
    *--first = '-';
  strm_buffer_add(out, first, end - first);
}

static void print_number(const strm_value *value, strm_buffer *out) {
  if (value->type == &strm_int_type)
    print_integer(value->as.integer, out);
  else
    strm_buffer_printf(out, "%.14g", value->as.real);
}

/* A long double holds every integer and every real exactly. */
static long double widen(const strm_value *number) {
  return number->type == &strm_int_type ? (long double)number->as.integer : number->as.real;
}

static int compare_numbers(const strm_value *a, const strm_value *b) {
  if (a->type == &strm_int_type && b->type == &strm_int_type)
    return (a->as.integer > b->as.integer) - (a->as.integer < b->as.integer);
  long double x = widen(a), y = widen(b);
  return isunordered(x, y) ? STRM_UNORDERED : (x > y) - (x < y);
}

static uint64_t hash_number(const strm_value *value) {
  double real = value->as.real;
  if (value->type == &strm_real_type && real >= -0x1p63 && real < 0x1p63 && real == trunc(real))
    return mix((int64_t)real);
  return hash_word(value);
}

const strm_protocol strm_number_protocol = {"number", print_number, compare_numbers, hash_number};

/* ---- Booleans ---- */

static void print_bool(const strm_value *value, strm_buffer *out) {
  const char *word = value->as.integer ? "true" : "false";
  strm_buffer_add(out, word, strlen(word));
}

static int compare_bools(const strm_value *a, const strm_value *b) {
  return a->as.integer == b->as.integer ? 0 : STRM_UNORDERED;
}

const strm_protocol strm_bool_protocol = {"boolean", print_bool, compare_bools, hash_word};

/* ---- Plain pointers ---- */

static void print_plain(const strm_value *value, strm_buffer *out) {
  if (value->as.plain != NULL)
    strm_buffer_add(out, value->as.plain, strlen(value->as.plain));
}

static int compare_plain(const strm_value *a, const strm_value *b) {
  return a->as.plain == b->as.plain ? 0 : STRM_UNORDERED;
}

const strm_protocol strm_plain_protocol = {"pointer", print_plain, compare_plain, hash_word};
