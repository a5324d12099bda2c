/* The words for each kind of event. */
#include "viz/narrate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define DETAIL(s, ...) snprintf((s)->detail, sizeof(s)->detail, __VA_ARGS__)

static int say(struct sentence *s, const char *what, const char *why) {
  s->what = what;
  s->why = why;
  return 1;
}

static void detail_text(struct sentence *s, const struct replay_event *e, const char *otherwise) {
  if (e->length > 0)
    text_safe(s->detail, sizeof s->detail, e->text, e->length);
  else
    DETAIL(s, "%s", otherwise);
}

struct label items_label(const struct replay_item *item) {
  struct label label = item->has_text ? item_label(item) : text_label("an item");
  if (item->count > 1)
    snprintf(label.text, sizeof label.text, "a batch of %.20s items",
             count_label(item->count).text);
  return label;
}

struct label wait_label(const struct replay_wait *wait) {
  struct label label;
  if (wait->kind == STRM_WAIT_TIMER)
    snprintf(label.text, sizeof label.text, "a timer of %.20s",
             duration_label((uint64_t)wait->delay_ns).text);
  else
    snprintf(label.text, sizeof label.text, "%s fd %d",
             wait->kind == STRM_WAIT_READ ? "input on" : "room to write on", wait->fd);
  return label;
}

/* ---- Tasks ---- */

static int tell_exec(const struct narrator *n, const struct replay_task *task, struct sentence *s) {
  const char *runs = "The loop runs {callback}.";
  s->step = task->push_step;
  switch (task->kind) {
  case STRM_TASK_ITEM:
    return say(s, "The loop runs {callback} with {item}.",
               "{peer} emitted that in {step}, and now its task has reached the front.");
  case STRM_TASK_CLOSE:
    return say(s, runs, "Its last source closed in {step}, so no more input can come.");
  case STRM_TASK_READY:
    if (task->cause != REPLAY_BY_IO)
      return say(s, runs, "This poll was pushed when its waker was called, in {step}.");
    if (n->has_io_thread)
      return say(s, runs, "The I/O thread pushed it in {step}, when the stream's wait was over.");
    return say(s, runs, "What it waited for happened in {step}, and that pushed this task.");
  default:
    if (task->cause == REPLAY_BY_SETUP)
      return say(s, runs, "Set-up pushed it in {step}, and it is the oldest task in the queue.");
    if (task->cause == REPLAY_BY_THREAD)
      return say(s, runs, "Another thread of the program pushed it in {step}.");
    if (task->pusher != NULL && task->pusher == task->stream)
      return say(s, runs, "The stream pushed this for itself in {step}, and its turn has come.");
    return say(s, runs, "It was pushed in {step}, and it is the oldest task in the queue.");
  }
}

static int tell_ready_push(const struct narrator *n, struct sentence *s) {
  s->step = n->ready.step;
  DETAIL(s, "%s", wait_label(&n->ready).text);
  if (!n->has_io_thread)
    return say(s, "The wait for {detail} is over, so the loop pushes {callback} as {task}.",
               "The wait began in {step}. This run has no I/O thread.");
  return say(s, "The I/O thread ends the wait for {detail}: it pushes {callback} as {task}.",
             "The wait began in {step}. That thread only pushes: it runs no callback.");
}

static int tell_own_push(const struct narrator *n, const struct replay *r, struct sentence *s) {
  const struct replay_task *task = r->event.task;
  if (task->cause == REPLAY_BY_THREAD)
    return say(s, "Another thread pushes {callback} as {task}.",
               "Any thread may push, but only the loop's thread runs callbacks.");
  if (task->stream != NULL && task->stream->mode == REPLAY_PRODUCER && task->stream->execs == 0)
    return say(s, "{callback} is pushed as {task}.",
               "Connecting a producer pushes its `start_func`.");
  if (task->stream == NULL || task->pusher != task->stream)
    return say(s, "{callback} is pushed as {task}.", "");
  return say(s, "{stream} pushes {func} for itself, as {task}.",
             n->reason_to_push != NULL
                 ? n->reason_to_push
                 : "Rather than loop, it returns and queues up again, so others get their turn.");
}

