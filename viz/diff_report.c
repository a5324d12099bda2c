/* Writes what diff_traces() found: where two runs part, and their counts side by side. */
#include "viz/diff.h"

#include <inttypes.h>
#include <stdbool.h>

#include "viz/phrase.h"

enum {
  COUNT_COLUMNS = 14, /* the least width of a column of counts */
};

static int larger(int a, int b) {
  return a > b ? a : b;
}

/* ---- Where they part ---- */

static struct phrase step_cell(const struct replay_task *task) {
  return phrase("%s%s%s", callback_phrase(task->func, task->stream).text,
                task->item.has_text ? " " : "", item_label(&task->item).text);
}

/* What a run does `offset` steps after the parting, which may be before it. */
static struct phrase cell_at(const struct diff *diff, int side, int offset) {
  const struct diff_run *run = &diff->runs[side];
  if (offset < 0)
    return step_cell(&run->before[(diff->agreed + offset) % DIFF_CONTEXT]);
  if ((size_t)offset < run->after_count)
    return step_cell(&run->after[offset]);
  return phrase("%s", (size_t)offset == run->after_count ? "(no more steps)" : "");
}

static void write_columns(struct output *out, const char *step, const char *left, int width,
                          const char *right) {
  int gap = *right != '\0' ? width - text_width(left) + 3 : 0;
  say(out, "%12s   %s%*s%s", step, left, gap, "", right);
}

static void write_context(const struct diff *diff, const char *const names[2], struct output *out) {
  int first = diff->agreed < DIFF_CONTEXT ? -(int)diff->agreed : -DIFF_CONTEXT;
  int end = larger(diff->runs[0].after_count, diff->runs[1].after_count);
  int width = text_width(text_label(names[0]).text);
  for (int offset = first; offset < end; offset++)
    width = larger(width, text_width(cell_at(diff, 0, offset).text));

  write_columns(out, "step", text_label(names[0]).text, width, text_label(names[1]).text);
  for (int offset = first; offset < end; offset++)
    write_columns(out, phrase("%s%" PRIu64, offset == 0 ? "> " : "", diff->step + offset).text,
                  cell_at(diff, 0, offset).text, width, cell_at(diff, 1, offset).text);
}

static struct phrase origin_of(const struct replay_task *task) {
  switch (task->cause) {
  case REPLAY_BY_SETUP:
    return phrase("during set-up");
  case REPLAY_BY_IO:
    return phrase("when its wait ended");
  case REPLAY_BY_THREAD:
    return phrase("by another thread");
  default:
    return phrase("%s step %" PRIu64, task->cause == REPLAY_BY_TASK ? "in" : "after",
                  task->push_step);
  }
}

static void write_choice(const struct diff_run *run, const char *name, struct output *out) {
  const struct replay_task *task = &run->after[0];
  if (run->after_count == 0) {
    say(out, "%s has ended by then.", text_label(name).text);
    return;
  }
  struct phrase whose =
      task->stream != NULL ? phrase(" for stream %" PRIu32, task->stream->id) : phrase("%s", "");
  say(out, "%s runs %s%s, pushed %s.", text_label(name).text, task_phrase(task).text, whose.text,
      origin_of(task).text);
}

static void write_sameness(const struct diff *diff, struct output *out) {
  uint64_t from = diff->runs[0].replay->from;
  say_heading(out, phrase("The orders are the same: both runs take the same %s%s.",
                          counted(diff->agreed, "step").text,
                          from > 1 ? phrase(" from step %" PRIu64, from).text : "")
                       .text);
}

void diff_write_parting(const struct diff *diff, const char *const names[2], struct output *out) {
  if (diff->step == 0) {
    write_sameness(diff, out);
  } else {
    say_heading(out, phrase("The runs part at step %" PRIu64 ".", diff->step).text);
    write_choice(&diff->runs[0], names[0], out);
    write_choice(&diff->runs[1], names[1], out);
  }
  if (diff->item_step != 0)
    say(out, "Their items first differ at step %" PRIu64 ", which does not count as order.",
        diff->item_step);
  for (int side = 0; side < 2; side++) {
    const char *why = diff->runs[side].replay->partial;
    if (why != NULL)
      say(out, "The trace of %s is partial: %s.", text_label(names[side]).text,
          safe_phrase(why).text);
  }
  if (diff->step != 0) {
    fputc('\n', out->file);
    write_context(diff, names, out);
  }
}

/* ---- The counts ---- */

static const struct {
  const char *title;
  enum strm_event_kind kind;
  bool is_always_shown;
} counts[] = {
    {"steps", STRM_EV_EXEC, true},
    {"pushes", STRM_EV_PUSH, true},
    {"emits", STRM_EV_EMIT, true},
    {"fused calls", STRM_EV_CALL, false},
    {"reads", STRM_EV_READ, true},
    {"writes", STRM_EV_WRITE, true},
    {"waits", STRM_EV_ARM, true},
    {"sleeps", STRM_EV_SLEEP, true},
    {"tasks held", STRM_EV_HOLD, false},
    {"tasks dropped", STRM_EV_DROP, false},
    {"suspensions", STRM_EV_SUSPEND, false},
    {"wakes", STRM_EV_WAKER, false},
    {"polls", STRM_EV_POLL, false},
    {"values boxed", STRM_EV_BOX, false},
    {"boxes copied", STRM_EV_COPY, false},
    {"streams", STRM_EV_NEW, true},
    {"failures", STRM_EV_FAIL, false},
};

struct table {
  struct output *out;
  int width;
};

static void write_row(const struct table *table, const char *title, struct label a, struct label b,
                      const char *remark) {
  say(table->out, "%-14s%*s%s%*s%s%s", title, larger(1, table->width - text_width(a.text)), "",
      a.text, larger(1, table->width - text_width(b.text)), "", b.text, remark);
}

static void write_count(const struct table *table, const char *title, uint64_t a, uint64_t b) {
  struct phrase change =
      phrase("   %c%s", b > a ? '+' : '-', count_label(b > a ? b - a : a - b).text);
  write_row(table, title, count_label(a), count_label(b), a == b ? "" : change.text);
}

static struct label engine_of(const struct diff_run *run) {
  return text_label(run->replay->engine != NULL ? run->replay->engine : "none");
}

void diff_write_counts(const struct diff *diff, const char *const names[2], struct output *out) {
  const struct diff_run *a = &diff->runs[0], *b = &diff->runs[1];
  struct label left = text_label(names[0]), right = text_label(names[1]);
  struct table table = {
      out, larger(COUNT_COLUMNS, 3 + larger(text_width(left.text), text_width(right.text)))};
  write_row(&table, "", left, right, "");
  write_row(&table, "engine", engine_of(a), engine_of(b), "");
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    enum strm_event_kind kind = counts[i].kind;
    if (counts[i].is_always_shown || a->events[kind] + b->events[kind] > 0)
      write_count(&table, counts[i].title, a->events[kind], b->events[kind]);
  }
  write_count(&table, "items emitted", a->items, b->items);
  write_count(&table, "deepest queue", a->max_depth, b->max_depth);
  write_row(&table, "time", duration_label(a->last_time - a->first_time),
            duration_label(b->last_time - b->first_time), "");
}
