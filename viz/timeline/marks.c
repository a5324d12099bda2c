/* The marks of a detailed chart. Each event moves `now` on by the pixels that its symbol needs,
 * so that the step axis can give every step just enough room. */
#include "viz/timeline/marks.h"

#include <string.h>
#include <sys/param.h>

#define SYMBOL_ROOM 22
#define SLEEP_ROOM 112
#define LETTER_ROOM 7
#define NOTE_COLUMNS 13

static void advance(struct chart *chart, int pixels) {
  chart->now.offset += pixels;
  chart->room[chart->now.step][chart->now.part] = chart->now.offset;
}

static void copy_clipped(char *to, size_t size, const char *text, int columns) {
  struct phrase fitted = clipped(text, columns);
  text_safe(to, size, fitted.text, strlen(fitted.text));
}

static void set_name(struct mark *mark, const char *name) {
  copy_clipped(mark->name, sizeof mark->name, name, 24);
}

static void set_note(struct mark *mark, const char *note) {
  copy_clipped(mark->note, sizeof mark->note, note, NOTE_COLUMNS);
}

static struct mark *begin(struct chart *chart, enum mark_kind kind, int lane, uint64_t key) {
  if (chart->mark_count == MOST_MARKS) {
    chart->is_detailed = 0;
    chart->mark_count--; /* the last one is written over, and none is drawn */
  }
  struct mark *mark = &chart->marks[chart->mark_count++];
  *mark = (struct mark){.kind = kind,
                        .lane = lane,
                        .key = key,
                        .from = chart->now,
                        .to = chart->now,
                        .is_open = kind < MARK_READY};
  return mark;
}

static struct mark *find_open(struct chart *chart, enum mark_kind kind, uint64_t key) {
  for (struct mark *mark = marks_end(chart); mark-- > chart->marks;)
    if (mark->is_open && mark->kind == kind && mark->key == key)
      return mark;
  return NULL;
}

/* What has no open mark began before the window. */
static struct mark *open_mark(struct chart *chart, enum mark_kind kind, int lane, uint64_t key) {
  struct mark *mark = find_open(chart, kind, key);
  if (mark == NULL) {
    mark = begin(chart, kind, lane, key);
    mark->from = (struct moment){.time = chart->start_time};
  }
  return mark;
}

static struct mark *end(struct chart *chart, enum mark_kind kind, int lane, uint64_t key) {
  struct mark *mark = open_mark(chart, kind, lane, key);
  mark->to = chart->now;
  mark->is_open = 0;
  return mark;
}

static void end_if_open(struct chart *chart, enum mark_kind kind, uint64_t key) {
  if (find_open(chart, kind, key) != NULL)
    end(chart, kind, LANE_NONE, key);
}

/* Leaves room on both sides of a symbol. */
static struct mark *add_symbol(struct chart *chart, enum mark_kind kind, int lane, uint64_t key) {
  advance(chart, SYMBOL_ROOM / 2 + (chart->now.offset == 0 ? 4 : 0));
  struct mark *mark = begin(chart, kind, lane, key);
  advance(chart, SYMBOL_ROOM / 2);
  return mark;
}

/* Ends a box that is wide enough for its words, and spreads what happened in a task over it. */
static void end_box(struct chart *chart, enum mark_kind kind, int lane, uint64_t key) {
  struct mark *box = end(chart, kind, lane, key);
  int wanted = MAX(text_width(box->name), text_width(box->note)) * LETTER_ROOM + 8;
  int missing = MAX(0, box->from.offset + wanted - chart->now.offset);
  for (struct mark *inner = box + 1; inner < marks_end(chart); inner++) {
    inner->from.offset += inner->from.offset > box->from.offset ? missing / 2 : 0;
    inner->to.offset += inner->to.offset > box->from.offset ? missing / 2 : 0;
  }
  advance(chart, missing);
  box->to = chart->now;
}

static void end_task(struct chart *chart, int lane, uint64_t task) {
  end_box(chart, MARK_RUN, lane, task);
  chart->now.part = IN_GAP;
  chart->now.offset = 0;
}

/* The second line of the box that is running says what it took, read or wrote. */
static void note_on_box(struct chart *chart, int lane, const char *note) {
  for (struct mark *mark = marks_end(chart); mark-- > chart->marks;)
    if (mark->is_open && mark->lane == lane &&
        (mark->kind == MARK_RUN || mark->kind == MARK_CALL)) {
      if (mark->note[0] == '\0')
        set_note(mark, note);
      return;
    }
}

