/* The links view: the C structures at one step, with each pointer as an arrow. */
#include "viz/graph/views.h"

#include <inttypes.h>
#include <string.h>

#define MOST_STREAMS 8
#define MOST_STAND_INS 8
#define MOST_ENTRIES 5
#define VALUE_COLUMNS 20

/* The structures that there is room for. An arrow to any other ends at one node, "more". */
struct view {
  FILE *dot;
  const struct replay *r;
  const struct replay_stream *streams[MOST_STREAMS];
  const struct replay_edge *stand_ins[MOST_STAND_INS];
  int stream_count, stand_in_count;
  uint64_t hidden_streams, hidden_stand_ins;
};

/* ---- Choosing ---- */

static int is_shown(const struct view *v, const struct replay_stream *stream) {
  for (int i = 0; i < v->stream_count; i++)
    if (v->streams[i] == stream)
      return 1;
  return 0;
}

static void choose_stream(struct view *v, const struct replay_stream *stream) {
  if (stream != NULL && !stream->is_freed && v->stream_count < MOST_STREAMS && !is_shown(v, stream))
    v->streams[v->stream_count++] = stream;
}

/* The streams of the first tasks matter most, and then the oldest. */
static void choose(struct view *v) {
  const struct replay *r = v->r;
  for (size_t id = 0; id < r->stream_count; id++)
    v->hidden_streams += !r->streams[id]->is_freed;
  int left = v->hidden_streams > MOST_STREAMS ? MOST_ENTRIES - 1 : 0;
  for (const struct replay_task *task = r->queue.first; task != NULL && left-- > 0;
       task = task->next)
    choose_stream(v, task->stream);
  for (size_t id = 0; id < r->stream_count; id++)
    choose_stream(v, r->streams[id]);
  v->hidden_streams -= (uint64_t)v->stream_count;

  for (size_t i = 0; i < r->edge_count; i++) {
    const struct replay_edge *edge = r->edges[i];
    if (!edge->is_linked || !edge->has_stand_in)
      continue;
    if (v->stand_in_count < MOST_STAND_INS && is_shown(v, edge->source) &&
        is_shown(v, edge->receiver))
      v->stand_ins[v->stand_in_count++] = edge;
    else
      v->hidden_stand_ins++;
  }
}

/* ---- A structure is a table ---- */

static void begin_table(FILE *dot, const char *node, const char *type, const char *title,
                        const struct colour *colour, int is_dashed) {
  fprintf(dot,
          "  %s [shape=plain, label=<<table border=\"%d\" cellborder=\"%d\" cellspacing=\"0\" "
          "cellpadding=\"3\" color=\"%s\"%s>\n"
          "    <tr><td port=\"head\" colspan=\"2\" bgcolor=\"%s\">" DOT_LINES,
          node, is_dashed, !is_dashed, colour->strong, is_dashed ? " style=\"dashed\"" : "",
          is_dashed ? "white" : colour->pale);
  dot_line(dot, DOT_FAINT, 40, type);
  dot_line(dot, DOT_NAME, VALUE_COLUMNS + 6, title);
  fputs(DOT_LINES_END "</td></tr>\n", dot);
}

static void write_field(FILE *dot, const char *name, const char *value) {
  fputs("    <tr><td align=\"left\">", dot);
  dot_words(dot, DOT_CODE, name);
  fprintf(dot, "</td><td port=\"%s\">", name);
  dot_words(dot, DOT_CODE, value[0] != '\0' ? clipped(value, VALUE_COLUMNS).text : " ");
  fputs("</td></tr>\n", dot);
}

static void write_pointer(FILE *dot, const char *name, const void *pointer) {
  write_field(dot, name, pointer != NULL ? "●" : "NULL");
}

static void end_table(FILE *dot) {
  fputs("  </table>>];\n", dot);
}

/* ---- Streams ---- */

/* The node that stands for `edge` in its source's list of receivers. */
static struct phrase list_node(const struct view *v, const struct replay_edge *edge) {
  for (int i = 0; i < v->stand_in_count; i++)
    if (v->stand_ins[i] == edge)
      return phrase("stand_in%d:head", i);
  if (!edge->has_stand_in && is_shown(v, edge->receiver))
    return phrase("s%u:head", edge->receiver->id);
  return phrase("more");
}

static void write_link(const struct view *v, const char *node, const char *field,
                       const struct replay_edge *to) {
  if (to != NULL)
    fprintf(v->dot, "  %s:%s:e -> %s:w [style=%s];\n", node, field, list_node(v, to).text,
            field[0] == 'd' ? "bold" : "dashed");
}

/* A stream's own nextd belongs to the one list that it is in without a stand-in. */
static const struct replay_edge *nextd_of(const struct replay_stream *stream) {
  for (const struct replay_edge *edge = stream->sources; edge != NULL; edge = edge->next_source)
    if (edge->is_linked && !edge->has_stand_in)
      return edge->next;
  return NULL;
}

static struct phrase stream_state(const struct replay_stream *stream) {
  const char *state = stream->is_failed       ? ", failed"
                      : stream->is_closed     ? ", closed"
                      : stream->is_suspended  ? ", suspended"
                      : stream->waits != NULL ? ", waiting"
                                              : "";
  return phrase("strm_stream%s", state);
}

static void write_stream(const struct view *v, const struct replay_stream *stream) {
  static const char *const modes[] = {"strm_task_prod", "strm_task_filt", "strm_task_cons"};
  struct phrase node = phrase("s%u", stream->id);
  begin_table(v->dot, node.text, stream_state(stream).text, stream_label(stream).text,
              stream_colour(stream->id), 0);
  write_field(v->dot, "mode", modes[stream->mode]);
  write_field(v->dot, "flags",
              stream->flags == 1 ? "STRM_IO_NOWAIT" : count_label(stream->flags).text);
  write_field(v->dot, "start_func",
              stream->start_func != NULL ? text_label(stream->start_func->name).text : "NULL");
  write_pointer(v->dot, "dst", stream->receivers.first);
  write_pointer(v->dot, "nextd", nextd_of(stream));
  end_table(v->dot);
  write_link(v, node.text, "dst", stream->receivers.first);
  write_link(v, node.text, "nextd", nextd_of(stream));
}

