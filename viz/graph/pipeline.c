/* The pipeline view: streams by role, the items on each edge, and each stream's share of time. */
#include "viz/graph/traffic.h"
#include "viz/graph/views.h"

#include <sys/param.h>

#define NAME_COLUMNS 26
#define LONGEST_ROW 6 /* a longer pipeline runs down the page */

static const char *const roles[] = {"producer", "filter", "consumer"};

static const char *direction(const struct traffic *t) {
  int length[MOST_GROUPS] = {0}, longest = 0;
  for (int round = 0; round < LONGEST_ROW; round++)
    for (int from = 0; from < t->count; from++)
      for (int to = 0; to < t->count; to++)
        if (from != to && t->flows[from][to].edges > 0 && length[from] == round)
          longest = length[to] = round + 1;
  return longest < LONGEST_ROW ? "LR" : "TB";
}

static struct phrase group_name(const struct traffic *t, const struct group *group) {
  if (group->streams == 1)
    return phrase("%s", stream_label(group->first).text);
  if (t->grouping == GROUP_BY_NAME)
    return phrase("%s", text_label(group->first->name).text);
  return phrase("%s and others", text_label(group->first->name).text);
}

static void write_failure(FILE *dot, const struct group *group) {
  const struct replay_stream *failed = group->first_failed;
  struct phrase why = failed->failure != NULL ? phrase(": %s", failure_cause(failed).text)
                                              : phrase(" with its source");
  struct phrase who =
      group->streams > 1 ? phrase("%s ", count_label(group->failed).text) : phrase("%s", "");
  dot_line(dot, DOT_ALARM, NAME_COLUMNS + 4, phrase("✖ %sfailed%s", who.text, why.text).text);
}

static void write_group(FILE *dot, const struct traffic *t, int at) {
  static const char *const shapes[] = {"shape=box, style=\"filled,rounded\"",
                                       "shape=box, style=filled", "shape=note, style=filled"};
  const struct group *group = &t->groups[at];
  const struct colour *colour =
      stream_colour(group->streams == 1 ? group->first->id : STRM_NO_STREAM);
  const char *role = roles[group->first->mode];
  fprintf(
      dot,
      "  s%u [%s, color=\"%s\", fillcolor=\"%s\", penwidth=1.5, peripheries=%d, label=<" DOT_LINES,
      group->first->id, shapes[group->first->mode], colour->strong, colour->pale,
      group->streams > 1 ? 2 : 1);
  dot_line(dot, DOT_FAINT, 40, group->streams > 1 ? counted(group->streams, role).text : role);
  dot_line(dot, DOT_NAME, NAME_COLUMNS, group_name(t, group).text);
  dot_line(dot, DOT_PLAIN, 40, counted(group->execs, "task").text);
  if (group->calls > 0)
    dot_line(dot, DOT_PLAIN, 40, counted(group->calls, "fused call").text);
  if (group->holds > 0)
    dot_line(dot, DOT_PLAIN, 40, phrase("held %s", counted(group->holds, "time").text).text);
  dot_line(dot, DOT_PLAIN, 40,
           phrase("%s, %s", percent(group->busy_ns, t->busy_ns).text,
                  duration_label(group->busy_ns).text)
               .text);
  if (group->failed > 0)
    write_failure(dot, group);
  fputs(DOT_LINES_END ">];\n", dot);
}

static void write_flow(FILE *dot, const struct traffic *t, int from, int to) {
  const struct flow *flow = &t->flows[from][to];
  fprintf(dot, "  s%u -> s%u [%slabel=<" DOT_LINES, t->groups[from].first->id,
          t->groups[to].first->id,
          flow->calls > 0    ? "penwidth=4, arrowsize=0.6, color=\"" INK "\", "
          : flow->items == 0 ? "style=dashed, "
                             : "");
  dot_line(dot, DOT_PLAIN, 40, counted(flow->items, "item").text);
  if (flow->edges > 1)
    dot_line(dot, DOT_FAINT, 40, phrase("on %s", counted(flow->edges, "edge").text).text);
  if (flow->calls > 0)
    dot_line(dot, DOT_FAINT, 40, "fused");
  if (flow->largest_batch > 1) {
    uint64_t mean = (flow->batched_items + flow->batches / 2) / flow->batches;
    dot_line(dot, DOT_FAINT, 40, phrase("mean batch %s", count_label(mean).text).text);
    dot_line(dot, DOT_FAINT, 40, phrase("largest %s", count_label(flow->largest_batch).text).text);
  }
  fputs("<tr><td height=\"4\"></td></tr>" DOT_LINES_END ">];\n", dot);
}

static struct phrase summary_notice(const struct replay *r, const struct traffic *t) {
  static const char *const likeness[] = {
      [GROUP_BY_NAME] = "name", [GROUP_BY_CALLBACK] = "start_func", [GROUP_BY_ROLE] = "role"};
  if (t->grouping == GROUP_SINGLY)
    return phrase("%s", r->stream_count == 0 ? "There is no stream." : "");
  return phrase("Summarised: of %s, those with the same %s are drawn as one.",
                counted(r->stream_count, "stream").text, likeness[t->grouping]);
}

int pipeline_view(struct replay *r, FILE *dot) {
  struct traffic t;
  if (traffic_measure(r, &t) != 0)
    return -1;
  dot_begin(dot, r, direction(&t), "The pipeline: where the items went, and where the time went.",
            summary_notice(r, &t).text);
  int has_fused = 0, has_batches = 0, has_holds = 0;
  for (int at = 0; at < t.count; at++) {
    write_group(dot, &t, at);
    has_holds |= t.groups[at].holds > 0;
  }
  if (t.count == 0)
    fputs("  none [shape=plain, label=\"\"];\n", dot);
  for (int from = 0; from < t.count; from++)
    for (int to = 0; to < t.count; to++)
      if (t.flows[from][to].edges > 0) {
        write_flow(dot, &t, from, to);
        has_fused |= t.flows[from][to].calls > 0;
        has_batches |= t.flows[from][to].largest_batch > 1;
      }
  dot_end(dot,
          (const struct legend_entry[]){
              {1, "arrow", "a connection: each emit pushes a task for the receiver"},
              {has_fused, "thick arrow", "fused: emit calls the receiver at once, with no task"},
              {has_batches, "batch", "the items that one emit hands on together"},
              {1, "%", "the stream's share of all the time spent in callbacks"},
              {has_holds, "held", "a task of the stream was set aside for a while"},
              {t.grouping != GROUP_SINGLY, "double outline",
               "many streams, with their figures added up"},
              {0},
          });
  return 0;
}
