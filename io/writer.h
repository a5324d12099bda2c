/* The writer, as connections and the faster engines see it. */
#ifndef STRM_WRITER_H
#define STRM_WRITER_H

#include "core/close.h"
#include "io/descriptor.h"

/* A writer's `data`. */
struct fd_writer {
  struct strm_cleanup cleanup; /* first, so that a pointer to it is a pointer to this */
  strm_stream *strm;
  struct strm_descriptor *descriptor;
  bool is_text;      /* each item ends with a newline */
  bool is_waiting;   /* the descriptor would take no more, and epoll will say when it does */
  bool is_gathering; /* for the engine's use */
};

/* The parts of the writer that an engine may replace. */
extern struct strm_write_ops {
  /* Returns true to leave the output where it is, and call strm_writer_flush() later.
   * NULL for one write an item. */
  bool (*gather)(strm_stream *writer);
  const struct strm_stage *stage;
} strm_write_ops;

/* Writes the descriptor's output, or as much as it takes now. The writer may close or fail. */
void strm_writer_flush(strm_stream *strm);

/* Sees to it that what has just been added to the descriptor's output gets written. */
void strm_writer_added(strm_stream *strm);

/* One write(). Returns what write() does. */
ssize_t strm_write_some(strm_stream *strm, const char *bytes, size_t length);

/* Whether the writer's items come, directly or not, from a stream with STRM_BROADCAST. */
bool strm_listens_to_broadcast(strm_stream *strm);

#endif
