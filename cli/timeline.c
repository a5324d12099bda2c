/* strm timeline */
#include "viz/timeline.h"
#include "cli/view.h"

#include <stdlib.h>

static const struct command_option options[] = {
    OPTION_OUTPUT,
    OPTION_FORMAT("text|svg|png|pdf|gp"),
    {"axis", 0, "step|time", "measure the run in steps (the default) or by the clock"},
    OPTION_FROM,
    OPTION_TO,
    {0},
};

static int run(const struct arguments *args) {
  struct replay *traces[TIMELINE_MOST_TRACES];
  struct output out;
  enum timeline_axis axis = option_choice(args, "axis");
  int opened = 0, status = -1;
  while (opened < args->count && (traces[opened] = open_trace(args, opened)) != NULL)
    opened++;
  if (opened == args->count && open_output(args, &out) == 0)
    status = output_close(&out, timeline_draw(traces, opened, axis, out.format, out.file));
  while (opened > 0)
    replay_close(traces[--opened]);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

COMMAND(.name = "timeline", .summary = "plot each task from its push to its end",
        .operands = "TRACE [TRACE]", .least = 1, .most = TIMELINE_MOST_TRACES, .options = options,
        .details = "The plot has a lane for the loop, one for the I/O thread and one for each "
                   "stream, with the depth of the queue underneath. Two traces are stacked on one "
                   "scale. A long run is summarised: choose 10 to 20 steps with --from and --to to "
                   "see each task's name and cause.\n\n"
                   "gnuplot draws it, as text if there is no -o. A .gp file is the whole script, "
                   "data included.",
        .example = "strm timeline run.trace -o run.svg\n"
                   "strm timeline --axis time reference.trace fast.trace -o both.png",
        .run = run)
