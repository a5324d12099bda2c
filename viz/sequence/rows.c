/* Turns the events of a replay into the lanes and rows of a sequence diagram. */
#include "viz/sequence/sequence.h"

#include <inttypes.h>
#include <stdlib.h>

#include "viz/caption.h"
#include "viz/narrate.h"

enum {
  MOST_IN_STEP = 24, /* rows, not counting returns */
  SLACK = 2 * MOST_IN_STEP + 4,
  NAME_COLUMNS = 32, /* a longer name would push the item out of a row's text */
};

struct reader {
  struct sequence *sequence;
  struct replay *replay;
  size_t rows_in_step;
  uint64_t omitted;                /* of this step */
  int active[MOST_IN_STEP], depth; /* the lanes whose bars are open, innermost last */
};

struct label lane_label(const struct lane *lane) {
  return lane->stream != NULL ? stream_label(lane->stream) : text_label(lane->name);
}

static int lane_of(struct reader *reader, const struct replay_stream *stream) {
  if (stream == NULL)
    return LANE_LOOP;
  struct lane *lanes = reader->sequence->lanes;
  int index = LANE_FIRST_STREAM;
  while (index < LANE_OTHERS && lanes[index].is_used && lanes[index].stream != stream)
    index++;
  if (index < LANE_OTHERS)
    lanes[index] = (struct lane){.is_used = true, .stream = stream};
  return index;
}

static void add_row(struct reader *reader, enum row_kind kind, int from, int to, const char *text) {
  struct sequence *sequence = reader->sequence;
  sequence->rows[sequence->row_count++] =
      (struct row){kind, from, to, reader->replay->step, text_label(text)};
  if (kind != ROW_BANNER)
    sequence->lanes[from].is_used = sequence->lanes[to].is_used = true;
  if (kind == ROW_EXEC || kind == ROW_CALL)
    reader->active[reader->depth++] = to;
}

static void add_banner(struct reader *reader, const char *text) {
  add_row(reader, ROW_BANNER, 0, 0, text);
}

/* Ends the bars that are open beyond `depth`. */
static void return_to(struct reader *reader, size_t depth) {
  while ((size_t)reader->depth > depth) {
    int lane = reader->active[--reader->depth];
    add_row(reader, ROW_RETURN, lane, lane, "");
  }
}

static void end_step(struct reader *reader) {
  if (reader->omitted > 0)
    add_banner(reader, phrase("this step has %s", counted(reader->omitted, "more row").text).text);
  return_to(reader, 0);
  reader->rows_in_step = reader->omitted = 0;
}

/* ---- Arrows ---- */

static struct phrase short_name(const struct replay_func *func) {
  return clipped(text_label(func->name).text, NAME_COLUMNS);
}

static int pusher_of(struct reader *reader, const struct replay_task *task) {
  static const int lanes[] = {[REPLAY_BY_SETUP] = LANE_SETUP,
                              [REPLAY_BY_IO] = LANE_IO,
                              [REPLAY_BY_LOOP] = LANE_LOOP,
                              [REPLAY_BY_THREAD] = LANE_THREAD};
  return task->cause == REPLAY_BY_TASK ? lane_of(reader, task->pusher) : lanes[task->cause];
}

static void add_push(struct reader *reader, const struct replay_task *task) {
  struct phrase argument = {""};
  if (task->kind == STRM_TASK_ITEM)
    argument = phrase("(%s)", task->item.has_text ? item_label(&task->item).text : "item");
  int from = pusher_of(reader, task);
  add_row(reader, ROW_PUSH, from, lane_of(reader, task->stream),
          phrase("%" PRIu64 ": %s%s", task->id, short_name(task->func).text, argument.text).text);
}

static void add_call(struct reader *reader, const struct replay_event *event) {
  int from = lane_of(reader, event->peer);
  add_row(reader, ROW_CALL, from, lane_of(reader, event->stream),
          phrase("%s(%s)", short_name(event->func).text, counted(event->count, "item").text).text);
}

/* ---- Notes ---- */

static struct phrase transfer_note(const struct replay_event *event) {
  const char *verb = event->kind == STRM_EV_READ ? "read" : "write";
  if (event->result < 0)
    return phrase("cannot %s", verb);
  if (event->result == 0 && event->kind == STRM_EV_READ)
    return phrase("reads the end of input");
  return phrase("%ss %s", verb, counted(event->result, "byte").text);
}

static struct phrase note_for(const struct replay_event *event) {
  switch (event->kind) {
  case STRM_EV_READ:
  case STRM_EV_WRITE:
    return transfer_note(event);
  case STRM_EV_CLOSE:
    return phrase("closes");
  case STRM_EV_FAIL:
    return phrase("fails: %s", event_text(event).text);
  case STRM_EV_HOLD:
    return phrase("%" PRIu64 " is set aside", event->task->id);
  case STRM_EV_DROP:
    return phrase("%" PRIu64 " is dropped", event->task->id);
  case STRM_EV_SUSPEND:
    return phrase("suspends%s%s", event->length > 0 ? " for " : "", event_text(event).text);
  case STRM_EV_RESUME:
    return phrase("resumes");
  case STRM_EV_WAKER:
    return phrase("is woken");
  default:
    return phrase("polled: %s", event->result != 0 ? "ready" : "pending");
  }
}

/* ---- Events ---- */

