/* The one pass over a trace: gives each stream a lane, counts what happens in it, and sums up the
 * run in columns. Whenever the columns run out, each pair of them becomes one. */
#include "viz/output.h"
#include "viz/timeline/marks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Of a long queue, only this many tasks are marked when the window begins. */
#define MOST_INHERITED 32

struct pass {
  struct chart *chart;
  uint8_t *lane_by_id; /* LANE_NONE until the stream is first seen */
  size_t ids;
  int is_out_of_memory;
  struct column *column; /* the newest */
  uint64_t column_end;   /* the step or time at which the next begins */
  int active;            /* the lane that time is charged to */
  uint64_t charged;      /* up to this time */
};

/* ---- Lanes ---- */

static int choose_lane(struct chart *chart, const struct replay_stream *stream) {
  for (int lane = LANE_FIRST_STREAM + OWN_LANES; lane < chart->lane_count; lane++)
    if (may_share_a_lane(chart->lanes[lane].stream, stream) || lane == LANES - 1)
      return lane;
  chart->lanes[chart->lane_count].stream = stream;
  return chart->lane_count++;
}

static int first_sight(struct pass *p, const struct replay_stream *stream) {
  if (stream->id >= p->ids) {
    size_t ids = 2 * p->chart->r->stream_count;
    uint8_t *grown = realloc(p->lane_by_id, ids);
    if (grown == NULL) {
      p->is_out_of_memory = 1;
      return LANE_NONE;
    }
    memset(grown + p->ids, LANE_NONE, ids - p->ids);
    p->lane_by_id = grown;
    p->ids = ids;
  }
  int lane = choose_lane(p->chart, stream);
  p->chart->lanes[lane].streams++;
  return p->lane_by_id[stream->id] = (uint8_t)lane;
}

static inline int lane_of(struct pass *p, const struct replay_stream *stream) {
  if (stream == NULL) {
    p->chart->lanes[LANE_NO_STREAM].streams = 1;
    return LANE_NO_STREAM;
  }
  if (stream->id < p->ids && p->lane_by_id[stream->id] != LANE_NONE)
    return p->lane_by_id[stream->id];
  return first_sight(p, stream);
}

/* ---- Columns ---- */

static void halve_columns(struct chart *chart) {
  for (int i = 0; i < MOST_COLUMNS / 2; i++) {
    struct column both = chart->columns[2 * i];
    const struct column *second = &chart->columns[2 * i + 1];
    for (int lane = 0; lane < LANES; lane++) {
      both.ns[lane] += second->ns[lane];
      both.saw[lane] |= second->saw[lane];
    }
    both.least_queued = MIN(both.least_queued, second->least_queued);
    both.most_queued = MAX(both.most_queued, second->most_queued);
    both.most_held = MAX(both.most_held, second->most_held);
    chart->columns[i] = both;
  }
  chart->column_count = MOST_COLUMNS / 2;
  chart->column_size *= 2;
}

static void open_column(struct pass *p, uint64_t queued, uint64_t held) {
  struct chart *chart = p->chart;
  if (chart->column_count == MOST_COLUMNS)
    halve_columns(chart);
  p->column = &chart->columns[chart->column_count++];
  *p->column = (struct column){.least_queued = queued, .most_queued = queued, .most_held = held};
  if (__builtin_add_overflow(p->column_end, chart->column_size, &p->column_end))
    p->column_end = UINT64_MAX;
  for (int lane = LANE_FIRST_STREAM; lane < chart->lane_count; lane++) {
    const struct replay_stream *stream = chart->lanes[lane].stream;
    p->column->saw[lane] =
        (stream->held > 0 ? SAW_HELD : 0) | (stream->is_suspended ? SAW_SUSPENDED : 0);
  }
}

static inline void charge(struct pass *p, uint64_t time) {
  p->column->ns[p->active] += time - p->charged;
  p->charged = time;
}