static void add_exec(struct chart *chart, const struct replay_task *task, int lane) {
  chart->now =
      (struct moment){.time = chart->r->time, .step = (int)(chart->r->step - chart->r->from)};
  end(chart, MARK_QUEUED, lane, task->id);
  struct mark *run = begin(chart, MARK_RUN, lane, task->id);
  set_name(run, text_label(task->func->name).text);
  set_note(run, task->item.count > 1 ? counted(task->item.count, "item").text
                                     : item_label(&task->item).text);
}

static void add_push(struct chart *chart, const struct replay_task *task, int lane, int actor) {
  const struct mark *last = &chart->marks[MAX(chart->mark_count, 1) - 1];
  struct moment ready = last->from;
  int follows_ready = actor == LANE_IO && last->kind == MARK_READY;
  struct mark *mark = (follows_ready ? begin : add_symbol)(chart, MARK_QUEUED, lane, task->id);
  if (follows_ready)
    mark->from = ready;
  mark->cause = actor;
}

static void add_call(struct chart *chart, const struct replay_event *e, int lane, int actor) {
  advance(chart, 8);
  struct mark *call = begin(chart, MARK_CALL, lane, e->stream->id);
  call->cause = actor;
  set_name(call, e->count > 1 ? counted((uint64_t)e->count, "item").text : "call");
}

/* The loop wakes because of the first push since it fell asleep. */
static void add_wake(struct chart *chart) {
  struct mark *sleep = end(chart, MARK_SLEEP, LANE_LOOP, 0);
  set_name(sleep, phrase("asleep %s", duration_label(sleep->to.time - sleep->from.time).text).text);
  for (const struct mark *mark = sleep; mark < marks_end(chart); mark++)
    if (mark->kind == MARK_QUEUED && mark->cause == LANE_IO && mark->from.part == IN_GAP &&
        mark->from.step == chart->now.step) {
      sleep->cause = LANE_IO;
      sleep->to.offset = mark->from.offset;
      return;
    }
}

static void add_ready(struct chart *chart, const struct replay_event *e) {
  struct moment at = add_symbol(chart, MARK_READY, LANE_IO, 0)->from;
  struct mark *wait = find_open(chart, MARK_WAIT, (uintptr_t)e->wait);
  if (wait != NULL) {
    wait->to = at;
    wait->is_open = 0;
  }
}

static void add_transfer(struct chart *chart, const struct replay_event *e, int lane) {
  if (e->kind == STRM_EV_READ && e->result == 0)
    note_on_box(chart, lane, "no more");
  else if (e->kind == STRM_EV_WRITE && e->text != NULL && e->length <= NOTE_COLUMNS)
    note_on_box(chart, lane, phrase("\"%s\"", event_text(e).text).text);
  else if (e->result > 0)
    note_on_box(chart, lane, counted((uint64_t)e->result, "byte").text);
}

static void add_suspend(struct chart *chart, const struct replay_event *e, int lane) {
  struct mark *mark = add_symbol(chart, MARK_SUSPENDED, lane, e->stream->id);
  if (e->length > 0)
    set_name(mark, phrase("awaits %s", event_text(e).text).text);
  if (e->style == STRM_STYLE_MACHINE)
    set_note(mark, phrase("state %s", count_label((uint64_t)e->state).text).text);
}

static void add_depth(struct chart *chart) {
  const struct mark *last = &chart->marks[MAX(chart->mark_count, 1) - 1];
  struct moment at = chart->r->event.kind == STRM_EV_PUSH ? last->from : chart->now;
  struct mark *depth = begin(chart, MARK_DEPTH, LANE_NONE, 0);
  depth->from = at;
  depth->queued = chart->r->queue.count;
  depth->held = chart->r->held.count;
}

static void add_queue_event(struct chart *chart, const struct replay_event *e, int lane,
                            int actor) {
  if (e->kind == STRM_EV_PUSH) {
    add_push(chart, e->task, lane, actor);
  } else if (e->kind == STRM_EV_EXEC) {
    add_exec(chart, e->task, lane);
  } else if (e->kind == STRM_EV_HOLD) {
    advance(chart, chart->now.offset < SYMBOL_ROOM ? 4 : 0);
    open_mark(chart, MARK_QUEUED, lane, e->task->id);
    begin(chart, MARK_HELD, lane, e->task->id);
  } else if (e->kind == STRM_EV_RELEASE) {
    open_mark(chart, MARK_QUEUED, lane, e->task->id);
    end(chart, MARK_HELD, lane, e->task->id);
  } else {
    struct moment at = add_symbol(chart, MARK_DROP, lane, e->task->id)->from;
    end_if_open(chart, MARK_HELD, e->task->id);
    end(chart, MARK_QUEUED, lane, e->task->id)->to = at;
  }
  add_depth(chart);
}

