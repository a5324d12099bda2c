/* The tasks view: which task pushed which. A short window gets a node for each task, and a long
 * one a node for each callback of each stream. One pass gathers both. */
#include "viz/graph/views.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_TASKS 64
#define MOST_KINDS 24
#define OWN_STREAMS 8 /* in a summary, younger streams share their nodes */
#define NAME_COLUMNS 22

/* The first nodes are the causes that are no task of the window. */
enum {
  NODE_SETUP = REPLAY_BY_SETUP,
  NODE_EARLIER = REPLAY_BY_TASK,
  NODE_IO = REPLAY_BY_IO,
  NODE_LOOP = REPLAY_BY_LOOP,
  NODE_THREAD = REPLAY_BY_THREAD,
  ORIGINS,
  NODES = ORIGINS + MOST_TASKS,
};

struct node {
  const struct replay_stream *stream;
  const struct replay_func *func;
  uint64_t task, step; /* of a single task; `step` is 0 until it runs */
  struct replay_item item;
  uint64_t execs, calls;
  int has_many_streams, has_many_funcs, was_held, was_dropped, has_failed;
};

struct graph {
  int is_summary, is_full;
  struct node nodes[NODES];
  int count;
  int running;
  int armer; /* of the wait that has just ended; 0 if it is not in view */
  uint64_t pushes[NODES][NODES], waits[NODES][NODES];
};

/* ---- Gathering ---- */

static inline int is_own(const struct replay_stream *stream) {
  return stream == NULL || stream->id < OWN_STREAMS;
}

static inline int summary_node(struct graph *g, const struct replay_stream *stream,
                               const struct replay_func *func) {
  for (int at = ORIGINS; at < g->count; at++) {
    struct node *node = &g->nodes[at];
    if (node->func == func && node->stream == stream)
      return at;
    if ((node->func == func && !is_own(stream) && !is_own(node->stream)) ||
        at == ORIGINS + MOST_KINDS) {
      node->has_many_streams |= node->stream != stream;
      node->has_many_funcs |= node->func != func;
      return at;
    }
  }
  g->nodes[g->count] = (struct node){.stream = stream, .func = func};
  return g->count++;
}

static int find_task(const struct graph *g, uint64_t task) {
  for (int at = ORIGINS; at < g->count; at++)
    if (g->nodes[at].task == task)
      return at;
  return 0;
}

static int task_node(struct graph *g, const struct replay_event *e) {
  int at = find_task(g, e->task->id);
  if (at != 0)
    return at;
  if (g->count == NODES) {
    g->is_full = 1;
    return ORIGINS;
  }
  g->nodes[g->count] = (struct node){
      .stream = e->stream, .func = e->task->func, .task = e->task->id, .item = e->task->item};
  if (e->kind != STRM_EV_PUSH)
    g->pushes[NODE_EARLIER][g->count] = 1;
  return g->count++;
}

static inline int node_of(struct graph *g, const struct replay_event *e) {
  return g->is_summary ? summary_node(g, e->stream, e->task->func) : task_node(g, e);
}

static inline void add_event(struct graph *g, const struct replay *r) {
  const struct replay_event *e = &r->event;
  if (e->kind == STRM_EV_PUSH) {
    int at = node_of(g, e);
    g->pushes[e->task->cause == REPLAY_BY_TASK ? g->running : (int)e->task->cause][at]++;
    if (e->task->cause == REPLAY_BY_IO && g->armer != 0)
      g->waits[g->armer][at]++;
  } else if (e->kind == STRM_EV_EXEC) {
    g->running = node_of(g, e);
    g->nodes[g->running].execs++;
    g->nodes[g->running].step = r->step;
  } else if (e->kind == STRM_EV_CALL) {
    g->nodes[g->running].calls++;
  } else if (e->kind == STRM_EV_READY) {
    g->armer = e->wait != NULL && !g->is_summary ? find_task(g, e->wait->task) : 0;
  } else if (e->kind == STRM_EV_HOLD) {
    g->nodes[node_of(g, e)].was_held = 1;
  } else if (e->kind == STRM_EV_DROP) {
    g->nodes[node_of(g, e)].was_dropped = 1;
  } else if (e->kind == STRM_EV_FAIL && r->running != NULL) {
    g->nodes[g->running].has_failed = 1;
  }
}

/* ---- Writing ---- */

static void write_origin(FILE *dot, const struct graph *g, int at) {
  static const char *const names[ORIGINS] = {[NODE_SETUP] = "set-up",
                                             [NODE_EARLIER] = "earlier steps",
                                             [NODE_IO] = "I/O thread",
                                             [NODE_LOOP] = "the loop",
                                             [NODE_THREAD] = "another thread"};
  uint64_t pushes = 0;
  for (int to = ORIGINS; to < g->count; to++)
    pushes += g->pushes[at][to];
  if (pushes > 0 || (at == NODE_SETUP && g->count == ORIGINS))
    fprintf(dot,
            "  n%d [shape=ellipse, style=filled, color=\"%s\", fillcolor=\"%s\", margin=0.05, "
            "label=\"%s\"];\n",
            at, stream_colour(STRM_NO_STREAM)->strong, stream_colour(STRM_NO_STREAM)->pale,
            names[at]);
}

