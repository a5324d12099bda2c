/* The replay counts items, execs and time from the start of the run. This takes off what came
 * before the window, and adds the sizes of batches. */
#include "viz/graph/traffic.h"

#include "viz/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MOST_FLOWS 60

struct tally {
  uint64_t execs_before, busy_ns_before;
  uint64_t calls, holds;
  const struct replay_stream *caller; /* of the latest fused call */
  uint64_t emits, emitted, largest_emit;
  int group;
};

struct pass {
  struct tally *tallies; /* by stream */
  size_t room;
  uint64_t *items_before; /* by edge */
  size_t edges_before;
};

static int make_room(struct pass *p, size_t streams) {
  struct tally *grown = reallocarray(p->tallies, 2 * streams + 1, sizeof *grown);
  if (grown == NULL) {
    complain("out of memory");
    return -1;
  }
  memset(grown + p->room, 0, (2 * streams + 1 - p->room) * sizeof *grown);
  p->tallies = grown;
  p->room = 2 * streams + 1;
  return 0;
}

/* The latest event is the first of the window. */
static int note_start(struct pass *p, const struct replay *r) {
  if (make_room(p, r->stream_count) != 0)
    return -1;
  if ((p->items_before = calloc(r->edge_count + 1, sizeof *p->items_before)) == NULL) {
    complain("out of memory");
    return -1;
  }
  for (size_t id = 0; id < r->stream_count; id++) {
    const struct replay_stream *stream = r->streams[id];
    p->tallies[id].execs_before =
        stream->execs - (r->event.kind == STRM_EV_EXEC && r->event.stream == stream);
    p->tallies[id].busy_ns_before = stream->busy_ns;
  }
  for (; p->edges_before < r->edge_count; p->edges_before++)
    p->items_before[p->edges_before] = r->edges[p->edges_before]->items;
  return 0;
}

static int replay_window(struct pass *p, struct replay *r) {
  const struct replay_event *e = &r->event;
  int has_event = replay_next_in_window(r);
  if (note_start(p, r) != 0)
    return -1;
  for (; has_event; has_event = replay_next_in_window(r)) {
    if (r->stream_count > p->room && make_room(p, r->stream_count) != 0)
      return -1;
    if (e->kind == STRM_EV_EMIT) {
      struct tally *tally = &p->tallies[e->stream->id];
      tally->emits++;
      tally->emitted += (uint64_t)e->count;
      tally->largest_emit = MAX(tally->largest_emit, (uint64_t)e->count);
    } else if (e->kind == STRM_EV_CALL) {
      p->tallies[e->stream->id].calls++;
      p->tallies[e->stream->id].caller = e->peer;
    } else if (e->kind == STRM_EV_HOLD && e->stream != NULL) {
      p->tallies[e->stream->id].holds++;
    }
  }
  return r->failed ? -1 : 0;
}

static int are_alike(const struct replay_stream *a, const struct replay_stream *b,
                     enum grouping grouping) {
  return grouping != GROUP_SINGLY && a->mode == b->mode &&
         (grouping > GROUP_BY_CALLBACK || a->start_func == b->start_func) &&
         (grouping > GROUP_BY_NAME || strcmp(a->name, b->name) == 0);
}

/* Returns 0 if the groups are too many. */
static int add_stream(struct traffic *t, const struct replay_stream *stream, struct tally *tally) {
  int at = 0;
  while (at < t->count && !are_alike(t->groups[at].first, stream, t->grouping))
    at++;
  if (at == MOST_GROUPS)
    return 0;
  struct group *group = &t->groups[tally->group = at];
  if (at == t->count)
    t->groups[t->count++].first = stream;
  if (stream->is_failed && group->failed++ == 0)
    group->first_failed = stream;
  group->streams++;
  group->execs += stream->execs - tally->execs_before;
  group->calls += tally->calls;
  group->holds += tally->holds;
  group->busy_ns += stream->busy_ns - tally->busy_ns_before;
  t->busy_ns += stream->busy_ns - tally->busy_ns_before;
  return 1;
}

/* Returns 1 if it is the first edge between its two groups. */
static int add_edge(struct traffic *t, const struct pass *p, const struct replay_edge *edge,
                    uint64_t before) {
  const struct tally *source = &p->tallies[edge->source->id];
  const struct tally *receiver = &p->tallies[edge->receiver->id];
  struct flow *flow = &t->flows[source->group][receiver->group];
  flow->items += edge->items - before;
  flow->calls += receiver->caller == edge->source ? receiver->calls : 0;
  if (edge->items > before) {
    flow->batches += source->emits;
    flow->batched_items += source->emitted;
    flow->largest_batch = MAX(flow->largest_batch, source->largest_emit);
  }
  return flow->edges++ == 0;
}

static int try_grouping(struct traffic *t, struct pass *p, const struct replay *r,
                        enum grouping grouping) {
  *t = (struct traffic){.grouping = grouping};
  for (size_t id = 0; id < r->stream_count; id++)
    if (!add_stream(t, r->streams[id], &p->tallies[id]))
      return 0;
  int flows = 0;
  for (size_t i = 0; i < r->edge_count; i++)
    flows += add_edge(t, p, r->edges[i], i < p->edges_before ? p->items_before[i] : 0);
  return flows <= MOST_FLOWS;
}

int traffic_measure(struct replay *r, struct traffic *traffic) {
  struct pass p = {0};
  int status = replay_window(&p, r);
  /* There are three roles, so the last grouping always fits. */
  for (enum grouping grouping = GROUP_SINGLY;
       status == 0 && !try_grouping(traffic, &p, r, grouping);)
    grouping++;
  free(p.tallies);
  free(p.items_before);
  return status;
}
