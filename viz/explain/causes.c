/* Follows a task's causes back to the input.
 *
 * A trace reads only forwards, so every task that runs becomes a link that points to its cause,
 * and a link lives while something that stems from it is still to run. A callback loop would make
 * such a chain as long as the run; so repeats are folded as the chain grows. */
#include "viz/explain/explain.h"

#include <inttypes.h>
#include <search.h>
#include <stdbool.h>
#include <stdlib.h>

#include "viz/narrate.h"
#include "viz/phrase.h"

enum {
  FEWEST_FOLDED = 3,  /* shorter repeats are told in full */
  LONGEST_CHAIN = 24, /* a chain that grows past this many links... */
  KEPT_AT_ROOT = 6,   /* ...keeps this many of its oldest */
};

struct link {
  struct replay_task task; /* a copy; first, as the tree is searched with a task for a key */
  uint64_t step;           /* in which it ran, or 0 */
  int64_t bytes_read;      /* in that step, or -1 if it did not read */
  struct replay_wait wait; /* whose end pushed it; else its func is NULL */
  struct link *cause;      /* NULL at the root */
  uint64_t folded;         /* tasks left out between `cause` and this one */
  bool is_repeat;          /* those are laps of one loop */
  uint64_t depth, length;  /* tasks before this one, and links */
  uint64_t owners;         /* links that it caused, tasks that it pushed, and the loop as it runs */
};

struct search {
  struct replay *replay;
  void *tree; /* the living links, by task number */
  struct link *running, *target;
  struct replay_wait ready; /* the wait that has ended last */
};

static int by_number(const void *a, const void *b) {
  uint64_t x = ((const struct replay_task *)a)->id, y = ((const struct replay_task *)b)->id;
  return (x > y) - (x < y);
}

static struct link *find(struct search *search, uint64_t task) {
  struct link **found = tfind(&(struct replay_task){.id = task}, &search->tree, by_number);
  return found != NULL ? *found : NULL;
}

static void release(struct search *search, struct link *link) {
  while (link != NULL && --link->owners == 0) {
    struct link *cause = link->cause;
    tdelete(link, &search->tree, by_number);
    free(link);
    link = cause;
  }
}

/* Returns the link that `link` should point to in place of its cause, or NULL to leave it. */
static struct link *fold_to(struct link *link) {
  struct link *first_lap = NULL, *root_end = NULL;
  for (struct link *older = link->cause; older != NULL; older = older->cause) {
    if (older->task.func == link->task.func && older->task.stream == link->task.stream)
      first_lap = older;
    if (older->length + 1 == KEPT_AT_ROOT)
      root_end = older;
  }
  link->is_repeat = first_lap != NULL && link->depth - first_lap->depth > FEWEST_FOLDED;
  return link->is_repeat ? first_lap : link->length >= LONGEST_CHAIN ? root_end : NULL;
}

static void fold(struct search *search, struct link *link) {
  struct link *older = fold_to(link), *cause = link->cause;
  if (older == NULL)
    return;
  older->owners++;
  link->cause = older;
  link->folded = link->depth - older->depth - 1;
  link->length = older->length + 1;
  release(search, cause);
}

/* The link takes over the task's share in its cause. Returns NULL if memory has run out. */
static struct link *new_link(struct search *search, const struct replay_task *task) {
  struct link *link = malloc(sizeof *link), *cause = find(search, task->cause_task);
  if (link == NULL)
    return NULL;
  *link = (struct link){.task = *task, .bytes_read = -1, .cause = cause, .owners = 1};
  if (task->cause == REPLAY_BY_IO)
    link->wait = search->ready;
  if (cause != NULL) {
    link->depth = cause->depth + 1;
    link->length = cause->length + 1;
  }
  if (tsearch(link, &search->tree, by_number) != NULL)
    return link;
  free(link);
  return NULL;
}

/* A task becomes a link when it runs. The target does so at its push, and so does a task that
 * ends a wait, because only then is that wait known. */
static bool follow_push(struct search *search, const struct replay_task *task, uint64_t wanted) {
  if (search->running != NULL && task->cause_task == search->running->task.id)
    search->running->owners++;
  if (task->id == wanted)
    return (search->target = new_link(search, task)) != NULL;
  return task->cause != REPLAY_BY_IO || new_link(search, task) != NULL;
}

static bool follow_exec(struct search *search, const struct replay_task *task) {
  search->running = task->cause == REPLAY_BY_IO ? find(search, task->id) : new_link(search, task);
  if (search->running == NULL)
    return false;
  search->running->step = search->replay->step;
  fold(search, search->running);
  return true;
}

