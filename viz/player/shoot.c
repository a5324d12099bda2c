/* Turns each sentence of the narrator into a moment, with the state that the runtime was in. */
#include "viz/player/shoot.h"

#include <string.h>

#include "trace/kinds.h"
#include "viz/narrate.h"
#include "viz/player/cast.h"

enum {
  /* No step begins after these. They keep a page under 5 MB, and quick to make. */
  MOST_BYTES = 4500000,
  MOST_EVENTS = 1000000,
  /* A long step is cut short, at so many sentences: in all, of one pattern, and of one pattern
   * about one stream. The first of each pattern is always told. */
  MOST_SENTENCES = 24,
  MOST_ALIKE = 12,
  MOST_REPEATS = 3,
  MOST_WRITES = 100, /* of one step */
  MOST_WAITS = 2,
  ROOM_FOR_SENTENCES = 80, /* more than MOST_SENTENCES and one of each pattern */
};

struct camera {
  struct film *film;
  struct replay *r;
  struct narrator narrator;
  json_t *queue, *held, *waits, *loop, *callee; /* tracks */
  uint64_t events;
  uint64_t told, untold, writes; /* in this step */
  struct {
    const char *what;
    const struct replay_stream *stream;
  } said[ROOM_FOR_SENTENCES];
};

static json_t *new_track(struct film *film, const char *name) {
  json_t *track = json_array();
  json_object_set_new(film->root, name, track);
  return track;
}

/* ---- The state ---- */

/* How many there are; then stream, callback and text of the first few. */
static json_t *list_waits(struct film *film, const struct replay *r) {
  json_t *waits = json_pack("[I]", (json_int_t)r->waits.count);
  const struct replay_wait *wait = r->waits.first;
  for (int i = 0; wait != NULL && i < MOST_WAITS; wait = wait->next, i++)
    json_array_append_new(waits, json_pack("[I,I,I]", cast_stream(film, wait->stream),
                                           cast_func(film, wait->func),
                                           film_text(film, wait_label(wait).text)));
  return waits;
}

static const char *loop_state(const struct replay *r) {
  if (!r->is_looping)
    return r->engine == NULL ? "not started" : "ended";
  if (r->is_asleep)
    return "asleep";
  return r->running != NULL ? "running" : "awake";
}

static void take_state(struct camera *c) {
  struct film *film = c->film;
  const struct replay *r = c->r;
  const struct replay_stream *callee = r->call_depth > 0 ? r->current : NULL;
  film_set(film, c->queue, cast_tasks(film, &r->queue));
  film_set(film, c->held, cast_tasks(film, &r->held));
  film_set(film, c->waits, json_integer(film_intern(film, "waitLists", list_waits(film, r))));
  film_set(film, c->loop, json_integer(film_text(film, loop_state(r))));
  film_set(film, c->callee, json_integer(cast_stream(film, callee)));
}

/* ---- Sentences ---- */

/* What repeats from one sentence to another is its phrase. The rest follows, less trailing 0s.
 * The page takes the item of a task, and the step of an exec's push, from the list of tasks. */
static json_t *encode(struct film *film, const struct sentence *s, const char *kind) {
  static const char *const actors[] = {[REPLAY_BY_SETUP] = "main",
                                       [REPLAY_BY_TASK] = "task",
                                       [REPLAY_BY_IO] = "I/O",
                                       [REPLAY_BY_LOOP] = "loop",
                                       [REPLAY_BY_THREAD] = "thread"};
  json_t *phrase =
      json_pack("[I,I,I,I,I,I,I]", film_text(film, s->what), film_text(film, s->why),
                film_text(film, kind), film_text(film, actors[s->actor]),
                cast_stream(film, s->stream), cast_stream(film, s->peer), cast_func(film, s->func));
  json_int_t fields[] = {film_intern(film, "phrases", phrase), (json_int_t)s->task,
                         film_text(film, s->task == 0 ? s->item.text : ""),
                         film_text(film, s->detail),
                         strcmp(kind, "exec") != 0 ? (json_int_t)s->step : 0};
  size_t count = sizeof fields / sizeof *fields;
  while (count > 1 && fields[count - 1] == 0)
    count--;
  json_t *moment = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append_new(moment, json_integer(fields[i]));
  return moment;
}

