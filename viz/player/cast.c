/* How streams, edges, callbacks and tasks are written into a film. page/film.js has the types. */
#include "viz/player/cast.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "viz/narrate.h"
#include "viz/palette.h"

enum {
  TASKS_AT_FRONT = 48,
  TASKS_AT_BACK = 16,
  EARLY_STREAMS = 1000, /* these enter at birth, even if nothing names them */
};

struct key {
  char text[24];
};

static struct key key_of(char kind, uint64_t number) {
  struct key key;
  snprintf(key.text, sizeof key.text, "%c%" PRIx64, kind, number);
  return key;
}

/* The place of what has entered under this key, or -1. */
static json_int_t place_of(const struct film *film, struct key key) {
  json_t *place = json_object_get(film->cast, key.text);
  return place != NULL ? json_integer_value(place) : -1;
}

static json_int_t enter(struct film *film, const char *list, struct key key, json_t *entry) {
  json_int_t place = film_append(film, list, entry);
  json_object_set_new(film->cast, key.text, json_integer(place));
  return place;
}

static json_t *field(const struct film *film, const char *list, json_int_t place, size_t index) {
  return json_array_get(json_array_get(json_object_get(film->root, list), (size_t)place), index);
}

/* ---- Streams and edges ---- */

static json_int_t stream_place(const struct film *film, const struct replay_stream *stream) {
  return stream != NULL ? place_of(film, key_of('s', stream->id)) : -1;
}

static void follow_edge(struct film *film, const struct replay_edge *edge) {
  json_int_t from = stream_place(film, edge->source), to = stream_place(film, edge->receiver);
  if (from < 0 || to < 0)
    return;
  struct key key = key_of('e', (uintptr_t)edge);
  json_int_t place = place_of(film, key);
  if (place < 0)
    place = enter(film, "edges", key, json_pack("[[],I,I]", from, to));
  film_set(film, field(film, "edges", place, 0), json_integer((json_int_t)edge->items));
}

static void follow_receivers(struct film *film, const struct replay_stream *stream) {
  for (const struct replay_edge *edge = stream->receivers.first; edge != NULL; edge = edge->next)
    follow_edge(film, edge);
}

static const char *state_of(const struct replay_stream *stream) {
  if (stream->is_failed)
    return "failed";
  if (stream->is_closed)
    return "closed";
  if (stream->held > 0)
    return "held";
  if (stream->is_suspended)
    return "suspended";
  return stream->waits != NULL ? "waiting" : "open";
}

static void follow_stream(struct film *film, const struct replay_stream *stream) {
  json_int_t place = stream_place(film, stream);
  if (place < 0)
    return;
  film_set(film, field(film, "streams", place, 0), json_integer(film_text(film, state_of(stream))));
  film_set(film, field(film, "streams", place, 1), json_integer((json_int_t)stream->queued));
}

json_int_t cast_stream(struct film *film, const struct replay_stream *stream) {
  static const char *const roles[] = {"producer", "filter", "consumer"};
  json_int_t place = stream_place(film, stream);
  if (stream == NULL || place >= 0)
    return place;
  const struct colour *colour = stream_colour(stream->id);
  place = enter(film, "streams", key_of('s', stream->id),
                json_pack("[[],[],I,s,I,I,I]", (json_int_t)stream->id, stream_label(stream).text,
                          film_text(film, roles[stream->mode]), film_text(film, colour->strong),
                          film_text(film, colour->pale)));
  follow_stream(film, stream);
  follow_receivers(film, stream);
  for (const struct replay_edge *edge = stream->sources; edge != NULL; edge = edge->next_source)
    follow_edge(film, edge);
  return place;
}

void cast_early_streams(struct film *film, const struct replay *r) {
  for (size_t id = 0, count = 0; id < r->stream_count && count < EARLY_STREAMS; id++)
    if (!r->streams[id]->is_freed)
      count = (size_t)cast_stream(film, r->streams[id]) + 1;
}

void cast_follow(struct film *film, const struct replay *r) {
  const struct replay_event *e = &r->event;
  if (e->kind == STRM_EV_NEW && e->stream->id < EARLY_STREAMS)
    cast_stream(film, e->stream);
  if (e->kind == STRM_EV_CONNECT)
    follow_edge(film, r->edges[r->edge_count - 1]);
  if (e->kind == STRM_EV_EMIT)
    follow_receivers(film, e->stream);
  follow_stream(film, e->stream);
}

/* ---- Callbacks ---- */

static json_t *source_lines(const char *source) {
  json_t *lines = json_array();
  while (source != NULL && *source != '\0') {
    size_t length = strcspn(source, "\n");
    json_array_append_new(lines, film_line(source, length, ""));
    source += length + (source[length] == '\n');
  }
  return lines;
}

json_int_t cast_func(struct film *film, const struct replay_func *func) {
  if (func == NULL)
    return -1;
  struct key key = key_of('f', func->id);
  json_int_t place = place_of(film, key);
  if (place >= 0)
    return place;
  return enter(film, "funcs", key,
               json_pack("{s:s,s:s,s:I,s:I,s:o}", "name", text_label(func->name).text, "file",
                         text_label(func->file != NULL ? basename(func->file) : "").text, "line",
                         (json_int_t)func->line, "firstLine", (json_int_t)func->source_line,
                         "source", source_lines(func->source)));
}

/* ---- Tasks ---- */

json_int_t cast_task(struct film *film, const struct replay_task *task) {
  struct key key = key_of('t', task->id);
  if (place_of(film, key) < 0) {
    json_int_t func = cast_func(film, task->func), stream = cast_stream(film, task->stream);
    json_int_t item =
        task->kind == STRM_TASK_ITEM ? film_text(film, items_label(&task->item).text) : 0;
    enter(film, "tasks", key,
          json_pack("[I,I,I,I,I]", (json_int_t)task->id, func, stream, item,
                    (json_int_t)task->push_step));
  }
  return (json_int_t)task->id;
}

static void append_run(json_t *runs, json_int_t first, json_int_t length) {
  json_array_append_new(runs, json_integer(first));
  json_array_append_new(runs, json_integer(length));
}

static void append_tasks(struct film *film, json_t *runs, const struct replay_task *task,
                         uint64_t count) {
  while (count > 0) {
    json_int_t first = (json_int_t)task->id, length = 0;
    for (; count > 0 && cast_task(film, task) == first + length; task = task->next, count--)
      length++;
    append_run(runs, first, length);
  }
}

json_t *cast_tasks(struct film *film, const struct replay_tasks *tasks) {
  json_t *runs = json_array();
  if (tasks->count <= TASKS_AT_FRONT + TASKS_AT_BACK) {
    append_tasks(film, runs, tasks->first, tasks->count);
    return runs;
  }
  const struct replay_task *back = tasks->last;
  for (int i = 1; i < TASKS_AT_BACK; i++)
    back = back->prev;
  append_tasks(film, runs, tasks->first, TASKS_AT_FRONT);
  append_run(runs, 0, (json_int_t)tasks->count - TASKS_AT_FRONT - TASKS_AT_BACK);
  append_tasks(film, runs, back, TASKS_AT_BACK);
  return runs;
}