static int tell_item_push(struct narrator *n, struct sentence *s) {
  int is_further_receiver = n->receiver != NULL && n->receiver != s->stream;
  n->receiver = s->stream;
  if (is_further_receiver)
    return say(s, "The same emit pushes {callback} as {task}.",
               "Each receiver gets a task of its own, in the order connected.");
  return say(s, "{peer} emits {item}, which pushes {callback} as {task}.",
             "`strm_emit` runs nothing. The receiver's task joins the queue at `fi`, and waits "
             "for its turn.");
}

static const char *awakening_by(const struct narrator *n, const struct replay_event *push) {
  if (push->thread == n->loop_thread)
    return "The loop wakes after {detail}, as its own wait is over.";
  return push->cause == REPLAY_BY_IO ? "The I/O thread's push wakes the loop, after {detail}."
                                     : "That thread's push wakes the loop, after {detail}.";
}

static int tell_push(struct narrator *n, const struct replay *r, struct sentence *s) {
  const struct replay_task *task = r->event.task;
  if (r->is_asleep && n->awakening == NULL)
    n->awakening = awakening_by(n, &r->event);
  if (task->kind == STRM_TASK_ITEM)
    return tell_item_push(n, s);
  if (task->kind == STRM_TASK_CLOSE)
    return say(
        s, "{callback} is pushed as {task}.",
        "Its last source has closed. This queues up behind the items, so it cannot overtake them.");
  if (task->kind == STRM_TASK_READY && task->cause != REPLAY_BY_IO)
    return say(s, "The wake pushes {callback} as {task}.",
               "A wake runs nothing: it only queues a poll.");
  if (task->kind == STRM_TASK_READY && n->ready.func != NULL)
    return tell_ready_push(n, s);
  return tell_own_push(n, r, s);
}

static int tell_hold(const struct replay_event *e, struct sentence *s) {
  const char *what = "The loop holds {task}, {callback}, aside.";
  s->peer = e->peer;
  if (e->peer == NULL)
    return say(s, what, "{stream} is paused, and its tasks wait until it is resumed.");
  return say(s, what, "{peer} is full. Holding its source keeps the queue from growing for ever.");
}

static int tell_of_task(struct narrator *n, const struct replay *r, struct sentence *s) {
  const struct replay_event *e = &r->event;
  s->task = e->task->id;
  s->peer = e->task->pusher;
  if (e->task->kind == STRM_TASK_ITEM)
    s->item = items_label(&e->task->item);
  switch (e->kind) {
  case STRM_EV_EXEC:
    n->loop_thread = e->thread;
    n->reason_to_push = NULL;
    n->receiver = NULL;
    return tell_exec(n, e->task, s);
  case STRM_EV_PUSH:
    return tell_push(n, r, s);
  case STRM_EV_DROP:
    return say(s, "The loop drops {task}, {callback}.", "Its stream has closed since the push.");
  case STRM_EV_HOLD:
    return tell_hold(e, s);
  case STRM_EV_RELEASE:
    return say(s, "The loop puts {task}, {callback}, back at the front.",
               "What held it is over, and it has waited longest.");
  default:
    return 0;
  }
}

/* ---- Streams ---- */

static void note_emit(struct narrator *n, const struct replay_event *e) {
  n->receiver = NULL;
  n->emitter = e->stream;
  n->emitted = (struct replay_item){.count = (uint32_t)e->count, .is_cut = e->is_cut};
  if (e->text != NULL && e->length <= sizeof n->emitted.text) {
    memcpy(n->emitted.text, e->text, e->length);
    n->emitted.length = (uint8_t)e->length;
    n->emitted.has_text = 1;
  }
}

static int tell_emit(struct narrator *n, const struct replay_event *e, struct sentence *s) {
  note_emit(n, e);
  for (const struct replay_edge *edge = e->stream->receivers.first; edge != NULL; edge = edge->next)
    if (!edge->receiver->is_closed)
      return 0;
  return say(s, "{stream} emits, and nothing is pushed.", "It has no open receiver.");
}