static void take_moment(struct camera *c, struct sentence s, const char *kind) {
  take_state(c);
  film_append(c->film, "moments", encode(c->film, &s, kind));
  c->film->moments++;
  if (c->told < ROOM_FOR_SENTENCES) {
    c->said[c->told].what = s.what;
    c->said[c->told++].stream = s.stream;
  }
}

static int is_worth_telling(const struct camera *c, const struct sentence *s) {
  int alike = 0, repeats = 0;
  for (uint64_t i = 0; i < c->told; i++) {
    alike += c->said[i].what == s->what;
    repeats += c->said[i].what == s->what && c->said[i].stream == s->stream;
  }
  if (alike == 0)
    return c->told < ROOM_FOR_SENTENCES;
  return c->told < MOST_SENTENCES && alike < MOST_ALIKE && repeats < MOST_REPEATS;
}

/* ---- Output ---- */

/* One entry for each line, or part of one: moment, stream, text, and whether the line ends. */
static void take_output(struct camera *c, const char *text, size_t length, int is_cut) {
  json_int_t stream = cast_stream(c->film, c->r->event.stream);
  while (length > 0 || is_cut) {
    const char *newline = memchr(text, '\n', length);
    size_t part = newline != NULL ? (size_t)(newline - text) : length;
    json_t *line = film_line(text, part, newline == NULL && is_cut ? "…" : "");
    film_append(c->film, "output",
                json_pack("[I,I,o,i]", (json_int_t)c->film->moments, stream, line,
                          newline != NULL || is_cut));
    if (newline == NULL)
      return;
    text += part + 1;
    length -= part + 1;
  }
}

static void take_write(struct camera *c) {
  const struct replay_event *e = &c->r->event;
  if (e->result <= 0 || e->text == NULL || ++c->writes > MOST_WRITES)
    return;
  take_output(c, e->text, e->length, e->is_cut || c->writes == MOST_WRITES);
}

/* ---- Steps ---- */

static void take_event(struct camera *c) {
  const struct replay_event *e = &c->r->event;
  struct sentence s;
  c->events++;
  cast_follow(c->film, c->r);
  if (e->kind == STRM_EV_WRITE)
    take_write(c);
  if (e->kind == STRM_EV_END && c->told == 1)
    take_moment(c, narrate_quiet_end(), "end");
  if (!narrate_event(&c->narrator, c->r, &s))
    return;
  if (!is_worth_telling(c, &s)) {
    c->untold++;
    return;
  }
  if (e->task != NULL)
    cast_task(c->film, e->task);
  take_moment(c, s, strm_event_kinds[e->kind].name);
}

static void take_step(struct camera *c, uint64_t step) {
  struct replay *r = c->r;
  c->told = c->untold = c->writes = 0;
  replay_set_window(r, step, step);
  if (step == 0)
    take_moment(c, narrate_setup(), "setup");
  while (replay_next_in_window(r)) {
    if (c->film->moments == 0)
      cast_early_streams(c->film, r);
    take_event(c);
  }
  if (c->untold > 0)
    take_moment(c, narrate_omission(c->untold), "omission");
  if (step == r->total.steps && r->partial != NULL)
    take_moment(c, narrate_early_end(r), "cut");
}

uint64_t shoot(struct film *film, struct replay *r, uint64_t from, uint64_t to) {
  struct camera c = {.film = film,
                     .r = r,
                     .queue = new_track(film, "queue"),
                     .held = new_track(film, "held"),
                     .waits = new_track(film, "waits"),
                     .loop = new_track(film, "loop"),
                     .callee = new_track(film, "callee")};
  uint64_t step = from;
  take_step(&c, step);
  while (step < to && film->bytes < MOST_BYTES && c.events < MOST_EVENTS && !r->failed)
    take_step(&c, ++step);
  return step;
}
