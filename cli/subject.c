/* Turns "-e PROGRAM | FILE | -- COMMAND..." into a command that can be run many times. */
#include "cli/subject.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "viz/output.h"

static double read_timeout(const struct arguments *args, double fallback) {
  const char *text = option_text(args, "timeout");
  if (text == NULL)
    return fallback;
  char *end;
  double seconds = strtod(text, &end);
  if (*end != '\0' || !(seconds > 0))
    usage_error(args, "--timeout needs a number of seconds above 0, not '%s'", text);
  return seconds;
}

/* Shows a mistake once, and not for every run. Returns 0, or the exit status. */
static int check_program(const struct arguments *args) {
  const char *path = args->operands[0], *output = option_text(args, "output");
  struct stat file;
  if (path != NULL && stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
    usage_error(args, "every run reads the program anew, so %s must be a file, not a pipe", path);
  struct program *program = load_program(args);
  if (program == NULL)
    return EXIT_USAGE;
  bool is_output_used = output != NULL && program_uses_file(program, output);
  if (is_output_used)
    complain("will not write to %s: the program uses that file", output);
  program_free(program);
  return is_output_used ? EXIT_FAILURE : 0;
}

int read_invocation(const struct arguments *args, double default_seconds,
                    struct invocation *invocation) {
  static char self[PATH_MAX];
  const char *text = option_text(args, "eval");
  if ((text != NULL) + args->count + (args->program != NULL) != 1)
    usage_error(args, "expected one of -e PROGRAM, FILE and -- COMMAND...");
  *invocation = (struct invocation){.argv = args->program,
                                    .own_argv = {self, "run", text != NULL ? "-e" : "--",
                                                 text != NULL ? (char *)text : args->operands[0]},
                                    .seconds = read_timeout(args, default_seconds)};
  if (args->program != NULL)
    return 0;
  invocation->argv = invocation->own_argv;
  if (realpath("/proc/self/exe", self) == NULL) {
    complain("cannot find the strm command: %s", strerror(errno));
    return EXIT_FAILURE;
  }
  return check_program(args);
}
