/* Gathers the facts in one pass, with a few instructions for each event. */
#include "viz/explain/facts.h"

#include <stdlib.h>
#include <string.h>

#include "viz/output.h"

/* A silence is a stall if it lasts this long, and this much longer for each item in hand: a
 * batch, or a sort at the end of the input, may take time in proportion to its size. */
#define SHORTEST_STALL_NS (10 * MILLISECOND)
#define NS_PER_ITEM 20000

/* What the loop's thread was doing at its latest event. */
struct loop_thread {
  uint64_t time;
  const struct replay_stream *current;
  bool is_in_task, is_in_call, is_asleep;
  uint64_t items_in_hand, pushes_before_step;
};

static struct stream_facts *record_of(struct facts *facts, const struct replay_stream *stream) {
  return (struct stream_facts *)facts_of(facts, stream);
}

static bool make_room(struct facts *facts, size_t streams) {
  if (streams <= facts->capacity)
    return true;
  struct stream_facts *larger = reallocarray(facts->streams, 2 * streams, sizeof *larger);
  if (larger == NULL)
    return false;
  memset(larger + facts->capacity, 0, (2 * streams - facts->capacity) * sizeof *larger);
  facts->streams = larger;
  facts->capacity = 2 * streams;
  return true;
}

/* ---- Silences ---- */

static void note_stall(struct facts *facts, const struct loop_thread *loop, uint64_t ns) {
  const struct replay *r = facts->replay;
  const struct replay_task *task = r->event.kind == STRM_EV_END ? r->event.task : r->running;
  uint64_t items = loop->items_in_hand + (r->event.kind == STRM_EV_EMIT ? r->event.count : 0);
  if (task == NULL || (ns - SHORTEST_STALL_NS) / NS_PER_ITEM < items)
    return;
  struct stalls *stalls = &record_of(facts, loop->current)->stalls;
  stalls->count++;
  stalls->total_ns += ns;
  if (ns <= stalls->longest_ns)
    return;
  stalls->longest_ns = ns;
  stalls->task = task->id;
  stalls->step = r->step;
  stalls->func = loop->is_in_call ? loop->current->start_func : task->func;
  stalls->queued = r->queue.count - (r->event.kind == STRM_EV_PUSH);
  stalls->waits = r->waits.count - (r->event.kind == STRM_EV_ARM);
}

/* A silence before a read, or in a writer, is a system call's and no callback's. */
static void note_silence(struct facts *facts, const struct loop_thread *loop, uint64_t ns) {
  const struct replay *r = facts->replay;
  const struct replay_stream *stream = loop->is_in_task ? loop->current : r->event.stream;
  bool is_write = r->event.kind == STRM_EV_WRITE && stream == r->event.stream;
  if (r->event.kind == STRM_EV_READ || r->event.kind == STRM_EV_LOOP_START)
    return;
  if (is_write || (loop->is_in_task && facts_of(facts, stream)->writes > 0))
    record_of(facts, stream)->stalled_in_write_ns += ns;
  else if (loop->is_in_task)
    note_stall(facts, loop, ns);
  else if (r->is_looping && !loop->is_asleep && ns > facts->longest_gap_ns)
    facts->longest_gap_ns = ns;
}

static void follow_loop_thread(struct facts *facts, struct loop_thread *loop) {
  const struct replay *r = facts->replay;
  uint64_t silence = r->time - loop->time;
  if (silence >= SHORTEST_STALL_NS)
    note_silence(facts, loop, silence);
  if (loop->is_asleep)
    facts->asleep_ns += silence;
  loop->time = r->time;
  loop->current = r->current;
  loop->is_in_task = r->running != NULL;
  loop->is_in_call = r->call_depth > 0;
  loop->is_asleep = r->is_asleep;
}

/* ---- Tasks ---- */

static const struct replay_func *running_func(const struct replay *r) {
  if (r->event.cause != REPLAY_BY_TASK || r->running == NULL)
    return NULL;
  return r->call_depth > 0 ? r->current->start_func : r->running->func;
}

static void note_push(struct facts *facts, const struct loop_thread *loop) {
  const struct replay *r = facts->replay;
  const struct replay_stream *stream = r->event.stream;
  if (r->queue.count > facts->max_depth) {
    facts->max_depth = r->queue.count;
    facts->max_depth_step = r->step;
  }
  uint64_t waiting = stream != NULL ? stream->queued + stream->held : r->queue.count;
  struct backlog *backlog = &record_of(facts, stream)->backlog;
  if (waiting > backlog->tasks)
    *backlog = (struct backlog){waiting, r->step, r->event.task->pusher, running_func(r),
                                r->pushes - loop->pushes_before_step};
}

