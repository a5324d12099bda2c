/* Takes the next record, checks it, and hands it to the rule for its kind. */
#include "trace/kinds.h"
#include "trace/replay/state.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void replay_say(const char *path, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("strm: ", stderr);
  for (; *path != '\0'; path++)
    fputc((unsigned char)*path < ' ' ? '?' : *path, stderr);
  fputs(": ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}

/* ---- Callbacks, which every pass shares ---- */

static const char *apply_note(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  if (record->kind == TRACE_FUNC_NAME && record->func == r->func_count + 1) {
    struct replay_func *func = replay_allocate(sizeof *func);
    func->id = (uint32_t)record->func;
    func->name = replay_string(record->text, record->length);
    r->funcs = replay_room(r->funcs, &s->func_room, r->func_count, sizeof(struct replay_func *));
    r->funcs[r->func_count++] = func;
  }
  if (record->func - 1 >= r->func_count)
    return "callbacks are not numbered in order";
  struct replay_func *func = r->funcs[record->func - 1];
  if (record->kind == TRACE_FUNC_FILE && func->file == NULL) {
    func->file = replay_string(record->text, record->length);
    func->line = (uint32_t)record->first;
  } else if (record->kind == TRACE_FUNC_SOURCE && func->source == NULL) {
    func->source = replay_string(record->text, record->length);
    func->source_line = (uint32_t)record->first;
  }
  return NULL;
}

/* ---- The loop and its threads ---- */

static const char *apply_loop(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  r->is_looping = record->kind == STRM_EV_LOOP_START;
  if (r->is_looping) {
    free(r->engine);
    r->engine = replay_string(record->text, record->length);
    s->loop_thread = r->event.thread;
  }
  r->event.cause = REPLAY_BY_LOOP;
  return NULL;
}

static const char *apply_sleep(struct state *s, const struct trace_record *record) {
  s->r.is_asleep = record->kind == STRM_EV_SLEEP;
  return NULL;
}

static const char *apply_io_thread(struct state *s, const struct trace_record *record) {
  s->threads[record->thread].is_io = 1;
  s->r.event.cause = REPLAY_BY_IO;
  return NULL;
}

static const char *apply_suspend(struct state *s, const struct trace_record *record) {
  s->r.event.stream->is_suspended = record->kind == STRM_EV_SUSPEND;
  return NULL;
}

static event_rule *const rules[EVENT_KINDS] = {
    [STRM_EV_PUSH] = apply_push,         [STRM_EV_EXEC] = apply_exec,
    [STRM_EV_END] = apply_end,           [STRM_EV_DROP] = apply_drop,
    [STRM_EV_HOLD] = apply_hold,         [STRM_EV_RELEASE] = apply_release,
    [STRM_EV_NEW] = apply_new,           [STRM_EV_NAME] = apply_name,
    [STRM_EV_CONNECT] = apply_connect,   [STRM_EV_EMIT] = apply_emit,
    [STRM_EV_CLOSE] = apply_close,       [STRM_EV_FAIL] = apply_fail,
    [STRM_EV_FREE] = apply_free,         [STRM_EV_ARM] = apply_arm,
    [STRM_EV_NOWAIT] = apply_descriptor, [STRM_EV_READY] = apply_wait_over,
    [STRM_EV_DISARM] = apply_wait_over,  [STRM_EV_READ] = apply_descriptor,
    [STRM_EV_WRITE] = apply_descriptor,  [STRM_EV_LOOP_START] = apply_loop,
    [STRM_EV_LOOP_END] = apply_loop,     [STRM_EV_SLEEP] = apply_sleep,
    [STRM_EV_WAKE] = apply_sleep,        [STRM_EV_IO_THREAD] = apply_io_thread,
    [STRM_EV_CALL] = apply_call,         [STRM_EV_RETURN] = apply_return,
    [STRM_EV_SUSPEND] = apply_suspend,   [STRM_EV_RESUME] = apply_suspend,
};

/* An engine with no I/O thread finds a wait ready on the loop's own, and pushes just after. */
static enum replay_cause cause_of(struct state *s, const struct trace_record *record) {
  struct thread *thread = &s->threads[record->thread];
  int is_wake_up = record->kind == STRM_EV_READY ||
                   (record->kind == STRM_EV_PUSH && thread->last_kind == STRM_EV_READY);
  thread->last_kind = record->kind;
  if (thread->is_io || is_wake_up)
    return REPLAY_BY_IO;
  if (record->thread != s->loop_thread)
    return REPLAY_BY_THREAD;
  if (s->r.running != NULL)
    return REPLAY_BY_TASK;
  if (!s->r.is_looping)
    return REPLAY_BY_SETUP;
  /* It also collects other threads' pushes between tasks. */
  return record->kind == STRM_EV_PUSH && record->first == STRM_TASK_POSTED ? REPLAY_BY_THREAD
                                                                           : REPLAY_BY_LOOP;
}

/* ---- One event ---- */

static int is_in_range(const struct event_field *field, int64_t value) {
  return field->word_count == 0 || (uint64_t)value < (uint64_t)field->word_count;
}

static const char *apply_event(struct state *s, const struct trace_record *record) {
  struct replay *r = &s->r;
  struct replay_event *event = &r->event;
  const struct event_kind *kind = &strm_event_kinds[record->kind];
  if (r->events >= s->most_events || s->reader.ticks > s->most_ticks)
    return "it lies beyond the end that the header gives";
  if (!is_in_range(&kind->first, record->first) || !is_in_range(&kind->second, record->second))
    return "a field is out of range";
  if (record->func > r->func_count || (record->func == 0 && kind->needs & NAMES_FUNC))
    return "it names a callback that does not exist";
  event->stream = kind->needs & NAMES_STREAM ? stream_at(s, record->stream) : NULL;
  if (event->stream == NULL && kind->needs & NAMES_STREAM && record->kind != STRM_EV_NEW)
    return "it names a stream that does not exist";

  r->time = ticks_to_ns(s, s->reader.ticks);
  event->kind = (enum strm_event_kind)record->kind;
  event->thread = (uint32_t)record->thread;
  event->cause = cause_of(s, record);
  event->task = NULL;
  event->func = record->func > 0 ? r->funcs[record->func - 1] : NULL;
  event->peer = NULL;
  event->wait = NULL;
  event->first = record->first;
  event->second = record->second;
  event->text = record->text;
  event->length = record->length;
  event->is_cut = record->is_cut;
  return rules[record->kind] != NULL ? rules[record->kind](s, record) : NULL;
}

static const char *add_thread(struct state *s, uint64_t id) {
  if (id != s->thread_count)
    return "threads are not numbered in order";
  s->threads = replay_room(s->threads, &s->thread_room, id, sizeof *s->threads);
  s->threads[s->thread_count++] = (struct thread){0};
  return NULL;
}

static int give_up(struct state *s, const char *damage) {
  if (damage != NULL)
    replay_say(s->r.path, "the trace is damaged at event %" PRIu64 ": %s", s->r.events + 1, damage);
  else
    replay_say(s->r.path, "%s", s->reader.error);
  s->r.failed = 1;
  return 0;
}

/* Applies the next event, unless that would begin a step after `last_step`. */
static int advance(struct state *s, uint64_t last_step) {
  struct trace_record record;
  while (!s->r.failed) {
    int result = reader_peek(&s->reader), kind = *s->reader.at;
    if (result > 0 && (kind != STRM_EV_EXEC || s->r.step < last_step))
      result = reader_next(&s->reader, &record);
    else if (result > 0)
      result = 0;
    if (result <= 0) {
      charge_time(s);
      return result == 0 ? 0 : give_up(s, NULL);
    }
    const char *damage = record.thread < s->thread_count ? NULL : add_thread(s, record.thread);
    int is_event = kind > 0 && kind < EVENT_KINDS;
    if (damage == NULL && is_event)
      damage = apply_event(s, &record);
    else if (kind == 0)
      damage = "a record has no kind";
    else if (damage == NULL && kind >= TRACE_FUNC_NAME && kind <= TRACE_FUNC_SOURCE)
      damage = apply_note(s, &record);
    if (damage != NULL)
      return give_up(s, damage);
    if (is_event) {
      s->r.events++;
      return 1;
    }
  }
  return 0;
}

int replay_next(struct replay *r) {
  return advance((struct state *)r, REPLAY_LAST_STEP);
}

int replay_next_in_window(struct replay *r) {
  while (advance((struct state *)r, r->to < r->total.steps ? r->to : REPLAY_LAST_STEP))
    if (r->step >= r->from)
      return 1;
  return 0;
}
