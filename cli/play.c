/* strm play: a page that steps through a trace. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/view.h"
#include "viz/player/player.h"

static int show(struct replay *r, struct output *out, const struct arguments *args) {
  uint64_t from = r->from, to = r->to;
  uint64_t at = option_number(args, "at", 0, UINT64_MAX, from);
  if (at < from || at > to)
    return complain("there is no step %" PRIu64 " among steps %" PRIu64 " to %" PRIu64, at, from,
                    to);
  if (player_write(r, out->file, at) != 0)
    return -1;
  if (r->from != from || r->to != to)
    complain("one page holds steps %" PRIu64 " to %" PRIu64 " of %" PRIu64
             "; choose others with --from STEP",
             r->from, r->to, r->total.steps);
  if (r->partial != NULL)
    complain("the trace is partial: %s", r->partial);
  return 0;
}

static int run(const struct arguments *args) {
  if (option_text(args, "output") == NULL && isatty(STDOUT_FILENO))
    usage_error(args, "the player is a web page; name a file for it, as in -o run.html");
  return show_trace(args, show);
}

static const struct command_option options[] = {
    {"output", 'o', "FILE", "write the page to FILE"},
    OPTION_FORMAT("html"),
    OPTION_FROM,
    OPTION_TO,
    {"at", 0, "STEP", "open at this step, and move the window there if it must"},
    {0},
};

COMMAND(.name = "play", .summary = "make a web page that steps through a trace",
        .operands = "TRACE", .least = 1, .most = 1, .options = options,
        .details = "The page is one file, and needs no network. It shows the pipeline, the queue, "
                   "the waits, the output and the running callback's source, and says what each "
                   "step does and why. Add #step=N to its address to link to a step.\n\n"
                   "A page holds about 100,000 events. For a longer run it has the first of them, "
                   "and --from chooses others.",
        .example = "strm play run.trace -o run.html\n"
                   "strm play long.trace --from 500000 -o later.html",
        .run = run)