/* Opens the columns up to the latest event. Until that event, the queue was as it was before. */
static void catch_up(struct pass *p) {
  const struct replay *r = p->chart->r;
  enum strm_event_kind kind = r->event.kind;
  if (p->chart->axis == TIMELINE_BY_STEP) {
    charge(p, r->time);
    open_column(p, r->queue.count, r->held.count);
    return;
  }
  uint64_t queued = r->queue.count - (kind == STRM_EV_PUSH || kind == STRM_EV_RELEASE) +
                    (kind == STRM_EV_EXEC || kind == STRM_EV_HOLD);
  while (r->time > p->column_end) {
    charge(p, p->column_end);
    open_column(p, queued, r->held.count);
  }
}

static inline void switch_to(struct pass *p, int lane) {
  charge(p, p->chart->r->time);
  p->active = lane;
  p->column->saw[lane] |= SAW_RUN;
}

/* ---- Events ---- */

static void count_rare_event(struct pass *p, const struct replay_event *e) {
  struct chart *chart = p->chart;
  int at = lane_of(p, e->stream);
  struct lane *lane = &chart->lanes[at];
  lane->holds += e->kind == STRM_EV_HOLD;
  lane->suspensions += e->kind == STRM_EV_SUSPEND;
  lane->wakes += e->kind == STRM_EV_WAKER;
  lane->polls += e->kind == STRM_EV_POLL;
  lane->failures += e->kind == STRM_EV_FAIL;
  p->column->saw[at] |= e->kind == STRM_EV_HOLD      ? SAW_HELD
                        : e->kind == STRM_EV_SUSPEND ? SAW_SUSPENDED
                        : e->kind == STRM_EV_FAIL    ? SAW_FAIL
                                                     : 0;
  p->column->most_queued = MAX(p->column->most_queued, chart->r->queue.count);
  p->column->least_queued = MIN(p->column->least_queued, chart->r->queue.count);
  p->column->most_held = MAX(p->column->most_held, chart->r->held.count);
  if (e->kind == STRM_EV_FAIL && chart->alarm.text[0] == '\0')
    chart->alarm =
        phrase("%s failed in step %s: %s", clipped(stream_label(e->stream).text, 40).text,
               count_label(chart->r->step).text, failure_cause(e->stream).text);
}

static inline void count_event(struct pass *p, const struct replay *r) {
  const struct replay_event *e = &r->event;
  struct chart *chart = p->chart;
  struct lane *lane;
  switch (e->kind) {
  case STRM_EV_PUSH:
    lane = &chart->lanes[lane_of(p, e->stream)];
    lane->pushes++;
    lane->largest_batch = MAX(lane->largest_batch, e->task->item.count);
    chart->pushes[e->task->kind]++;
    p->column->most_queued = MAX(p->column->most_queued, r->queue.count);
    break;
  case STRM_EV_EXEC:
    switch_to(p, lane_of(p, e->stream));
    p->column->least_queued = MIN(p->column->least_queued, r->queue.count);
    break;
  case STRM_EV_CALL:
    switch_to(p, lane_of(p, e->stream));
    lane = &chart->lanes[p->active];
    lane->calls++;
    lane->largest_batch = MAX(lane->largest_batch, (uint64_t)e->count);
    break;
  case STRM_EV_RETURN:
    switch_to(p, r->current != NULL ? lane_of(p, r->current) : LANE_NONE);
    break;
  case STRM_EV_END:
  case STRM_EV_WAKE:
    switch_to(p, LANE_NONE);
    break;
  case STRM_EV_SLEEP:
    switch_to(p, LANE_LOOP);
    chart->sleeps++;
    break;
  case STRM_EV_READY:
    p->column->saw[LANE_IO] |= SAW_RUN;
    chart->readies++;
    chart->has_no_thread |= e->thread == 0; /* as in a seeded run */
    break;
  case STRM_EV_NOWAIT:
    chart->was_refused = 1;
    break;
  case STRM_EV_HOLD:
  case STRM_EV_RELEASE:
  case STRM_EV_DROP:
  case STRM_EV_SUSPEND:
  case STRM_EV_WAKER:
  case STRM_EV_POLL:
  case STRM_EV_FAIL:
    count_rare_event(p, e);
    break;
  default:
    break;
  }
}

