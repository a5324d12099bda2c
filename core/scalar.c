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

static const uint64_t powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                         1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

/* Writes the digits so that they end at `end`, two at a time. */
static void write_digits(uint64_t number, char *end) {
  for (; number >= 100; number /= 100) {
    unsigned pair = number % 100;
    *--end = (char)('0' + pair % 10);
    *--end = (char)('0' + pair / 10);
  }
  *--end = (char)('0' + (unsigned)number % 10);
  if (number >= 10)
    *--end = (char)('0' + (unsigned)number / 10);
}

static void print_integer(int64_t integer, strm_buffer *out) {
  uint64_t size = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
  size_t length = integer < 0 ? 2 : 1, digits = 1;
  for (; digits < 19 && size >= powers_of_ten[digits]; digits++)
    length++;
  char *first = strm_buffer_room(out, length);
  *first = '-';
  write_digits(size, first + length);
  out->length += length;
}

/* Returns size * 10^decimals, rounded to even. A double is a whole number over a power of two, so
 * 128 bits give the exact answer. */
static uint64_t scale_exactly(double size, int decimals) {
  int exponent;
  uint64_t whole = (uint64_t)(frexp(size, &exponent) * 0x1p53);
  int shift = 53 - exponent;
  unsigned __int128 product = (unsigned __int128)whole * powers_of_ten[decimals];
  unsigned __int128 half = (unsigned __int128)1 << (shift - 1);
  return (product + half - 1 + (product >> shift & 1)) >> shift;
}

/* As printf("%.14g"), which it leaves only very small and very large numbers to. */
static void print_real(double real, strm_buffer *out) {
  double size = fabs(real);
  if (!(size >= 0.001 && size < 1e13)) {
    strm_buffer_printf(out, "%.14g", real);
    return;
  }
  int decimals = 1;
  while (size * (double)powers_of_ten[decimals] < 1e13)
    decimals++;
  uint64_t scaled = scale_exactly(size, decimals), unit = powers_of_ten[decimals];
  strm_buffer_add(out, "-", real < 0);
  print_integer((int64_t)(scaled / unit), out);
  /* The 1 that keeps the fraction's leading zeros makes way for the point. */
  size_t point = out->length;
  print_integer((int64_t)(unit + scaled % unit), out);
  out->bytes[point] = '.';
  while (out->bytes[out->length - 1] == '0')
    out->length--;
  out->length -= out->length == point + 1;
}

static void print_number(const strm_value *value, strm_buffer *out) {
  if (value->type == &strm_int_type)
    print_integer(value->as.integer, out);
  else
    print_real(value->as.real, out);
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
