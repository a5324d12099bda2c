/* The parts of the core that an engine may replace. The core fills in the 2015 design; each rung
 * in variants/engines/ overwrites a few entries at start-up, before any stream is made. */
#ifndef STRM_ENGINE_H
#define STRM_ENGINE_H

#include "queue/queue.h"
#include "strm_stage.h"

/* Where tasks wait for their turn. */
extern struct strm_queue_ops {
  void (*put)(const strm_task *task);  /* from the loop's thread */
  void (*post)(const strm_task *task); /* from any thread */
  bool (*take)(strm_task *task);       /* false, at once, if none is queued */
  void (*sleep)(void);                 /* until a task may be queued */
} strm_queue_ops;

/* Who watches descriptors and timers while the loop runs. The core may not name io/, so even the
 * reference engine sets this from outside. */
extern struct strm_watch_ops {
  bool (*start)(void); /* false with errno set */
  void (*stop)(void);
} strm_watch_ops;

/* How an item gets from a stream to a receiver. */
extern struct strm_send_ops {
  void (*deliver)(strm_stream *src, strm_stream *dst, void *item);
  void (*flush)(void); /* delivers what has been gathered; NULL if nothing ever is */
  void (*values)(strm_stream *src, strm_value *values, size_t count);
  void (*lines)(strm_stream *src, strm_value *text);
  size_t (*batch_size)(const strm_stream *src); /* NULL means 1 */
} strm_send_ops;

extern const char *strm_engine_name;

static inline void strm_flush_gathered(void) {
  if (strm_send_ops.flush != NULL)
    strm_send_ops.flush();
}

#endif