static void mark_event(struct pass *p, int was_active) {
  const struct replay_event *e = &p->chart->r->event;
  int actor = e->cause == REPLAY_BY_IO       ? LANE_IO
              : e->cause == REPLAY_BY_TASK   ? was_active
              : e->cause == REPLAY_BY_THREAD ? LANE_NONE
                                             : LANE_LOOP;
  /* Only a task earns a stream its lane: thousands may be made and connected before one runs. */
  int is_shown =
      e->stream != NULL && e->stream->id < p->ids && p->lane_by_id[e->stream->id] != LANE_NONE;
  int lane = is_shown || e->task != NULL ? lane_of(p, e->stream) : LANE_NONE;
  marks_add_event(p->chart, lane, actor);
}

/* Takes over what the steps before the window have left. */
static void inherit(struct pass *p, const struct replay *r) {
  if (r->running != NULL)
    marks_add_task(p->chart, r->running, lane_of(p, r->running->stream));
  const struct replay_task *const lists[] = {r->queue.first, r->held.first};
  for (int i = 0; i < 2; i++) {
    int left = MOST_INHERITED;
    for (const struct replay_task *task = lists[i]; task != NULL && left-- > 0; task = task->next)
      marks_add_task(p->chart, task, lane_of(p, task->stream));
  }
  int left = MOST_INHERITED;
  for (const struct replay_wait *wait = r->waits.first; wait != NULL && left-- > 0;
       wait = wait->next)
    marks_add_wait(p->chart, wait);
  for (size_t id = 0; id < r->stream_count && id < MOST_INHERITED; id++)
    if (r->streams[id]->is_suspended && !r->streams[id]->is_closed)
      marks_add_suspension(p->chart, r->streams[id], lane_of(p, r->streams[id]));
}

static void begin_window(struct pass *p, const struct replay *r) {
  struct chart *chart = p->chart;
  chart->start_time = chart->now.time = p->charged = r->time;
  p->column_end = chart->axis == TIMELINE_BY_TIME ? r->time : r->from;
  open_column(p, r->queue.count, r->held.count);
  if (r->from > 0)
    inherit(p, r);
}

static void end_window(struct pass *p, const struct replay *r) {
  struct chart *chart = p->chart;
  charge(p, chart->end_time);
  /* From `solo` on, the loop asks epoll itself. */
  chart->has_no_thread |=
      r->engine != NULL && strcmp(r->engine, "reference") != 0 && strcmp(r->engine, "ring") != 0;
  for (int i = 0; i < chart->column_count; i++) {
    chart->most_queued = MAX(chart->most_queued, chart->columns[i].most_queued);
    chart->most_held = MAX(chart->most_held, chart->columns[i].most_held);
  }
  /* In a small graph, a stream that does nothing is worth an empty lane. */
  for (size_t id = 0; r->stream_count <= OWN_LANES && id < r->stream_count; id++)
    lane_of(p, r->streams[id]);
  if (chart->is_detailed)
    marks_finish(chart);
  else
    chart_merge_crowds(chart);
}

static void gather(struct pass *p, struct replay *r) {
  struct chart *chart = p->chart;
  const int by_time = chart->axis == TIMELINE_BY_TIME;
  int has_event = replay_next_in_window(r);
  begin_window(p, r);
  for (; has_event; has_event = replay_next_in_window(r)) {
    if (by_time ? r->time > p->column_end : r->step >= p->column_end)
      catch_up(p);
    int was_active = p->active;
    count_event(p, r);
    if (chart->is_detailed && r->step > r->to) /* a damaged header has too few steps */
      chart->is_detailed = 0;
    if (chart->is_detailed)
      mark_event(p, was_active);
  }
  chart->end_time = r->time;
  end_window(p, r);
}

struct chart *chart_gather(struct replay *r, enum timeline_axis axis) {
  struct chart *chart = calloc(1, sizeof *chart);
  struct pass p = {.chart = chart, .is_out_of_memory = chart == NULL};
  if (chart != NULL) {
    chart->r = r;
    chart->axis = axis;
    chart->lane_count = LANE_FIRST_STREAM;
    chart->column_size = 1;
    chart->is_detailed = r->to - r->from <= MOST_STEPS;
    replay_rewind(r);
    gather(&p, r);
  }
  free(p.lane_by_id);
  if (p.is_out_of_memory)
    complain("out of memory");
  if (!p.is_out_of_memory && !r->failed)
    return chart;
  free(chart);
  return NULL;
}
