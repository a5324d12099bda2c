/* What one pass over a trace learns, beyond the state that the replay holds at its end. */
#ifndef STRM_FACTS_H
#define STRM_FACTS_H

#include <stdbool.h>

#include "trace/kinds.h"
#include "trace/replay.h"

#define MILLISECOND UINT64_C(1000000)

/* How many of the last steps are remembered. */
#define RECENT_STEPS 256

/* A stall is a long silence between two events on the loop's thread, while a callback runs. */
struct stalls {
  uint64_t count, total_ns;
  uint64_t longest_ns, task, step; /* the rest is about the longest */
  const struct replay_func *func;
  uint64_t queued, waits; /* what else the loop had to do when it was over */
};

/* The moment at which the most tasks waited for one stream. */
struct backlog {
  uint64_t tasks, step;
  const struct replay_stream *pusher;
  const struct replay_func *pushing; /* NULL if no callback pushed the last of them */
  uint64_t pushed_in_step;
};

struct suspension {
  bool is_on;
  enum strm_style style;
  uint64_t step;
  char awaits[TRACE_ITEM_BYTES + 1];
};

struct stream_facts {
  uint64_t reads, bytes_read, writes, bytes_written, stalled_in_write_ns;
  uint64_t receivers; /* ever connected, even if they have been freed since */
  uint64_t emits, largest_batch;
  uint64_t holds, pauses;               /* tasks set aside for a full receiver, and for a pause */
  const struct replay_stream *held_for; /* the last such receiver */
  uint64_t suspensions, resumes, polls, pending_polls, wakes, merged_wakes;
  struct suspension suspension; /* the last */
  uint64_t last_step;           /* of its last task */
  const struct replay_func *last_func;
  uint64_t stranded; /* tasks that its pause still kept aside when the loop ran dry */
  bool is_abandoned; /* it was ended while it waited, because nothing could wake it */
  struct stalls stalls;
  struct backlog backlog;
};

struct recent_step {
  const struct replay_stream *stream;
  const struct replay_func *func;
};

struct facts {
  const struct replay *replay;
  struct stream_facts *streams; /* by id */
  size_t capacity;
  struct stream_facts no_stream;
  uint64_t events[EVENT_KINDS];
  uint64_t max_depth, max_depth_step, asleep_ns;
  uint64_t longest_gap_ns;   /* between two tasks, where only the machine can hold the loop up */
  uint64_t progress_step;    /* the last in which an item or a byte moved, or a timer ran out */
  uint64_t io_step, io_time; /* the last that read or wrote, or 0 */
  uint64_t timer_step;       /* the last in which a timer ran out, or 0 */
  int loop_result;
  struct recent_step recent[RECENT_STEPS]; /* step n at n % RECENT_STEPS */
};

/* Runs the replay to its end, whatever its window. Returns 0, or -1 after a message. Either way
 * the caller calls facts_free(). */
int facts_gather(struct facts *facts, struct replay *r);
void facts_free(struct facts *facts);

/* `stream` may be NULL, for the tasks that have none. */
static inline const struct stream_facts *facts_of(const struct facts *facts,
                                                  const struct replay_stream *stream) {
  return stream != NULL ? &facts->streams[stream->id] : &facts->no_stream;
}

#endif
