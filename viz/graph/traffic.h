/* What went through the streams in a window, summed over groups that are few enough to draw. */
#ifndef STRM_GRAPH_TRAFFIC_H
#define STRM_GRAPH_TRAFFIC_H

#include "trace/replay.h"

#define MOST_GROUPS 24

/* What the streams of a group have in common. The first that gives a small graph is used. */
enum grouping {
  GROUP_SINGLY,
  GROUP_BY_NAME,
  GROUP_BY_CALLBACK,
  GROUP_BY_ROLE,
};

struct group {
  const struct replay_stream *first, *first_failed;
  uint64_t streams, failed, execs, calls, holds, busy_ns;
};

struct flow {
  uint64_t edges, items;
  uint64_t calls; /* fused */
  uint64_t batches, batched_items, largest_batch;
};

struct traffic {
  enum grouping grouping;
  struct group groups[MOST_GROUPS];
  int count;
  struct flow flows[MOST_GROUPS][MOST_GROUPS]; /* by source, then by receiver */
  uint64_t busy_ns;
};

/* Replays the window. Returns 0, or -1 after a message. */
int traffic_measure(struct replay *r, struct traffic *traffic);

#endif
