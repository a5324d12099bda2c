/* strm explain: a trace in plain sentences. */
#include "viz/explain/explain.h"
#include "cli/view.h"

static bool has_window(const struct arguments *args) {
  return option_text(args, "from") != NULL || option_text(args, "to") != NULL;
}

static int show(struct replay *r, struct output *out, const struct arguments *args) {
  uint64_t task = option_number(args, "task", 1, UINT64_MAX, 0);
  return task != 0 ? explain_task(r, task, out) : explain_run(r, has_window(args), out);
}

static int run(const struct arguments *args) {
  if (option_number(args, "task", 1, UINT64_MAX, 0) != 0 && has_window(args))
    usage_error(args, "--task cannot go with --from or --to");
  return show_trace(args, show);
}

static const struct command_option options[] = {
    {"task", 0, "N", "follow the causes of this task back to the input"},
    OPTION_FROM,
    OPTION_TO,
    {"output", 'o', "FILE", "write to FILE"},
    {0}};

COMMAND(.name = "explain", .summary = "tell a run in plain sentences, and what looks wrong",
        .operands = "TRACE", .least = 1, .most = 1, .options = options,
        .details = "It tells what each stream did and how the run ended, and names what looks "
                   "wrong, with evidence and a remedy. It tells a short run step by step, and of "
                   "a long one the steps that --from and --to choose. For a program that hangs, "
                   "give it the trace while the program runs or after you have stopped it.",
        .example = "strm explain run.trace\nstrm explain --task 7 run.trace", .run = run)
