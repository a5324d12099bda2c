/* Walks two replays in step with each other, until their orders part. */
#include "viz/diff.h"

#include <stdbool.h>
#include <string.h>

/* Counts events up to the next exec, and returns its task. Returns NULL at the end. */
static const struct replay_task *next_step(struct diff_run *run) {
  struct replay *r = run->replay;
  while (replay_next_in_window(r)) {
    run->events[r->event.kind]++;
    run->last_time = r->time;
    if (r->event.kind == STRM_EV_EMIT)
      run->items += r->event.count;
    if (r->queue.count > run->max_depth)
      run->max_depth = r->queue.count;
    if (r->event.kind != STRM_EV_EXEC)
      continue;
    if (r->step == r->from)
      run->first_time = r->time;
    return r->event.task;
  }
  return NULL;
}

static uint32_t stream_of(const struct replay_task *task) {
  return task->stream != NULL ? task->stream->id : STRM_NO_STREAM;
}

static bool is_same_step(const struct replay_task *a, const struct replay_task *b) {
  return a != NULL && b != NULL && stream_of(a) == stream_of(b) &&
         strcmp(a->func->name, b->func->name) == 0;
}

static bool items_differ(const struct replay_item *a, const struct replay_item *b) {
  return a->has_text && b->has_text &&
         (a->length != b->length || memcmp(a->text, b->text, a->length) != 0);
}

static void finish_run(struct diff_run *run, const struct replay_task *task) {
  for (; task != NULL; task = next_step(run))
    if (run->after_count < DIFF_CONTEXT)
      run->after[run->after_count++] = *task;
}

int diff_traces(struct diff *diff, struct replay *a, struct replay *b) {
  *diff = (struct diff){.runs = {{.replay = a}, {.replay = b}}};
  const struct replay_task *left, *right;
  while (left = next_step(&diff->runs[0]), right = next_step(&diff->runs[1]),
         is_same_step(left, right)) {
    diff->runs[0].before[diff->agreed % DIFF_CONTEXT] = *left;
    diff->runs[1].before[diff->agreed % DIFF_CONTEXT] = *right;
    diff->agreed++;
    if (diff->item_step == 0 && items_differ(&left->item, &right->item))
      diff->item_step = a->step;
  }
  if (left != NULL || right != NULL)
    diff->step = left != NULL ? a->step : b->step;
  finish_run(&diff->runs[0], left);
  finish_run(&diff->runs[1], right);
  return a->failed || b->failed ? -1 : 0;
}
