/* The error that is on its way to a `catch`, or to a report. */
#ifndef STRM_LANG_THROW_H
#define STRM_LANG_THROW_H

#include "strm_value.h"

/* Nil if there is none. Whoever catches or reports it takes it out. */
extern strm_value thrown;

/* Set in place of `thrown` to end the call quietly, past any `catch`. Whoever ran it resets this.
 */
extern int must_halt;

/* Throws a message, and returns 0: the result by which the functions of lang/ say "I threw". */
int throw_error(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Throws "WHO needs WANTED, not VALUE". */
int throw_needs(const char *who, const char *wanted, const strm_value *value) __attribute__((cold));

#endif