static int tell_close(const struct replay_event *e, struct sentence *s) {
  static const char *const reasons[] = {
      [STRM_CLOSED_DIRECTLY] = "",
      [STRM_CLOSED_BY_SOURCE] = "",
      [STRM_CLOSED_UNWANTED] = "All that it feeds has closed, so nobody wants its output.",
      [STRM_CLOSED_DRY] =
          "The loop has run dry, so it closes the oldest stream that nothing feeds.",
      [STRM_CLOSED_FAILED] = "It ends as failed, so whatever it emits from now on is dropped.",
  };
  return say(s, e->func != NULL ? "{stream} closes, and calls {func}." : "{stream} closes.",
             reasons[e->reason]);
}

static int tell_call(const struct narrator *n, const struct replay_event *e, struct sentence *s) {
  struct replay_item item = n->emitted;
  item.has_text &= item.count == 1 && n->emitter == e->peer;
  item.count = (uint32_t)e->count;
  s->item = items_label(&item);
  return say(s, "{peer} emits {item}, and calls {callback} at once.",
             "This engine fuses a straight chain, so the item never enters the queue.");
}

static int tell_of_stream(struct narrator *n, const struct replay *r, struct sentence *s) {
  const struct replay_event *e = &r->event;
  switch (e->kind) {
  case STRM_EV_NEW:
    return r->is_looping && say(s, "A new stream is made: {stream}.", "");
  case STRM_EV_CONNECT:
    return say(s, "`strm_connect` makes {peer} a receiver of {stream}.", "");
  case STRM_EV_EMIT:
    return tell_emit(n, e, s);
  case STRM_EV_CLOSE:
    return tell_close(e, s);
  case STRM_EV_FAIL:
    detail_text(s, e, "no cause is given");
    return say(s, "{stream} fails: {detail}", "What it emitted before is still delivered.");
  case STRM_EV_COPY:
    detail_text(s, e, "value");
    return say(s, "A shared {detail} is copied before it is changed.",
               "Its other owners must not see the change.");
  case STRM_EV_CALL:
    return tell_call(n, e, s);
  default:
    return 0;
  }
}

/* ---- Stages that wait ---- */

static int tell_suspend(const struct replay_event *e, struct sentence *s) {
  static const char *const places[] = {
      [STRM_STYLE_CALLBACK] = "It keeps its place in its own data, and returns to the loop.",
      [STRM_STYLE_MACHINE] = "Its state machine notes which block comes next, and returns.",
      [STRM_STYLE_COROUTINE] = "Its own stack keeps its place, while the loop goes on.",
      [STRM_STYLE_WAKER] = "Its future keeps its place until it is polled again.",
  };
  detail_text(s, e, "something");
  return say(s, "{stream} suspends, and awaits {detail}.", places[e->style]);
}

static int tell_of_style(const struct replay *r, struct sentence *s) {
  const struct replay_event *e = &r->event;
  switch (e->kind) {
  case STRM_EV_SUSPEND:
    return tell_suspend(e, s);
  case STRM_EV_RESUME:
    return say(s, "{stream} resumes where it left off.", "");
  case STRM_EV_WAKER:
    return e->result != 0 ? say(s, "The waker of {stream} is called, and asks for a poll.", "")
                          : say(s, "The waker of {stream} is called, and pushes nothing.",
                                "One poll answers any number of wakes, and a finished future "
                                "needs none.");
  case STRM_EV_POLL:
    return say(s,
               e->result != 0 ? "The future of {stream} is polled, and is ready."
                              : "The future of {stream} is polled, and is still pending.",
               "");
  default:
    return 0;
  }
}

/* ---- Descriptors ---- */

static int tell_transfer(const struct replay_event *e, struct sentence *s) {
  int is_read = e->kind == STRM_EV_READ;
  if (e->result < 0) {
    DETAIL(s, "fd %" PRId64 ": %s", e->fd, e->result < -4095 ? "error" : strerror((int)-e->result));
    return say(s, is_read ? "{stream} cannot read {detail}." : "{stream} cannot write to {detail}.",
               "");
  }
  if (is_read && e->result == 0) {
    DETAIL(s, "fd %" PRId64, e->fd);
    return say(s, "{stream} reads 0 bytes from {detail}.", "That is the end of its input.");
  }
  DETAIL(s, "%s byte%s %s fd %" PRId64, count_label((uint64_t)e->result).text,
         e->result == 1 ? "" : "s", is_read ? "from" : "to", e->fd);
  return say(s, is_read ? "{stream} reads {detail}." : "{stream} writes {detail}.", "");
}

