/* What the commands that take "-e PROGRAM | FILE" share. */
#ifndef STRM_CLI_PROGRAM_H
#define STRM_CLI_PROGRAM_H

#include "cli/command.h"
#include "lang/lang.h"

/* A row for a table of options. The command also takes from 0 to 1 operands. */
#define OPTION_PROGRAM                                                                             \
  { "eval", 'e', "PROGRAM", "the program itself, in place of a FILE" }

/* Reads and compiles the program. Giving both or neither is wrong usage. Returns NULL after a
 * message, and the exit status is then EXIT_USAGE. Free it with program_free(). */
struct program *load_program(const struct arguments *args);

#endif