void marks_add_event(struct chart *chart, int lane, int actor) {
  const struct replay_event *e = &chart->r->event;
  chart->now.time = chart->r->time;
  if (chart->r->events == 1 && chart->r->step == 0)
    set_name(begin(chart, MARK_RUN, LANE_LOOP, 0), "set-up");
  if (chart->r->step == 0 && e->kind == STRM_EV_LOOP_START && chart->now.part == IN_TASK)
    end_task(chart, LANE_LOOP, 0);

  switch (e->kind) {
  case STRM_EV_PUSH:
  case STRM_EV_EXEC:
  case STRM_EV_HOLD:
  case STRM_EV_RELEASE:
  case STRM_EV_DROP:
    add_queue_event(chart, e, lane, actor);
    break;
  case STRM_EV_END:
    end_task(chart, lane, e->task->id);
    break;
  case STRM_EV_CALL:
    add_call(chart, e, lane, actor);
    break;
  case STRM_EV_RETURN:
    end_box(chart, MARK_CALL, lane, e->stream->id);
    advance(chart, 4);
    break;
  case STRM_EV_SLEEP:
    begin(chart, MARK_SLEEP, LANE_LOOP, 0);
    advance(chart, SLEEP_ROOM);
    break;
  case STRM_EV_WAKE:
    add_wake(chart);
    break;
  case STRM_EV_ARM:
    advance(chart, 12);
    marks_add_wait(chart, e->wait);
    break;
  case STRM_EV_READY:
    add_ready(chart, e);
    break;
  case STRM_EV_DISARM:
    end_if_open(chart, MARK_WAIT, (uintptr_t)e->wait);
    break;
  case STRM_EV_READ:
  case STRM_EV_WRITE:
    add_transfer(chart, e, lane);
    break;
  case STRM_EV_SUSPEND:
    add_suspend(chart, e, lane);
    break;
  case STRM_EV_RESUME:
    advance(chart, 8);
    end_if_open(chart, MARK_SUSPENDED, e->stream->id);
    break;
  case STRM_EV_CLOSE:
    end_if_open(chart, MARK_SUSPENDED, e->stream->id);
    break;
  case STRM_EV_WAKER:
    add_symbol(chart, MARK_WAKER, lane, 0);
    break;
  case STRM_EV_POLL:
    add_symbol(chart, e->result ? MARK_POLLED : MARK_PENDING, lane, 0);
    break;
  case STRM_EV_FAIL:
    add_symbol(chart, MARK_FAIL, lane, 0);
    break;
  default:
    break;
  }
}

void marks_add_task(struct chart *chart, const struct replay_task *task, int lane) {
  begin(chart, MARK_QUEUED, lane, task->id);
  if (task->is_held)
    begin(chart, MARK_HELD, lane, task->id);
}

void marks_add_wait(struct chart *chart, const struct replay_wait *wait) {
  struct mark *mark = begin(chart, MARK_WAIT, LANE_IO, (uintptr_t)wait);
  if (wait->kind == STRM_WAIT_TIMER)
    set_name(mark, phrase("timer, %s", duration_label((uint64_t)wait->delay_ns).text).text);
  else
    set_name(
        mark,
        phrase("%s fd %d", wait->kind == STRM_WAIT_READ ? "input on" : "room on", wait->fd).text);
}

void marks_add_suspension(struct chart *chart, const struct replay_stream *stream, int lane) {
  begin(chart, MARK_SUSPENDED, lane, stream->id);
}

void marks_finish(struct chart *chart) {
  if (chart->now.part == IN_TASK)
    advance(chart, 12 * LETTER_ROOM); /* for the name of a task that never ends */
  for (struct mark *mark = chart->marks; mark < marks_end(chart); mark++) {
    if (mark->is_open)
      mark->to = chart->now;
    if (mark->is_open && mark->kind == MARK_SLEEP)
      set_name(mark, "asleep");
  }
}
