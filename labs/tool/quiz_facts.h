/* What the quiz's trace says, as phrases that questions can be made of. */
#ifndef STRM_LAB_QUIZ_FACTS_H
#define STRM_LAB_QUIZ_FACTS_H

#include "labs/tool/quiz_pipeline.h"
#include "trace/replay.h"

enum {
  MOST_QUIZ_STEPS = 96,
  MOST_QUIZ_TASKS = 24, /* in one list */
};

/* Tasks, each as "write_cb(out)". */
struct quiz_tasks {
  int count;
  char at[MOST_QUIZ_TASKS][32];
};

struct quiz_step {
  char task[32];
  int stream;
  enum strm_task_kind kind;
  int pushed_in; /* the step */
  bool emits, closes, is_nowait;
  struct quiz_tasks before; /* the queue just before it, itself first */
  struct quiz_tasks pushes;
};

struct quiz_facts {
  int steps; /* of the first run, which are at[1] to at[steps] */
  struct quiz_step at[MOST_QUIZ_STEPS + 1];
  int dst[MOST_QUIZ_STREAMS], nextd[MOST_QUIZ_STREAMS]; /* -1 for NULL */

  /* Of the run on a pipe: its first sleep. */
  int slept_after; /* the step of that run */
  uint64_t waits;  /* how many were armed then */
  char woken_for[32];
  enum replay_cause woken_by;
};

/* Runs the seed's pipeline under the recorder, in a process of its own, and reads the trace.
 * Returns 0, or -1 after a message. */
int quiz_find_facts(struct quiz_facts *facts, uint64_t seed);

#endif