static void note_exec(struct facts *facts, struct loop_thread *loop) {
  const struct replay *r = facts->replay;
  const struct replay_task *task = r->event.task;
  struct stream_facts *record = record_of(facts, task->stream);
  record->last_step = r->step;
  record->last_func = task->func;
  facts->recent[r->step % RECENT_STEPS] = (struct recent_step){task->stream, task->func};
  loop->pushes_before_step = r->pushes;
  loop->items_in_hand = task->item.count;
  if (task->kind == STRM_TASK_CLOSE && task->stream != NULL)
    loop->items_in_hand = task->stream->items_in;
  if (task->kind == STRM_TASK_ITEM || task->kind == STRM_TASK_CLOSE)
    facts->progress_step = r->step;
}

static void note_hold(struct stream_facts *record, const struct replay_stream *receiver) {
  if (receiver == NULL) {
    record->pauses++;
  } else {
    record->holds++;
    record->held_for = receiver;
  }
}

/* ---- Items and bytes ---- */

static void note_emit(struct facts *facts, struct stream_facts *record) {
  uint64_t count = facts->replay->event.count;
  record->emits++;
  if (count > record->largest_batch)
    record->largest_batch = count;
  facts->progress_step = facts->replay->step;
}

static void note_transfer(struct facts *facts, uint64_t *calls, uint64_t *bytes) {
  const struct replay *r = facts->replay;
  ++*calls;
  if (r->event.result > 0) {
    *bytes += r->event.result;
    facts->progress_step = facts->io_step = r->step;
    facts->io_time = r->time;
  }
}

/* ---- Waiting, and being left to wait ---- */

static void note_suspend(const struct replay *r, struct stream_facts *record) {
  record->suspensions++;
  record->suspension = (struct suspension){.is_on = true, .style = r->event.style, .step = r->step};
  if (r->event.text != NULL)
    memcpy(record->suspension.awaits, r->event.text,
           r->event.length < TRACE_ITEM_BYTES ? r->event.length : TRACE_ITEM_BYTES);
}

/* The loop fails a stream, between tasks, when it has run dry with tasks still set aside. */
static void note_stranded(struct facts *facts, const struct replay_stream *stream) {
  struct stream_facts *record = record_of(facts, stream);
  for (const struct replay_task *task = facts->replay->held.first; task != NULL; task = task->next)
    if (task->stream == stream && task->held_for == NULL)
      record->stranded++;
  record->is_abandoned |= record->stranded > 0;
}

static void note_failure(struct facts *facts, struct stream_facts *record) {
  const struct replay_event *event = &facts->replay->event;
  record->is_abandoned |= record->suspension.is_on;
  if (event->cause == REPLAY_BY_LOOP && event->stream->held > 0)
    note_stranded(facts, event->stream);
}

static void note_event(struct facts *facts, struct loop_thread *loop) {
  const struct replay_event *event = &facts->replay->event;
  struct stream_facts *record = record_of(facts, event->stream);
  facts->events[event->kind]++;
  switch (event->kind) {
  case STRM_EV_PUSH:
    note_push(facts, loop);
    break;
  case STRM_EV_EXEC:
    note_exec(facts, loop);
    break;
  case STRM_EV_EMIT:
    note_emit(facts, record);
    loop->items_in_hand += event->count;
    break;
  case STRM_EV_CONNECT:
    record->receivers++;
    break;
  case STRM_EV_CALL:
    loop->items_in_hand = event->count;
    break;
  case STRM_EV_READ:
    note_transfer(facts, &record->reads, &record->bytes_read);
    break;
  case STRM_EV_WRITE:
    note_transfer(facts, &record->writes, &record->bytes_written);
    break;
  case STRM_EV_READY:
    if (event->wait_kind == STRM_WAIT_TIMER)
      facts->progress_step = facts->timer_step = facts->replay->step;
    break;
  case STRM_EV_HOLD:
    note_hold(record, event->peer);
    break;
  case STRM_EV_SUSPEND:
    note_suspend(facts->replay, record);
    break;
  case STRM_EV_RESUME:
    record->resumes++;
    record->suspension.is_on = false;
    break;
  case STRM_EV_POLL:
    record->polls++;
    record->pending_polls += event->result == 0;
    break;
  case STRM_EV_WAKER:
    record->wakes++;
    record->merged_wakes += event->result == 0;
    break;
  case STRM_EV_FAIL:
    note_failure(facts, record);
    break;
  case STRM_EV_CLOSE:
    record->is_abandoned |= record->suspension.is_on && event->reason == STRM_CLOSED_DRY;
    break;
  case STRM_EV_LOOP_END:
    facts->loop_result = event->result != 0;
    break;
  default:
    break;
  }
}

int facts_gather(struct facts *facts, struct replay *r) {
  struct loop_thread loop = {0};
  *facts = (struct facts){.replay = r};
  while (replay_next(r)) {
    if (!make_room(facts, r->stream_count))
      return complain("out of memory");
    if (r->event.cause != REPLAY_BY_IO && r->event.cause != REPLAY_BY_THREAD)
      follow_loop_thread(facts, &loop);
    note_event(facts, &loop);
  }
  return r->failed ? -1 : 0;
}

void facts_free(struct facts *facts) {
  free(facts->streams);
}
