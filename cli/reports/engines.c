/* Checks, counts and times a program on each rung of the ladder. */
#include "cli/reports/engines.h"

#include <stdlib.h>

#include "cli/reports/wording.h"
#include "variants/engines/engines.h"

#define ENOUGH_TASKS 10000

enum {
  TIME,
  SPEED_UP,
  MEMORY,
  TASKS,
  ALLOCATIONS,
  LOCK_TAKES,
  SYSTEM_CALLS,
};

static const struct score_column columns[] = {
    [TIME] = {"time_ns", "median time", SCORE_NS, .has_spread = true},
    [SPEED_UP] = {"speedup", "speed-up", .unit = SCORE_RATIO},
    [MEMORY] = {"peak_memory_bytes", "peak memory", .unit = SCORE_BYTES},
    [TASKS] = {"tasks", "tasks", .unit = SCORE_COUNT},
    [ALLOCATIONS] = {"allocations", "allocations", .unit = SCORE_COUNT},
    [LOCK_TAKES] = {"lock_takes", "lock takes", .unit = SCORE_COUNT},
    [SYSTEM_CALLS] = {"system_calls", "system calls", .unit = SCORE_COUNT},
    {0},
};

struct comparison {
  struct subject *subject;
  struct scores *scores;
  int runs;
  uint64_t runs_done;
  const char *baseline; /* the lowest engine that succeeded: the others must match its output */
  struct digest expected;
  struct head last_errors;
  bool has_interleaving;
  strm_buffer remarks;
};

static void count_run(struct comparison *c, const struct score_row *row) {
  show_progress(row->name, c->runs_done++, strm_ladder_height * (c->runs + 1));
}

/* Engines mostly fail alike, so a message is quoted only where it changes. */
static void note_failure(struct comparison *c, struct score_row *row,
                         const struct child_result *result, const struct head *errors) {
  row->status = child_status(result);
  snprintf(row->failure, sizeof row->failure, "%s",
           child_describe(&c->subject->child, result).text);
  c->scores->is_sound = false;
  if (errors->length == 0 || head_equals(errors, &c->last_errors))
    return;
  c->last_errors = *errors;
  strm_buffer_printf(&c->remarks, "On %s it said:\n", row->name);
  word_head(&c->remarks, "  ", errors, 4);
}

static void check_output(struct comparison *c, struct score_row *row, const struct digest *digest) {
  if (c->baseline == NULL) {
    c->baseline = row->name;
    c->expected = *digest;
    subject_keep_baseline(c->subject);
  } else if (digest->any_order != c->expected.any_order) {
    row->status = "differs";
    c->scores->is_sound = false;
    struct difference difference = subject_difference(c->subject);
    strm_buffer_printf(&c->remarks, "The output of %s differs from that of %s: ", row->name,
                       c->baseline);
    word_difference(&c->remarks, &difference);
    strm_buffer_printf(&c->remarks, ".\n");
  } else if (digest->in_order != c->expected.in_order) {
    row->status = "interleaved";
    c->has_interleaving = true;
  }
}

/* This run also warms the caches for the timed ones. */
static bool observe(struct comparison *c, struct score_row *row) {
  struct observation seen;
  count_run(c, row);
  if (!subject_observe(c->subject, row->name, NULL, &seen))
    return false;
  if (!child_succeeded(&seen.result)) {
    note_failure(c, row, &seen.result, &seen.errors);
    return true;
  }
  check_output(c, row, &seen.digest);
  row->cells[TASKS] = score_of((double)seen.counts.tasks);
  row->cells[ALLOCATIONS] = score_of((double)seen.counts.allocations);
  row->cells[LOCK_TAKES] = score_of((double)seen.counts.lock_takes);
  row->cells[SYSTEM_CALLS] = score_of((double)seen.counts.system_calls);
  return true;
}

static void time_once(struct comparison *c, struct score_row *row, double *ns) {
  struct head errors;
  count_run(c, row);
  if (score_row_has_failed(row))
    return;
  struct child_result result = subject_time(c->subject, row->name, &errors);
  if (!child_succeeded(&result))
    note_failure(c, row, &result, &errors);
  *ns = (double)result.ns;
  if ((double)result.peak_memory > row->cells[MEMORY].value)
    row->cells[MEMORY] = score_of((double)result.peak_memory);
}

/* The engines take turns, so that a slow spell of the machine falls on all alike. */
static void time_all(struct comparison *c) {
  struct score_row *rows = c->scores->rows;
  double *times = strm_allocate(strm_ladder_height * c->runs * sizeof *times);
  for (int run = 0; run < c->runs; run++)
    for (size_t i = 0; i < strm_ladder_height; i++)
      time_once(c, &rows[i], &times[i * c->runs + run]);
  for (size_t i = 0; i < strm_ladder_height; i++) {
    rows[i].cells[TIME] = score_of_samples(&times[i * c->runs], c->runs);
    if (!score_row_has_failed(&rows[0]) && !score_row_has_failed(&rows[i]))
      rows[i].cells[SPEED_UP] = score_of(rows[0].cells[TIME].value / rows[i].cells[TIME].value);
  }
  free(times);
}

static const char *verdict(const struct comparison *c) {
  for (int i = 0; i < c->scores->row_count; i++)
    if (score_row_has_failed(&c->scores->rows[i]))
      return "A run that did not succeed is not timed.";
  if (!c->scores->is_sound)
    return "The engines do not agree.";
  if (c->has_interleaving)
    return "Every engine wrote the same lines, but they interleave differently.";
  return "Every engine wrote the same output.";
}

/* Says why the table may not show what the reader came to see. */
static void advise(struct comparison *c, bool is_c_program) {
  const struct score_row *rows = c->scores->rows, *top = &rows[c->scores->row_count - 1];
  if (!c->scores->is_sound)
    return;
  if (rows[0].cells[TASKS].value < ENOUGH_TASKS)
    strm_buffer_printf(&c->remarks, "With so few tasks the engine hardly matters. To compare "
                                    "speeds, give it more input.\n");
  else if (is_c_program && top->cells[TASKS].value > rows[0].cells[TASKS].value / 2)
    strm_buffer_printf(&c->remarks,
                       "Fusion and batches saved few tasks. A plain C stage gets neither until it "
                       "has STRM_FUSIBLE\nor is a value stream: docs/examples/sevens.c shows "
                       "how.\n");
}

bool compare_engines(struct subject *subject, int runs, bool is_c_program, struct scores *scores) {
  struct comparison c = {.subject = subject, .scores = scores, .runs = runs};
  *scores = (struct scores){.kind = "engine", .columns = columns, .runs = runs, .is_sound = true};
  bool can_go_on = true;
  for (size_t i = 0; i < strm_ladder_height && can_go_on; i++)
    can_go_on = observe(&c, scores_add_row(scores, strm_ladder[i].name, strm_ladder[i].change));
  if (can_go_on) {
    time_all(&c);
    advise(&c, is_c_program);
  }
  show_progress(NULL, 0, 0);
  strm_buffer_printf(&c.remarks, "%s", verdict(&c));
  snprintf(scores->remarks, sizeof scores->remarks, "%s", c.remarks.bytes);
  strm_buffer_free(&c.remarks);
  return can_go_on;
}
