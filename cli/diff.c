/* strm diff: where two traces part. */
#include <stdlib.h>

#include "cli/view.h"
#include "viz/diff.h"

static int compare(const struct arguments *args, struct replay *a, struct replay *b) {
  const char *const names[] = {args->operands[0], args->operands[1]};
  struct diff diff;
  struct output out;
  if (diff_traces(&diff, a, b) != 0 || open_output(args, &out) != 0)
    return EXIT_FAILURE;
  diff_write_parting(&diff, names, &out);
  fputc('\n', out.file);
  diff_write_counts(&diff, names, &out);
  return output_close(&out, 0) == 0 && diff.step == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const struct arguments *args) {
  struct replay *a = open_trace(args, 0);
  struct replay *b = a != NULL ? open_trace(args, 1) : NULL;
  int status = b != NULL ? compare(args, a, b) : EXIT_FAILURE;
  replay_close(b);
  replay_close(a);
  return status;
}

static const struct command_option options[] = {
    OPTION_FROM, OPTION_TO, {"output", 'o', "FILE", "write to FILE"}, {0}};

COMMAND(.name = "diff", .summary = "find the first step at which two runs part",
        .operands = "TRACE TRACE", .least = 2, .most = 2, .options = options,
        .details = "Two runs agree at a step if both run a callback of the same name for the "
                   "stream of the same number. The exit status is 0 if they agree at every step, "
                   "and 1 if they do not. Their counts follow, side by side.",
        .example = "strm diff file.trace pipe.trace", .run = run)
