/* Replays the graph: streams, their names and edges, and what they wait for. */
#include "trace/replay/state.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

/* As in strm.h, which is a layer above this one. */
#define FLAG_NOWAIT 1
#define FLAG_FAILED 4

/* ---- Names ---- */

static int compare_names(const void *a, const void *b) {
  return strcmp(((const struct replay_stream *)a)->name, ((const struct replay_stream *)b)->name);
}

static void set_name(struct state *s, struct replay_stream *stream, const char *name, int is_own) {
  if (stream->name != NULL && !stream->is_namesake)
    tdelete(stream, &s->names, compare_names);
  if (stream->is_named)
    free((char *)stream->name);
  stream->name = name;
  stream->is_named = is_own;
  struct replay_stream **first = replay_checked(tsearch(stream, &s->names, compare_names));
  stream->is_namesake = *first != stream;
}

const char *apply_name(struct state *s, const struct trace_record *record) {
  if (s->r.events >= s->furthest_event && record->length > 0 && record->text[0] != '\0')
    set_name(s, s->r.event.stream, replay_string(record->text, record->length), 1);
  return NULL;
}

/* ---- Streams and edges ---- */

const char *apply_new(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  const struct replay_func *func = r->event.func;
  if (record->stream != r->stream_count)
    return "streams are not numbered in order";
  if (r->stream_count == s->known_streams) {
    r->streams =
        replay_room(r->streams, &s->stream_room, r->stream_count, sizeof(struct replay_stream *));
    r->streams[r->stream_count] = replay_allocate(sizeof(struct replay_stream));
    set_name(s, r->streams[r->stream_count], func != NULL ? func->name : "stream", 0);
    r->total.streams = ++s->known_streams;
  }
  struct replay_stream *stream = r->event.stream = r->streams[r->stream_count];
  free(stream->failure);
  *stream = (struct replay_stream){.id = (uint32_t)r->stream_count++,
                                   .name = stream->name,
                                   .is_named = stream->is_named,
                                   .is_namesake = stream->is_namesake,
                                   .mode = (enum replay_mode)record->first,
                                   .start_func = func,
                                   .is_value_stream = record->second != 0,
                                   .fd = -1,
                                   .born_step = r->step};
  return NULL;
}

const char *apply_connect(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  struct replay_stream *source = r->event.stream, *receiver = stream_at(s, (uint64_t)record->first);
  if (receiver == NULL)
    return "its receiver does not exist";
  struct replay_edge *edge = replay_allocate(sizeof *edge);
  *edge = (struct replay_edge){source, receiver, .has_stand_in = record->second != 0,
                               .is_linked = 1, .next_source = receiver->sources};
  receiver->sources = edge;
  LIST_APPEND(&source->receivers, edge);
  r->edges = replay_room(r->edges, &s->edge_room, r->edge_count, sizeof(struct replay_edge *));
  r->edges[r->edge_count++] = edge;
  r->event.peer = receiver;
  return NULL;
}

const char *apply_emit(struct state *s, const struct trace_record *record) {
  struct replay_stream *stream = s->r.event.stream;
  struct emit *emit = &s->threads[record->thread].emit;
  if (record->second < 0 || record->second > UINT32_MAX || record->length > TRACE_ITEM_BYTES)
    return "its item has an impossible size";
  uint32_t count = (uint32_t)record->second;
  emit->stream = stream;
  emit->item.length = (uint8_t)record->length;
  emit->item.has_text = record->text != NULL;
  emit->item.is_cut = (uint8_t)record->is_cut;
  emit->item.count = count;
  /* A copy of fixed size is faster, and the reader's buffer has slack for it. */
  if (record->text != NULL)
    memcpy(emit->item.text, record->text, TRACE_ITEM_BYTES);
  stream->items_out += count;
  for (struct replay_edge *edge = stream->receivers.first; edge != NULL; edge = edge->next) {
    if (!edge->receiver->is_closed) {
      edge->items += count;
      edge->receiver->items_in += count;
    }
  }
  return NULL;
}

static void mark_failed(struct replay_stream *stream) {
  stream->is_failed = 1;
  stream->flags |= FLAG_FAILED;
}

const char *apply_close(struct state *s, const struct trace_record *record) {
  struct replay_stream *stream = s->r.event.stream;
  stream->is_closed = 1;
  stream->is_suspended = 0;
  stream->reason = (enum strm_close_reason)record->first;
  stream->close_func = s->r.event.func;
  stream->closed_step = s->r.step;
  if (stream->reason == STRM_CLOSED_FAILED)
    mark_failed(stream);
  return NULL;
}

