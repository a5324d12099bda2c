/* strm machine */
#include <stdlib.h>

#include "cli/program.h"
#include "cli/view.h"
#include "viz/tool.h"

static const struct command_option options[] = {
    OPTION_PROGRAM,
    OPTION_OUTPUT,
    OPTION_FORMAT("txt|dot|svg|png|pdf"),
    {0},
};

static int show(const struct program *program, struct output *out) {
  if (output_is(out, "txt") || output_is(out, "dot")) {
    (output_is(out, "txt") ? program_list_machines : program_draw_machines)(program, out->file);
    return 0;
  }
  FILE *script = tool_script();
  if (script == NULL)
    return -1;
  program_draw_machines(program, script);
  return tool_run((const char *[]){"dot", "-T", out->format, NULL}, "graphviz", script, out->file);
}

static int run(const struct arguments *args) {
  struct program *program = load_program(args);
  if (program == NULL)
    return EXIT_USAGE;
  struct output out = {0};
  int status = program_count_machines(program) > 0
                   ? open_output(args, &out)
                   : complain("the program has no go block, so it has no state machine to show");
  if (status == 0)
    status = output_close(&out, show(program, &out));
  program_free(program);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

COMMAND(.name = "machine", .summary = "show the state machine of each go block",
        .operands = "(-e PROGRAM | FILE)", .most = 1, .group = GROUP_RUN, .options = options,
        .details =
            "A go block is compiled to basic blocks, each with one terminator, over an array "
            "of slots. This lists both, or with -o has Graphviz draw them. The state that a "
            "trace records at each park and resume is the number of a basic block.\n\n"
            "The program is not run.",
        .example = "strm machine -e 'stdin | go { while (a = recv()) { emit a, a } } | stdout'\n"
                   "strm machine docs/examples/pairs.strm -o pairs.svg",
        .run = run)
