/* Replays the life of a task: the queue, the tasks set aside, and what is running. */
#include "trace/replay/state.h"

#include <stdlib.h>

#define UNKNOWN_TASK "it names a task that is not waiting"

/* ---- Finding a waiting task by its id ---- */

static struct replay_task **bucket_of(const struct state *s, uint64_t id) {
  return &s->buckets[id & (s->bucket_count - 1)];
}

static void add_to_bucket(struct state *s, struct replay_task *task) {
  task->next_in_bucket = *bucket_of(s, task->id);
  *bucket_of(s, task->id) = task;
}

static void add_buckets(struct state *s) {
  free(s->buckets);
  s->bucket_count = s->bucket_count > 0 ? 2 * s->bucket_count : 1024;
  s->buckets = replay_allocate(s->bucket_count * sizeof(struct replay_task *));
  for (struct replay_task *task = s->r.queue.first; task != NULL; task = task->next)
    add_to_bucket(s, task);
  for (struct replay_task *task = s->r.held.first; task != NULL; task = task->next)
    add_to_bucket(s, task);
}

/* ---- Moving tasks ---- */

static void name_in_event(struct state *s, struct replay_task *task) {
  s->r.event.task = task;
  s->r.event.stream = task->stream;
  s->r.event.func = task->func;
}

/* Counts a task into, or with -1 out of, the list that `is_held` says it is in. */
static inline void count_task(struct state *s, const struct replay_task *task, int change) {
  (task->is_held ? &s->r.held : &s->r.queue)->count += (uint64_t)change;
  if (task->stream != NULL)
    *(task->is_held ? &task->stream->held : &task->stream->queued) += (uint64_t)change;
  if (change > 0 && s->r.queue.count > s->r.total.max_depth)
    s->r.total.max_depth = s->r.queue.count;
}

/* Takes a waiting task out of its list and its bucket. Returns NULL if there is no such task. */
static inline struct replay_task *take_task(struct state *s, uint64_t id) {
  if (s->bucket_count == 0)
    return NULL;
  struct replay_task **link = bucket_of(s, id);
  while (*link != NULL && (*link)->id != id)
    link = &(*link)->next_in_bucket;
  struct replay_task *task = *link;
  if (task == NULL)
    return NULL;
  *link = task->next_in_bucket;
  struct replay_tasks *list = task->is_held ? &s->r.held : &s->r.queue;
  LIST_UNLINK(list, task);
  count_task(s, task, -1);
  task->is_held = 0;
  name_in_event(s, task);
  return task;
}

/* The task stays readable, since only a later push uses it again. */
static void retire(struct state *s, struct replay_task *task) {
  task->next_in_bucket = s->spare;
  s->spare = task;
}

static void set_origin(struct state *s, struct replay_task *task) {
  const struct emit *emit = &s->threads[s->r.event.thread].emit;
  int is_by_task = s->r.event.cause == REPLAY_BY_TASK;
  task->cause = s->r.event.cause;
  task->cause_task = is_by_task ? s->r.running->id : 0;
  task->push_step = s->r.step;
  task->push_time = s->r.time;
  if (task->kind == STRM_TASK_ITEM) {
    task->pusher = emit->stream;
    task->item = emit->item;
  } else {
    task->pusher = is_by_task ? s->r.current : NULL;
    task->item = (struct replay_item){0};
  }
}

const char *apply_push(struct state *s, const struct trace_record *record) {
  struct replay_stream *stream = stream_at(s, record->stream);
  if (stream == NULL && record->stream != STRM_NO_STREAM)
    return "it names a stream that does not exist";
  if (record->task <= s->last_pushed)
    return "tasks are not numbered in order";
  s->last_pushed = record->task;
  if (s->r.queue.count + s->r.held.count >= s->bucket_count)
    add_buckets(s);
  struct replay_task *task = s->spare != NULL ? s->spare : replay_allocate(sizeof *task);
  s->spare = task->next_in_bucket;
  task->id = record->task;
  task->stream = stream;
  task->func = s->r.event.func;
  task->kind = (enum strm_task_kind)record->first;
  task->exec_time = 0;
  task->held_for = NULL;
  set_origin(s, task);
  add_to_bucket(s, task);
  LIST_APPEND(&s->r.queue, task);
  count_task(s, task, 1);
  name_in_event(s, task);
  s->r.pushes++;
  return NULL;
}

