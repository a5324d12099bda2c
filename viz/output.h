/* Where a result goes: standard output, or a file that is replaced only when all is written. */
#ifndef STRM_OUTPUT_H
#define STRM_OUTPUT_H

#include <stdio.h>

struct output {
  FILE *file;       /* write here; output_close() checks for errors */
  const char *name; /* for messages */
  char format[16];  /* as "svg"; the caller's to set */
  int has_colour;
  char *target, *draft; /* the file to replace, and the one beside it that is being written */
};

/* Opens `path`, or standard output if it is NULL or "-". It refuses any file that is among
 * `inputs`, a list that ends with NULL. Returns 0, or -1 after a message. One at a time. */
int output_open(struct output *out, const char *path, char *const *inputs);

/* With a `status` of 0, finishes the output and puts it in place. With any other, it leaves an
 * existing file as it was. Returns 0, or -1 if `status` was not 0 or after a message. */
int output_close(struct output *out, int status);

int output_is(const struct output *out, const char *format);

/* Returns 1 if both paths lead to one regular file. */
int is_same_file(const char *a, const char *b);

/* Returns 1 if `file` is a terminal that shows colour, and NO_COLOR is not set. */
int wants_colour(FILE *file);

/* Prints "strm: message" on one line of standard error, as safe text, and returns -1. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
