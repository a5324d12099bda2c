/* What a timeline shows of one trace. One pass gathers it in two forms, both of a fixed size:
 * a mark for each thing that happened, until they are too many, and columns that sum them up. */
#ifndef STRM_TIMELINE_CHART_H
#define STRM_TIMELINE_CHART_H

#include "viz/caption.h"
#include "viz/timeline.h"

#define OWN_LANES 12   /* streams that get a lane to themselves */
#define SHARED_LANES 4 /* for the rest, by likeness; the last takes all that are left */
#define MOST_STEPS 250 /* that are drawn one by one */
#define MOST_MARKS 2500
#define MOST_COLUMNS 256

enum {
  LANE_NONE, /* for the time that the loop spends between tasks */
  LANE_LOOP,
  LANE_IO,
  LANE_NO_STREAM,
  LANE_FIRST_STREAM,
  LANES = LANE_FIRST_STREAM + OWN_LANES + SHARED_LANES,
};

struct lane {
  const struct replay_stream *stream; /* its first */
  uint64_t streams, pushes, calls, largest_batch, holds, suspensions, wakes, polls, failures;
};

/* A place on either axis. A step has two parts: its task, and the gap before the next exec. */
enum step_part {
  IN_TASK,
  IN_GAP,
};

struct moment {
  uint64_t time;
  int step; /* counted from the start of the window */
  enum step_part part;
  int offset; /* in pixels from the start of that part, if it gets the room that it asks for */
};

enum mark_kind {
  /* These last for a while. */
  MARK_QUEUED,
  MARK_HELD,
  MARK_RUN,
  MARK_CALL,
  MARK_SLEEP,
  MARK_WAIT,
  MARK_SUSPENDED,
  /* These happen at one moment. */
  MARK_READY,
  MARK_WAKER,
  MARK_PENDING,
  MARK_POLLED,
  MARK_DROP,
  MARK_FAIL,
  MARK_DEPTH,
  MARK_KINDS,
};

struct mark {
  enum mark_kind kind;
  int lane;
  int cause;    /* the lane that pushed, called or woke it; LANE_NONE if that is not in view */
  uint64_t key; /* the task; for a call or a suspension the stream; for a wait its address */
  struct moment from, to;
  int is_open;           /* it goes on past the window */
  int track;             /* the row that it gets among those that overlap; see tracks_assign() */
  uint64_t queued, held; /* of MARK_DEPTH */
  char name[64], note[64];
};

enum { /* what a column records of a lane, besides its time */
  SAW_RUN = 1,
  SAW_HELD = 2,
  SAW_SUSPENDED = 4,
  SAW_FAIL = 8,
};

struct column {
  uint64_t ns[LANES]; /* running; for LANE_LOOP, asleep */
  uint8_t saw[LANES];
  uint64_t least_queued, most_queued, most_held;
};

struct chart {
  struct replay *r;
  enum timeline_axis axis;
  uint64_t start_time, end_time;

  struct lane lanes[LANES];
  int lane_count;
  uint64_t pushes[STRM_TASK_POSTED + 1]; /* by kind of task */
  uint64_t sleeps, readies, most_queued, most_held;
  int was_refused;     /* epoll refused a descriptor */
  int has_no_thread;   /* the engine does without an I/O thread */
  struct phrase alarm; /* the first failure */

  int is_detailed; /* the marks are all there */
  struct mark marks[MOST_MARKS];
  int mark_count;
  int room[MOST_STEPS + 1][2]; /* the pixels that each part of each step asks for */
  struct moment now;

  struct column columns[MOST_COLUMNS];
  int column_count;
  uint64_t column_size; /* in steps or in nanoseconds */
};

static inline struct mark *marks_end(const struct chart *chart) {
  return (struct mark *)chart->marks + chart->mark_count;
}

/* Replays the window. Returns a chart to free(), or NULL after a message. It refers to the
 * replay's streams, so it must not outlive them. */
struct chart *chart_gather(struct replay *r, enum timeline_axis axis);

/* For a summary: the first few of a crowd of like streams give up their own lanes, and join it. */
void chart_merge_crowds(struct chart *chart);

/* Lists the lanes from top to bottom: by role, and then in the order that they were first used.
 * Returns how many there are. */
int chart_order(const struct chart *chart, int order[LANES]);

/* The length of the window in steps, or in nanoseconds. Never 0. */
uint64_t chart_length(const struct chart *chart);

/* The part of a column's time that went to a lane, from 0 to 1. */
double column_share(const struct column *column, int lane);

struct phrase lane_name(const struct chart *chart, int lane);

/* As "11 pushes: 4 carry an item, ...". */
struct phrase chart_pushes(const struct chart *chart);

/* Whether they have one start_func, and one name up to its first digit, as connections have. */
int may_share_a_lane(const struct replay_stream *a, const struct replay_stream *b);

/* Says what a column stands for. Empty if the chart is detailed. */
struct phrase chart_summary_notice(const struct chart *chart);

#endif