const char *apply_drop(struct state *s, const struct trace_record *record) {
  struct replay_task *task = take_task(s, record->task);
  if (task == NULL)
    return UNKNOWN_TASK;
  retire(s, task);
  return NULL;
}

const char *apply_hold(struct state *s, const struct trace_record *record) {
  struct replay_task *task = take_task(s, record->task);
  if (task == NULL)
    return UNKNOWN_TASK;
  task->is_held = 1;
  task->held_for = s->r.event.peer = stream_at(s, (uint64_t)record->first);
  add_to_bucket(s, task);
  LIST_APPEND(&s->r.held, task);
  count_task(s, task, 1);
  return NULL;
}

const char *apply_release(struct state *s, const struct trace_record *record) {
  struct replay_tasks *queue = &s->r.queue;
  struct replay_task *task = take_task(s, record->task);
  if (task == NULL)
    return UNKNOWN_TASK;
  add_to_bucket(s, task);
  task->prev = NULL;
  task->next = queue->first;
  *(queue->first != NULL ? &queue->first->prev : &queue->last) = task;
  queue->first = task;
  count_task(s, task, 1);
  return NULL;
}

/* ---- Running ---- */

void charge_time(struct state *s) {
  if (s->r.current != NULL)
    s->r.current->busy_ns += s->r.time - s->charged_time;
  s->charged_time = s->r.time;
}

const char *apply_exec(struct state *s, const struct trace_record *record) {
  if (s->r.running != NULL)
    return "a task begins while another is running";
  if (s->r.step >= s->most_steps)
    return "there are more steps than the header says";
  struct replay_task *task = take_task(s, record->task);
  if (task == NULL)
    return UNKNOWN_TASK;
  charge_time(s);
  task->exec_time = s->r.time;
  if (task->stream != NULL)
    task->stream->execs++;
  s->r.running = task;
  s->r.current = task->stream;
  s->r.step++;
  return NULL;
}

const char *apply_end(struct state *s, const struct trace_record *record) {
  struct replay_task *task = s->r.running;
  if (task == NULL || task->id != record->task)
    return "a task ends that is not running";
  charge_time(s);
  name_in_event(s, task);
  retire(s, task);
  s->r.running = NULL;
  s->r.current = NULL;
  s->r.call_depth = 0;
  return NULL;
}

const char *apply_call(struct state *s, const struct trace_record *record) {
  if ((s->r.event.peer = stream_at(s, (uint64_t)record->first)) == NULL)
    return "its source does not exist";
  charge_time(s);
  s->frames = replay_room(s->frames, &s->frame_room, s->r.call_depth, sizeof *s->frames);
  s->frames[s->r.call_depth++] = (struct frame){s->r.current, s->threads[record->thread].emit};
  s->r.current = s->r.event.stream;
  s->r.current->calls++;
  return NULL;
}

const char *apply_return(struct state *s, const struct trace_record *record) {
  if (s->r.call_depth == 0)
    return "a call returns that was never made";
  charge_time(s);
  const struct frame *frame = &s->frames[--s->r.call_depth];
  s->r.current = frame->caller;
  s->threads[record->thread].emit = frame->emit;
  return NULL;
}

void forget_tasks(struct state *s) {
  for (struct replay_task *task = s->r.queue.first; task != NULL; task = task->next)
    retire(s, task);
  for (struct replay_task *task = s->r.held.first; task != NULL; task = task->next)
    retire(s, task);
  free(s->buckets);
  s->buckets = NULL;
  s->bucket_count = 0;
  s->r.queue = s->r.held = (struct replay_tasks){0};
  free(s->r.running);
  for (struct replay_task *next; s->spare != NULL; s->spare = next) {
    next = s->spare->next_in_bucket;
    free(s->spare);
  }
  s->r.running = NULL;
  s->r.current = NULL;
  s->r.call_depth = s->charged_time = s->last_pushed = 0;
}
