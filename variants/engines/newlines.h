/* Finding many line ends at once. */
#ifndef STRM_NEWLINES_H
#define STRM_NEWLINES_H

#include <stddef.h>

/* `places` must have room for `wanted` and this many more. */
enum {
  STRM_NEWLINES_SLACK = 64
};

/* Stores where the first newlines of the text are, and returns how many it has stored: at least
 * `wanted`, unless the text has no more. It uses vector instructions if the processor has them. */
size_t strm_find_newlines(const char *text, size_t length, const char **places, size_t wanted);

/* The same on any processor. */
size_t strm_find_newlines_portably(const char *text, size_t length, const char **places,
                                   size_t wanted);

#endif
