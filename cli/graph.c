/* strm graph */
#include "viz/graph.h"
#include "cli/view.h"

static const struct command_option options[] = {
    OPTION_OUTPUT,
    OPTION_FORMAT("dot|svg|png|pdf"),
    {"view", 0, "pipeline|links|tasks", "what to draw; pipeline is the default"},
    OPTION_STEP,
    OPTION_FROM,
    OPTION_TO,
    {0},
};

static int show(struct replay *r, struct output *out, const struct arguments *args) {
  enum graph_view view = option_choice(args, "view");
  if (view == GRAPH_LINKS) {
    uint64_t step = option_text(args, "to") != NULL ? r->to : r->from;
    replay_set_window(r, step, step);
  }
  return graph_draw(r, view, out->format, out->file);
}

static int run(const struct arguments *args) {
  return show_trace(args, show);
}

COMMAND(.name = "graph", .summary = "draw the pipeline, its C structures, or its tasks",
        .operands = "TRACE", .least = 1, .most = 1, .options = options,
        .details = "The pipeline view shows each stream by its role, the items on each edge, and "
                   "each stream's share of the time. The links view shows the C structures as one "
                   "step leaves them, with dst, nextd, fo, fi and next as arrows; without --step, "
                   "that is set-up. The tasks view shows which task pushed which.\n\n"
                   "Graphviz draws the picture. Without -o, DOT goes to standard output. A large "
                   "run is summarised.",
        .example = "strm graph run.trace -o pipeline.svg\n"
                   "strm graph --view links --step 4 run.trace -o links.png\n"
                   "strm graph --view tasks --to 30 run.trace | dot -Tpdf > tasks.pdf",
        .run = run)