/* A failure is recorded as it is printed. Views name the stream themselves, so "strm: NAME: " goes.
 */
static void skip_report_prefix(struct replay_event *event) {
  const struct replay_stream *stream = event->stream;
  char prefix[256];
  size_t length =
      (size_t)(stream->is_named ? snprintf(prefix, sizeof prefix, "strm: %s: ", stream->name)
                                : snprintf(prefix, sizeof prefix, "strm: stream %u: ", stream->id));
  if (length < sizeof prefix && length < event->length &&
      memcmp(event->text, prefix, length) == 0) {
    event->text += length;
    event->length -= length;
  }
}

const char *apply_fail(struct state *s, const struct trace_record *record) {
  struct replay_event *event = &s->r.event;
  if (record->text == NULL) {
    event->text = "(cause not recorded)";
    event->length = strlen(event->text);
  }
  skip_report_prefix(event);
  mark_failed(event->stream);
  if (event->stream->failure == NULL)
    event->stream->failure = replay_string(event->text, event->length);
  return NULL;
}

static void unlink_edge(struct replay_edge *edge) {
  if (edge->is_linked)
    LIST_UNLINK(&edge->source->receivers, edge);
  edge->is_linked = 0;
}

const char *apply_free(struct state *s, const struct trace_record *record) {
  struct replay_stream *stream = s->r.event.stream;
  (void)record;
  if (stream->is_freed)
    return "a stream is freed twice";
  stream->is_freed = 1;
  while (stream->receivers.first != NULL)
    unlink_edge(stream->receivers.first);
  for (struct replay_edge *edge = stream->sources; edge != NULL; edge = edge->next_source)
    unlink_edge(edge);
  return NULL;
}

/* ---- Waits ---- */

static int fd_of_wait(const struct trace_record *record) {
  return record->second == STRM_WAIT_TIMER ? -1 : (int)record->first;
}

const char *apply_descriptor(struct state *s, const struct trace_record *record) {
  s->r.event.stream->fd = (int)record->first;
  if (record->kind == STRM_EV_NOWAIT)
    s->r.event.stream->flags |= FLAG_NOWAIT;
  return NULL;
}

const char *apply_wait_over(struct state *s, const struct trace_record *record) {
  struct replay_wait **link = &s->r.event.stream->waits;
  while (*link != NULL && ((*link)->kind != record->second || (*link)->fd != fd_of_wait(record)))
    link = &(*link)->next_of_stream;
  struct replay_wait *wait = s->r.event.wait = *link;
  if (wait == NULL)
    return NULL;
  *link = wait->next_of_stream;
  LIST_UNLINK(&s->r.waits, wait);
  s->r.waits.count--;
  s->r.event.func = wait->func;
  free(s->over);
  s->over = wait;
  return NULL;
}

/* To wait again for the same thing replaces the first wait. */
const char *apply_arm(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  struct replay_wait *wait = replay_allocate(sizeof *wait);
  *wait = (struct replay_wait){.stream = r->event.stream,
                               .func = r->event.func,
                               .kind = (enum strm_wait_kind)record->second,
                               .fd = fd_of_wait(record),
                               .step = r->step,
                               .time = r->time,
                               .task = r->running != NULL ? r->running->id : 0};
  apply_wait_over(s, record);
  if (wait->kind == STRM_WAIT_TIMER)
    wait->delay_ns = record->first;
  else
    wait->stream->fd = wait->fd;
  wait->next_of_stream = wait->stream->waits;
  wait->stream->waits = r->event.wait = wait;
  r->event.func = wait->func;
  LIST_APPEND(&r->waits, wait);
  r->waits.count++;
  return NULL;
}

/* ---- Starting over ---- */

void forget_graph(struct state *s) {
  struct replay *r = &s->r;
  for (struct replay_wait *wait = r->waits.first, *next; wait != NULL; wait = next) {
    next = wait->next;
    free(wait);
  }
  free(s->over);
  s->over = r->waits.first = r->waits.last = NULL;
  while (r->edge_count > 0)
    free(r->edges[--r->edge_count]);
  r->waits.count = r->stream_count = 0;
}

static void keep(void *stream) {
  (void)stream;
}

void free_streams(struct state *s) {
  tdestroy(s->names, keep);
  for (size_t id = 0; id < s->known_streams; id++) {
    struct replay_stream *stream = s->r.streams[id];
    if (stream->is_named)
      free((char *)stream->name);
    free(stream->failure);
    free(stream);
  }
  free(s->r.streams);
  free(s->r.edges);
}
