/* strm run */
#include <stdlib.h>

#include "cli/program.h"
#include "strm_trace.h"
#include "variants/engines/engines.h"
#include "viz/output.h"

static const struct command_option options[] = {
    OPTION_PROGRAM,
    {"engine", 0, "NAME", "run on this engine, in place of STRM_ENGINE's or the reference"},
    {"seed", 0, "N", "run on the schedule that this seed gives"},
    {"trace", 0, "FILE", "record the run in FILE; - prints the events as they happen"},
    {0},
};

static int is_input(const struct program *program, const char *path, const char *trace) {
  return (path != NULL && is_same_file(path, trace)) || program_uses_file(program, trace);
}

static int run_program(struct program *program, const struct arguments *args) {
  const char *path = args->operands[0], *asked = option_text(args, "trace");
  const char *trace = asked != NULL ? asked : getenv("STRM_TRACE");
  if (trace != NULL && *trace != '\0' && is_input(program, path, trace)) {
    complain("cannot record a trace in %s, because the program uses that file", trace);
    return EXIT_USAGE;
  }
  if (asked != NULL)
    strm_trace_start(asked);
  return program_run(program, path) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const struct arguments *args) {
  const char *engine = option_text(args, "engine");
  const char *refusal = engine != NULL ? strm_use_engine(engine) : NULL;
  if (refusal != NULL)
    usage_error(args, "%s", refusal);
  if (option_text(args, "seed") != NULL)
    strm_use_seed(option_number(args, "seed", 0, UINT64_MAX, 0));
  struct program *program = load_program(args);
  if (program == NULL)
    return EXIT_USAGE;
  int status = run_program(program, args);
  program_free(program);
  return status;
}

COMMAND(.name = "run", .summary = "run a pipeline", .operands = "(-e PROGRAM | FILE)", .most = 1,
        .group = GROUP_RUN, .options = options,
        .details = "The program builds ordinary streams, and the loop runs them once its top level "
                   "has finished. Its notation is described in docs/notation.md, which is "
                   "installed under PREFIX/share/doc/strm.\n\n"
                   "The exit status is 1 if a stream fails, and 2 if the program has a mistake.",
        .example = "strm run -e 'seq(5) | {n -> n * n} | stdout'\n"
                   "strm run --trace t.trace -e 'stdin | {x -> x.toupper()} | stdout' < notes.txt",
        .run = run)
