/* A sequence diagram of a run: a lane for each stream, and an arrow for each push.
 * sequence_read() turns a replay into lanes and rows, and each format then draws those. */
#ifndef STRM_SEQUENCE_H
#define STRM_SEQUENCE_H

#include <stdbool.h>

#include "trace/replay.h"
#include "viz/phrase.h"

/* The lanes that are no stream's come first, and are left out if nothing uses them. */
enum {
  LANE_SETUP,
  LANE_THREAD,
  LANE_LOOP,
  LANE_IO,
  LANE_FIRST_STREAM,
  LANE_OTHERS = LANE_FIRST_STREAM + 10, /* for all streams past ten */
  LANES,
};

struct lane {
  bool is_used;
  const struct replay_stream *stream; /* or NULL */
  const char *name, *role;            /* if it has no stream */
};

enum row_kind {
  ROW_EXEC,   /* `to` begins a task, in `step` */
  ROW_CALL,   /* `from` calls `to`, which begins at once */
  ROW_RETURN, /* `to` ends its task or call; every ROW_EXEC and ROW_CALL has one */
  ROW_PUSH,   /* `from` pushes a task for `to` */
  ROW_WAIT,   /* `from` leaves a wait with `to` */
  ROW_NOTE,   /* about `to` */
  ROW_BANNER, /* about the whole loop */
};

struct row {
  enum row_kind kind;
  int from, to;
  uint64_t step;
  struct label text;
};

struct sequence {
  struct lane lanes[LANES];
  int order[LANES], lane_count; /* the lanes in use, from left to right; at least one */
  struct row *rows;
  size_t row_count;
  struct phrase title;
  struct phrase caveats[3]; /* what the diagram leaves out */
  size_t caveat_count;
};

/* Reads the window of a fresh replay, and stops at the first step that begins after `most_rows`.
 * Returns 0, or -1 after a message. Either way the caller calls sequence_free(). */
int sequence_read(struct sequence *sequence, struct replay *r, size_t most_rows);
void sequence_free(struct sequence *sequence);

struct label lane_label(const struct lane *lane);

void sequence_write_mermaid(const struct sequence *sequence, FILE *file);

/* Draws it with gnuplot, in the format of `out`. Returns 0, or -1 after a message. */
int sequence_draw(const struct sequence *sequence, struct output *out);

#endif
