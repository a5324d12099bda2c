/* Compares the order of two runs. They agree at a step if both run a callback of the same name
 * for the stream of the same number. Times, items and the names of streams do not count. */
#ifndef STRM_DIFF_H
#define STRM_DIFF_H

#include "trace/kinds.h"
#include "trace/replay.h"
#include "viz/output.h"

/* How many steps are kept before the runs part, and how many from there on. */
#define DIFF_CONTEXT 4

/* One of the two runs, within its window. */
struct diff_run {
  struct replay *replay;
  struct replay_task before[DIFF_CONTEXT]; /* the last that agree: the nth at n % DIFF_CONTEXT */
  struct replay_task after[DIFF_CONTEXT];  /* from diff.step on */
  size_t after_count;                      /* 0 if the run has no such step */
  uint64_t events[EVENT_KINDS];
  uint64_t items, max_depth;
  uint64_t first_time, last_time;
};

struct diff {
  uint64_t step;      /* the first at which the runs part, or 0 if they never do */
  uint64_t agreed;    /* how many steps were the same before that */
  uint64_t item_step; /* the first of those whose items are known to differ, or 0 */
  struct diff_run runs[2];
};

/* Reads two fresh or rewound replays, whose windows begin at the same step, and fills in `diff`.
 * It points into them until they are rewound or closed. Returns 0, or -1 after a message. */
int diff_traces(struct diff *diff, struct replay *a, struct replay *b);

/* Says where the runs part, with the steps around that, or that they do not. `names` are what to
 * call the two, as "yours" and "the solution". */
void diff_write_parting(const struct diff *diff, const char *const names[2], struct output *out);

/* Writes the counts of the two runs side by side. */
void diff_write_counts(const struct diff *diff, const char *const names[2], struct output *out);

#endif
