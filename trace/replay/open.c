/* Opens, rewinds and closes a replay, and works out how its trace ended. */
#include "trace/replay/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_TICK_NS 1024
#define LONGEST_RUN_NS (UINT64_C(1) << 58) /* nine years */

static enum replay_ending ending_of(const struct reader *reader) {
  static const enum replay_ending endings[] = {[TRACE_COMPLETE] = REPLAY_COMPLETE,
                                               [TRACE_EXITED] = REPLAY_EXITED,
                                               [TRACE_AT_LIMIT] = REPLAY_LIMIT,
                                               [TRACE_DISK_FULL] = REPLAY_DISK_FULL};
  if (reader->is_truncated)
    return REPLAY_TRUNCATED;
  if (reader->header.state == TRACE_RECORDING)
    return reader->is_growing ? REPLAY_GROWING : REPLAY_KILLED;
  return endings[reader->header.state];
}

/* Call at the last event. A callback's name is shown only if it is plain, so the words are safe. */
static void describe_ending(struct state *s) {
  static const char *const reasons[] = {
      [REPLAY_KILLED] = "the program was killed or crashed",
      [REPLAY_EXITED] = "the program called exit()",
      [REPLAY_LIMIT] = "recording stopped at the size limit",
      [REPLAY_DISK_FULL] = "recording stopped on a full disk or another write error",
      [REPLAY_TRUNCATED] = "the file is truncated",
      [REPLAY_GROWING] = "it is still being written",
  };
  struct replay *r = &s->r;
  char place[160] = "";
  if (r->ending == REPLAY_KILLED || r->ending == REPLAY_EXITED) {
    const char *name = r->running != NULL ? r->running->func->name : "";
    int plain =
        (int)strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (r->running != NULL)
      snprintf(place, sizeof place, " in task %" PRIu64 " (%.*s)", r->running->id,
               plain < 100 ? plain : 100, name);
    else
      snprintf(place, sizeof place, " %s",
               r->is_asleep    ? "while the loop was asleep"
               : r->is_looping ? "between tasks"
                               : "outside the loop");
  }
  snprintf(s->partial, sizeof s->partial, "%s%s", reasons[r->ending], place);
  r->partial = s->partial;
}

/* Viewers size their work by the totals, so no event may go beyond them. */
static void set_totals(struct state *s, uint64_t steps, uint64_t events, uint64_t ticks) {
  s->r.total.steps = s->r.to = s->most_steps = steps;
  s->r.total.events = s->most_events = events;
  s->r.total.time = ticks_to_ns(s, ticks);
  s->most_ticks = ticks;
}

/* A complete trace has its totals in its header. Any other must be read to the end. */
static int find_totals(struct state *s) {
  const struct trace_header *header = &s->reader.header;
  double tick_ns = header->ticks > 0 ? (double)header->ns / (double)header->ticks : 1;
  int is_sound = tick_ns <= LONGEST_TICK_NS;
  s->tick_ns = is_sound ? (uint64_t)(tick_ns * 0x1p32) : 0;
  uint64_t most_ticks = LONGEST_RUN_NS / ((s->tick_ns >> 32) + 1);
  if (s->r.ending == REPLAY_COMPLETE)
    is_sound &= header->steps <= header->events && header->events <= header->length &&
                header->last_tick <= most_ticks;
  if (!is_sound) {
    replay_say(s->r.path, "the trace is damaged: its header has impossible totals");
    return -1;
  }
  if (s->r.ending == REPLAY_COMPLETE) {
    set_totals(s, header->steps, header->events, header->last_tick);
    return 0;
  }
  set_totals(s, UINT64_MAX, UINT64_MAX, most_ticks);
  uint64_t ticks = 0;
  while (replay_next(&s->r))
    ticks = s->reader.ticks;
  set_totals(s, s->r.step, s->r.events, ticks);
  describe_ending(s);
  replay_rewind(&s->r);
  return s->r.failed ? -1 : 0;
}

struct replay *replay_open(const char *path) {
  struct state *s = replay_allocate(sizeof *s);
  struct replay *r = &s->r;
  if (reader_open(&s->reader, path) != 0) {
    replay_say(path, "%s", s->reader.error);
    free(s);
    return NULL;
  }
  r->path = path;
  memcpy(r->program, s->reader.header.program, sizeof r->program - 1);
  r->has_items = s->reader.header.has_items != 0;
  r->ending = ending_of(&s->reader);
  if (find_totals(s) != 0) {
    replay_close(r);
    return NULL;
  }
  return r;
}

void replay_rewind(struct replay *r) {
  struct state *s = (struct state *)r;
  if (r->events > s->furthest_event)
    s->furthest_event = r->events;
  forget_tasks(s);
  forget_graph(s);
  reader_rewind(&s->reader);
  free(r->engine);
  r->engine = NULL;
  r->event = (struct replay_event){0};
  r->events = r->step = r->time = r->pushes = 0;
  r->is_looping = r->is_asleep = 0;
  s->thread_count = s->loop_thread = 0;
}

void replay_survey(struct replay *r) {
  if (((struct state *)r)->furthest_event < r->total.events)
    while (replay_next(r))
      continue;
  replay_rewind(r);
}

int replay_set_window(struct replay *r, uint64_t from, uint64_t to) {
  if (from > r->total.steps) {
    replay_say(r->path, "there is no step %" PRIu64 "; the trace has steps 0 to %" PRIu64, from,
               r->total.steps);
    return -1;
  }
  r->from = from;
  r->to = to < r->total.steps ? to : r->total.steps;
  return 0;
}

int replay_close(struct replay *r) {
  struct state *s = (struct state *)r;
  if (r == NULL)
    return 0;
  int status = r->failed ? -1 : 0;
  replay_rewind(r);
  free_streams(s);
  for (size_t i = 0; i < r->func_count; i++) {
    free(r->funcs[i]->name);
    free(r->funcs[i]->file);
    free(r->funcs[i]->source);
    free(r->funcs[i]);
  }
  free(r->funcs);
  free(s->frames);
  free(s->threads);
  reader_close(&s->reader);
  free(s);
  return status;
}
