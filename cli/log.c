/* strm log */
#include "viz/log.h"
#include "cli/view.h"
#include "viz/perfetto.h"

static int show(struct replay *r, struct output *out, const struct arguments *args) {
  int with_queue = option_text(args, "queue") != NULL;
  if (output_is(out, "json"))
    log_json(r, out->file, with_queue);
  else if (output_is(out, "perfetto"))
    log_perfetto(r, out->file);
  else
    log_text(r, out, with_queue);
  return 0;
}

static int run(const struct arguments *args) {
  return show_trace(args, show);
}

static const struct command_option options[] = {
    {"queue", 'q', NULL, "show the queue from fo to fi at each change"},
    OPTION_FROM,
    OPTION_TO,
    OPTION_FORMAT("text|json|perfetto"),
    OPTION_OUTPUT,
    {0},
};

COMMAND(.name = "log", .summary = "list the events of a trace, one to a line", .operands = "TRACE",
        .least = 1, .most = 1, .options = options,
        .details = "A task is pushed at fi, the tail of the queue, and the loop takes it from fo, "
                   "the head, to exec it. The json format has one object to a line. The perfetto "
                   "format is Chrome trace JSON, which ui.perfetto.dev opens.",
        .example = "strm log --queue run.trace\n"
                   "strm log --from 5 --to 8 --format json run.trace",
        .run = run)