static bool takes_a_row(enum strm_event_kind kind) {
  static const bool kinds[STRM_EV_POLL + 1] = {
      [STRM_EV_PUSH] = true,   [STRM_EV_EXEC] = true,  [STRM_EV_CALL] = true,
      [STRM_EV_ARM] = true,    [STRM_EV_SLEEP] = true, [STRM_EV_READ] = true,
      [STRM_EV_WRITE] = true,  [STRM_EV_CLOSE] = true, [STRM_EV_FAIL] = true,
      [STRM_EV_HOLD] = true,   [STRM_EV_DROP] = true,  [STRM_EV_SUSPEND] = true,
      [STRM_EV_RESUME] = true, [STRM_EV_WAKER] = true, [STRM_EV_POLL] = true};
  return kinds[kind];
}

static void add_event(struct reader *reader, const struct replay_event *event) {
  if (event->kind == STRM_EV_PUSH) {
    add_push(reader, event->task);
  } else if (event->kind == STRM_EV_CALL) {
    add_call(reader, event);
  } else if (event->kind == STRM_EV_SLEEP) {
    add_banner(reader, "the queue is empty, and the loop sleeps");
  } else if (event->kind == STRM_EV_ARM) {
    add_row(reader, ROW_WAIT, lane_of(reader, event->stream), LANE_IO,
            phrase("wait for %s", wait_label(event->wait).text).text);
  } else if (event->kind == STRM_EV_EXEC) {
    int lane = lane_of(reader, event->stream);
    add_row(reader, ROW_EXEC, lane, lane,
            phrase("run %" PRIu64 ": %s", event->task->id, short_name(event->func).text).text);
  } else {
    int lane = lane_of(reader, event->stream);
    add_row(reader, ROW_NOTE, lane, lane, note_for(event).text);
  }
}

static void read_event(struct reader *reader) {
  const struct replay *r = reader->replay;
  if (r->event.kind == STRM_EV_END)
    return_to(reader, 0);
  else if (r->event.kind == STRM_EV_RETURN)
    return_to(reader, 1 + r->call_depth);
  else if (takes_a_row(r->event.kind) && ++reader->rows_in_step > MOST_IN_STEP)
    reader->omitted++;
  else if (takes_a_row(r->event.kind))
    add_event(reader, &r->event);
}

/* ---- The whole diagram ---- */

/* Producers stand on the left and consumers on the right, each kind in order of age. */
static bool goes_before(const struct lane *a, const struct lane *b) {
  if (a->stream == NULL || b->stream == NULL)
    return false;
  return a->stream->mode != b->stream->mode ? a->stream->mode < b->stream->mode
                                            : a->stream->id < b->stream->id;
}

static void order_lanes(struct sequence *sequence) {
  for (int index = 0; index < LANES; index++) {
    if (!sequence->lanes[index].is_used)
      continue;
    int at = sequence->lane_count++;
    for (;
         at > 0 && goes_before(&sequence->lanes[index], &sequence->lanes[sequence->order[at - 1]]);
         at--)
      sequence->order[at] = sequence->order[at - 1];
    sequence->order[at] = index;
  }
  if (sequence->lane_count == 0)
    sequence->order[sequence->lane_count++] = LANE_SETUP;
}

static void add_caveat(struct sequence *sequence, struct phrase caveat) {
  sequence->caveats[sequence->caveat_count++] = caveat;
}

static void describe(struct sequence *sequence, const struct replay *r, uint64_t last_step) {
  sequence->title = phrase("Who pushes what to whom in %s", text_label(r->program).text);
  if (r->from > 0 || last_step < r->total.steps)
    add_caveat(sequence, phrase("Steps %" PRIu64 " to %" PRIu64 " of %s.%s", r->from, last_step,
                                count_label(r->total.steps).text,
                                last_step < r->to ? " Choose others with --from and --to." : ""));
  if (sequence->lanes[LANE_OTHERS].is_used)
    add_caveat(sequence, phrase("Streams past the first %d share one lane.",
                                LANE_OTHERS - LANE_FIRST_STREAM));
  if (r->partial != NULL)
    add_caveat(sequence, partial_notice(r));
}

int sequence_read(struct sequence *sequence, struct replay *r, size_t most_rows) {
  *sequence =
      (struct sequence){.lanes = {[LANE_SETUP] = {.name = "program", .role = "set-up"},
                                  [LANE_THREAD] = {.name = "program", .role = "other threads"},
                                  [LANE_LOOP] = {.name = "loop", .role = "for no stream"},
                                  [LANE_IO] = {.name = "epoll", .role = "asked by the loop"},
                                  [LANE_OTHERS] = {.name = "other streams", .role = "together"}},
                        .rows = calloc(most_rows + SLACK, sizeof(struct row))};
  if (sequence->rows == NULL)
    return complain("out of memory");

  struct reader reader = {.sequence = sequence, .replay = r};
  uint64_t last_step = r->from;
  while (replay_next(r)) {
    if (r->event.kind == STRM_EV_IO_THREAD) {
      sequence->lanes[LANE_IO].name = "I/O thread";
      sequence->lanes[LANE_IO].role = "in epoll_wait";
    }
    if (r->event.kind == STRM_EV_EXEC && r->step > r->from) {
      if (r->step > r->to || sequence->row_count >= most_rows)
        break;
      end_step(&reader);
      last_step = r->step;
    }
    if (r->step >= r->from)
      read_event(&reader);
  }
  end_step(&reader);
  order_lanes(sequence);
  describe(sequence, r, last_step);
  return r->failed ? -1 : 0;
}

void sequence_free(struct sequence *sequence) {
  free(sequence->rows);
}
