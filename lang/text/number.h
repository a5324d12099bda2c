/* Reads numbers, in programs and in data. */
#ifndef STRM_LANG_NUMBER_H
#define STRM_LANG_NUMBER_H

#include "strm_value.h"

enum reading {
  A_NUMBER,
  NOT_A_NUMBER,
  TOO_LARGE
};

/* The whole text must be a sign, digits, a fraction and an exponent; all but some digits may be
 * missing. If it is a number, it replaces `*to`: an integer if it is only digits, else a float. */
enum reading read_number(const char *bytes, size_t length, strm_value *to);

#endif