static struct phrase fate(const struct graph *g, const struct node *node) {
  if (g->is_summary)
    return phrase("%s%s", counted(node->execs, "exec").text, node->was_held ? ", some held" : "");
  if (node->step > 0)
    return phrase("task %" PRIu64 ", %sstep %" PRIu64, node->task, node->was_held ? "held, " : "",
                  node->step);
  return phrase("task %" PRIu64 ", %s", node->task,
                node->was_dropped ? "dropped"
                : node->was_held  ? "held"
                                  : "not yet run");
}

static void write_node(FILE *dot, const struct graph *g, int at) {
  const struct node *node = &g->nodes[at];
  int has_one_stream = node->stream != NULL && !node->has_many_streams;
  const struct colour *colour = stream_colour(has_one_stream ? node->stream->id : STRM_NO_STREAM);
  fprintf(dot,
          "  n%d [style=\"filled,rounded%s\", color=\"%s\", fillcolor=\"%s\", "
          "margin=\"0.08,0.03\", label=<" DOT_LINES,
          at, node->execs == 0 ? ",dashed" : "", colour->strong, colour->pale);
  dot_line(dot, DOT_FAINT, 40, fate(g, node).text);
  dot_line(dot, DOT_NAME, NAME_COLUMNS,
           node->has_many_funcs ? "other callbacks" : text_label(node->func->name).text);
  dot_line(dot, DOT_PLAIN, 40,
           phrase("of %s", node->has_many_streams
                               ? "many streams"
                               : clipped(stream_label(node->stream).text, NAME_COLUMNS).text)
               .text);
  dot_line(dot, DOT_CODE, 40,
           node->item.count > 1 ? counted(node->item.count, "item").text
                                : clipped(item_label(&node->item).text, NAME_COLUMNS).text);
  if (node->calls > 0)
    dot_line(dot, DOT_PLAIN, 40, phrase("makes %s", counted(node->calls, "fused call").text).text);
  if (node->has_failed)
    dot_line(dot, DOT_ALARM, 40, "✖ a stream fails here");
  fputs(DOT_LINES_END ">];\n", dot);
}

static void write_graph(FILE *dot, const struct replay *r, const struct graph *g) {
  int has_waits = 0, has_unrun = 0;
  dot_begin(dot, r, "TB", g->count > ORIGINS ? "Which task pushed which." : "No task was pushed.",
            g->is_summary ? "Summarised: the tasks of one callback are drawn as one. Choose a few "
                            "steps with --from and --to to see single tasks."
                          : "");
  for (int at = 0; at < g->count; at++) {
    (at < ORIGINS ? write_origin : write_node)(dot, g, at);
    has_unrun |= at >= ORIGINS && g->nodes[at].execs == 0;
  }
  for (int from = 0; from < g->count; from++)
    for (int to = ORIGINS; to < g->count; to++) {
      if (g->pushes[from][to] > 0 && g->is_summary)
        fprintf(dot, "  n%d -> n%d [label=\"  %s  \"];\n", from, to,
                count_label(g->pushes[from][to]).text);
      else if (g->pushes[from][to] > 0)
        fprintf(dot, "  n%d -> n%d;\n", from, to);
      if (g->waits[from][to] > 0)
        fprintf(dot, "  n%d -> n%d [style=dotted, arrowhead=empty];\n", from, to);
      has_waits |= g->waits[from][to] > 0;
    }
  dot_end(dot, (const struct legend_entry[]){
                   {!g->is_summary, "box",
                    "a task: a callback, its stream, and its item if that is text"},
                   {g->is_summary, "box", "all the tasks of one callback"},
                   {1, "arrow", g->is_summary ? "pushed, so many times" : "pushed"},
                   {has_waits, "dotted arrow", "began the wait that this task ends"},
                   {has_unrun, "dashed box", "did not run in these steps"},
                   {0},
               });
}

int tasks_view(struct replay *r, FILE *dot) {
  struct graph *single = calloc(2, sizeof *single), *summary = single + 1;
  if (single == NULL)
    return complain("out of memory");
  single->count = summary->count = ORIGINS;
  summary->is_summary = 1;
  while (replay_next_in_window(r)) {
    add_event(summary, r);
    if (!single->is_full)
      add_event(single, r);
  }
  if (!r->failed)
    write_graph(dot, r, single->is_full ? summary : single);
  free(single);
  return r->failed ? -1 : 0;
}