/* Returns false if memory has run out. */
static bool follow_event(struct search *search, uint64_t wanted) {
  const struct replay_event *event = &search->replay->event;
  struct link *running = search->running;
  switch (event->kind) {
  case STRM_EV_PUSH:
    return follow_push(search, event->task, wanted);
  case STRM_EV_EXEC:
    return follow_exec(search, event->task);
  case STRM_EV_READY:
    search->ready = event->wait != NULL ? *event->wait : (struct replay_wait){0};
    return true;
  case STRM_EV_END:
    release(search, running);
    search->running = NULL;
    return true;
  case STRM_EV_DROP:
    release(search, find(search, event->task->cause == REPLAY_BY_IO ? event->task->id
                                                                    : event->task->cause_task));
    return true;
  case STRM_EV_READ:
    if (running != NULL && event->result >= 0)
      running->bytes_read = event->result;
    return true;
  default:
    return true;
  }
}

/* ---- Telling ---- */

/* Reads on from the target's push, until it is known what became of it. */
static struct phrase fate_of(struct replay *r, uint64_t task) {
  const char *held = "";
  while (replay_next(r)) {
    if (r->event.task == NULL || r->event.task->id != task)
      continue;
    if (r->event.kind == STRM_EV_HOLD)
      held = ", after it had been set aside";
    if (r->event.kind == STRM_EV_EXEC)
      return phrase("ran in step %" PRIu64 "%s", r->step, held);
    if (r->event.kind == STRM_EV_DROP)
      return phrase("was dropped after step %" PRIu64 ", because its stream had closed", r->step);
  }
  return phrase("had not run when the trace ended");
}

static struct phrase motive_of(const struct replay_task *task) {
  struct label pusher = stream_label(task->pusher), stream = stream_label(task->stream);
  if (task->kind == STRM_TASK_ITEM)
    return phrase("%s emitted an item", task->pusher != NULL ? pusher.text : "its source");
  if (task->kind == STRM_TASK_CLOSE)
    return phrase("the last source of %s had closed", stream.text);
  if (task->stream != NULL && task->pusher == task->stream)
    return phrase("%s had more to do", stream.text);
  if (task->kind == STRM_TASK_READY)
    return phrase("%s woke it", task->pusher != NULL ? pusher.text : "the program");
  if (task->cause == REPLAY_BY_SETUP && task->stream != NULL &&
      task->func == task->stream->start_func)
    return phrase("a producer starts when it is first connected");
  return phrase("%s asked for it", task->pusher != NULL ? pusher.text : "the program");
}

static void tell_root(const struct link *link, struct output *out) {
  const struct replay_task *task = &link->task;
  if (link->wait.func != NULL)
    say(out, "was pushed when the wait for %s ended, which %s began in step %" PRIu64 ".",
        wait_label(&link->wait).text, stream_label(task->stream).text, link->wait.step);
  else if (task->cause == REPLAY_BY_SETUP)
    say(out, "was pushed during set-up, because %s.", motive_of(task).text);
  else if (task->cause == REPLAY_BY_LOOP)
    say(out, "was pushed by the loop itself after step %" PRIu64 ", because %s.", task->push_step,
        motive_of(task).text);
  else
    say(out, "was pushed by another thread, after step %" PRIu64 ".", task->push_step);
}

static void tell_link(const struct link *link, struct output *out) {
  if (link->step != 0)
    fprintf(out->file, "%s, in step %" PRIu64 ",\n", task_phrase(&link->task).text, link->step);
  if (link->bytes_read > 0)
    say(out, "read %s of input, and", counted(link->bytes_read, "byte").text);
  if (link->bytes_read == 0)
    say(out, "found the end of the input, and");
  if (link->cause == NULL)
    tell_root(link, out);
  else if (link->folded > 0)
    say(out, "goes back through %s%s to", counted(link->folded, "more task").text,
        link->is_repeat ? " of the same loop of callbacks" : "");
  else
    say(out, "was pushed, because %s, by", motive_of(&link->task).text);
}

static void tell_chain(struct replay *r, const struct link *target, struct output *out) {
  struct phrase fate = fate_of(r, target->task.id);
  say_heading(out, phrase("Task %" PRIu64 " %s. It ends a chain of %s.", target->task.id, fate.text,
                          counted(target->depth + 1, "task").text)
                       .text);
  if (r->partial != NULL)
    fprintf(out->file, "This trace is partial: %s.\n", safe_phrase(r->partial).text);
  fprintf(out->file, "\n%s\n", task_phrase(&target->task).text);
  for (const struct link *link = target; link != NULL; link = link->cause)
    tell_link(link, out);
}

int explain_task(struct replay *r, uint64_t task, struct output *out) {
  struct search search = {.replay = r};
  int status = 0;
  while (status == 0 && search.target == NULL && replay_next(r))
    if (!follow_event(&search, task))
      status = complain("out of memory");
  if (search.target != NULL)
    tell_chain(r, search.target, out);
  else if (status == 0 && !r->failed)
    status = complain("%s has no task %" PRIu64 ": its %s are numbered from 1", r->path, task,
                      counted(r->pushes, "task").text);
  tdestroy(search.tree, free);
  return r->failed ? -1 : status;
}