static int tell_of_io(struct narrator *n, const struct replay *r, struct sentence *s) {
  const struct replay_event *e = &r->event;
  switch (e->kind) {
  case STRM_EV_ARM:
    DETAIL(s, "%s", wait_label(e->wait).text);
    return say(s, "{stream} begins a wait for {detail}, to be followed by {func}.",
               "The callback itself returns: if it blocked, the whole loop would stop.");
  case STRM_EV_NOWAIT:
    n->reason_to_push = "A file is always ready, so there is nothing to wait for.";
    DETAIL(s, "fd %" PRId64, e->fd);
    return say(s, "epoll refuses to watch {detail}, which is not a pipe, socket or terminal.", "");
  case STRM_EV_READY:
    n->ready = e->wait != NULL ? *e->wait : (struct replay_wait){0};
    n->has_io_thread = e->thread != n->loop_thread;
    return 0;
  case STRM_EV_DISARM:
    return say(s, "{stream} gives up its wait.", "");
  case STRM_EV_READ:
  case STRM_EV_WRITE:
    return tell_transfer(e, s);
  default:
    return 0;
  }
}

/* ---- The loop ---- */

static int tell_of_loop(struct narrator *n, const struct replay *r, struct sentence *s) {
  switch (r->event.kind) {
  case STRM_EV_LOOP_START:
    n->loop_thread = r->event.thread;
    detail_text(s, &r->event, "reference");
    return say(s, "`strm_loop` starts, on the {detail} engine.",
               "It will take tasks from `fo`, and run them one at a time.");
  case STRM_EV_SLEEP:
    n->asleep_since = r->time;
    n->awakening = NULL;
    return say(s, "The queue is empty, so the loop sleeps.",
               "It does not end, because a stream still waits.");
  case STRM_EV_WAKE:
    DETAIL(s, "%s", duration_label(r->time - n->asleep_since).text);
    return say(s, n->awakening != NULL ? n->awakening : "The loop wakes after {detail}.", "");
  case STRM_EV_LOOP_END:
    return say(s,
               r->event.result != 0 ? "The loop ends, and `strm_loop` returns 1."
                                    : "The loop ends. A stream failed, so `strm_loop` returns 0.",
               "The queue is empty and nothing is waited for, so no task can ever come again.");
  default:
    return 0;
  }
}

int narrate_event(struct narrator *narrator, const struct replay *r, struct sentence *s) {
  const struct replay_event *e = &r->event;
  *s = (struct sentence){.actor = e->cause, .stream = e->stream, .peer = e->peer, .func = e->func};
  if (e->task != NULL)
    return tell_of_task(narrator, r, s);
  return tell_of_stream(narrator, r, s) || tell_of_style(r, s) || tell_of_io(narrator, r, s) ||
         tell_of_loop(narrator, r, s);
}

struct sentence narrate_setup(void) {
  return (struct sentence){.what = "The program makes its streams, and connects them.",
                           .why = "No callback runs yet. The queue holds tasks: calls to make "
                                  "later, each for one stream.",
                           .actor = REPLAY_BY_SETUP};
}

struct sentence narrate_quiet_end(void) {
  return (struct sentence){
      .what = "The callback returns, and has pushed nothing.", .why = "", .actor = REPLAY_BY_TASK};
}

struct sentence narrate_omission(uint64_t count) {
  struct sentence s = {
      .what = "The step has {detail} like these.", .why = "", .actor = REPLAY_BY_TASK};
  DETAIL(&s, "%s more event%s", count_label(count).text, count == 1 ? "" : "s");
  return s;
}

struct sentence narrate_early_end(const struct replay *r) {
  struct sentence s = {
      .what = "The trace ends here: {detail}.", .why = "", .actor = REPLAY_BY_LOOP};
  text_safe(s.detail, sizeof s.detail, r->partial, strlen(r->partial));
  return s;
}
