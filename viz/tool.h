/* Runs a drawing program, such as dot or gnuplot, on a script. No shell is involved. */
#ifndef STRM_TOOL_H
#define STRM_TOOL_H

#include <stdio.h>

/* Returns a nameless file to write the script to, or NULL after a message. */
FILE *tool_script(void);

/* For reading such a file back: go to its start, see whether a read has failed, and do both round
 * a copy of all of it. Each returns 0, or -1 after a message. */
int tool_rewind(FILE *file);
int tool_check_reading(FILE *file);
int tool_copy(FILE *from, FILE *to);

/* Runs argv[0] with `script` as its standard input, copies its standard output to `result`, and
 * closes `script`. If the program is missing, the message names `package` as the Debian package
 * to install. Returns 0, or -1 after a message. */
int tool_run(const char *const *argv, const char *package, FILE *script, FILE *result);

#endif
