/* What `strm compare` and `strm explore` share: which program to run, and for how long. */
#ifndef STRM_CLI_SUBJECT_H
#define STRM_CLI_SUBJECT_H

#include "cli/command.h"
#include "variants/runner/subject.h"

#define SUBJECT_OPERANDS "(-e PROGRAM | FILE | -- COMMAND...)"

struct invocation {
  char *const *argv; /* the command, or `strm run` with the program */
  char *own_argv[5];
  double seconds;
};

/* Reads the program and --timeout. Returns 0, or after a message the exit status. */
int read_invocation(const struct arguments *args, double default_seconds,
                    struct invocation *invocation);

#endif