static void write_stand_in(const struct view *v, int at) {
  const struct replay_edge *edge = v->stand_ins[at];
  struct phrase node = phrase("stand_in%d", at);
  begin_table(v->dot, node.text, "stand-in for", stream_label(edge->receiver).text,
              stream_colour(edge->receiver->id), 1);
  write_pointer(v->dot, "receiver", edge->receiver);
  write_pointer(v->dot, "nextd", edge->next);
  end_table(v->dot);
  fprintf(v->dot, "  %s:receiver:e -> s%u:head:w [style=dotted, arrowhead=empty];\n", node.text,
          edge->receiver->id);
  write_link(v, node.text, "nextd", edge->next);
}

/* ---- The queue ---- */

static struct phrase entry_data(const struct replay_task *task) {
  if (task->item.count > 1)
    return counted(task->item.count, "item");
  if (task->item.has_text)
    return phrase("%s", item_label(&task->item).text);
  return phrase(task->kind == STRM_TASK_ITEM ? "an item" : "no item");
}

static void write_entry(FILE *dot, const struct replay_task *task) {
  begin_table(dot, phrase("t%" PRIu64, task->id).text, "strm_queue_entry",
              phrase("task %" PRIu64, task->id).text,
              stream_colour(task->stream != NULL ? task->stream->id : STRM_NO_STREAM), 0);
  write_field(dot, "strm", task->stream != NULL ? stream_label(task->stream).text : "NULL");
  write_field(dot, "func", text_label(task->func->name).text);
  write_field(dot, "data", entry_data(task).text);
  write_pointer(dot, "next", task->next);
  end_table(dot);
}

static void write_queue(FILE *dot, const struct replay_tasks *queue) {
  begin_table(dot, "queue", "strm_queue", "task_q", stream_colour(STRM_NO_STREAM), 0);
  write_pointer(dot, "fi", queue->last);
  write_pointer(dot, "fo", queue->first);
  end_table(dot);

  struct phrase tail = phrase("queue:fo:e");
  uint64_t hidden = queue->count > MOST_ENTRIES ? queue->count - (MOST_ENTRIES - 1) : 0;
  int place = 0;
  for (const struct replay_task *task = queue->first; task != NULL; task = task->next) {
    if (hidden > 0 && place++ == MOST_ENTRIES - 2) {
      fprintf(dot, "  rest [shape=plain, label=\" %s \"];\n  %s -> rest [weight=9];\n",
              counted(hidden, "more task").text, tail.text);
      tail = phrase("rest");
      task = queue->last;
    }
    write_entry(dot, task);
    fprintf(dot, "  %s -> t%" PRIu64 ":head:w [weight=9];\n", tail.text, task->id);
    tail = phrase("t%" PRIu64 ":next:e", task->id);
  }
  if (queue->last != NULL)
    fprintf(dot, "  queue:fi:e -> t%" PRIu64 ":head:w;\n", queue->last->id);
}

static struct phrase notice(const struct view *v) {
  const struct replay *r = v->r;
  struct phrase text = phrase("%s", "");
  if (v->hidden_streams + v->hidden_stand_ins > 0 || r->queue.count > MOST_ENTRIES)
    text = phrase("Summarised: some structures are only counted. ");
  if (r->held.count > 0)
    text = phrase("%sHeld aside, out of the queue: %s. ", text.text,
                  counted(r->held.count, "task").text);
  if (r->engine != NULL && strcmp(r->engine, "reference") != 0)
    text = phrase("%sThis engine keeps its tasks in a ring; they are drawn as a list.", text.text);
  return text;
}

int links_view(struct replay *r, FILE *dot) {
  struct phrase ran = phrase("set-up");
  while (replay_next_in_window(r))
    if (r->event.kind == STRM_EV_EXEC && r->step == r->to)
      ran = task_phrase(r->event.task);
  if (r->failed)
    return -1;
  struct view v = {.dot = dot, .r = r};
  choose(&v);
  dot_begin(dot, r, "LR",
            phrase("The structures %s %s.", r->running != NULL ? "during" : "after", ran.text).text,
            notice(&v).text);
  fputs("  subgraph cluster_queue { label=\"\"; peripheries=0; margin=20;\n", dot);
  write_queue(dot, &r->queue);
  fputs("  }\n", dot);
  for (int i = 0; i < v.stream_count; i++)
    write_stream(&v, v.streams[i]);
  for (int i = 0; i < v.stand_in_count; i++)
    write_stand_in(&v, i);
  if (v.hidden_streams + v.hidden_stand_ins > 0)
    fprintf(dot, "  more [color=gray, label=\"%s\\n%s\"];\n",
            counted(v.hidden_streams, "more stream").text,
            v.hidden_stand_ins > 0 ? counted(v.hidden_stand_ins, "more stand-in").text : "");
  dot_end(dot,
          (const struct legend_entry[]){
              {1, "dst", "(thick) the stream's first receiver"},
              {1, "nextd", "(dashed) the next receiver of the same source"},
              {v.stand_in_count > 0, "stand-in",
               "a stream has one nextd, so in a second source's list a stand-in takes its place"},
              {1, "fo, fi", "the oldest task, which runs next, and the newest"},
              {1, "next", "the task that runs after this one"},
              {0},
          });
  return 0;
}
