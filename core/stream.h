/* The life of a stream's structure, and of the links between streams. */
#ifndef STRM_STREAM_H
#define STRM_STREAM_H

#include <stdbool.h>

#include "strm_stage.h"

static inline bool strm_takes_items(const strm_stream *strm) {
  return strm->phase <= STRM_ENDING;
}

/* True on a thread that has made a stream or run the loop. Other threads must leave the
 * bookkeeping in streams alone. */
extern _Thread_local bool strm_on_loop_thread;

/* As strm_set_name(), with no copy, so that many streams can share a name that outlasts them. */
void strm_lend_name(strm_stream *strm, const char *name);

/* The streams that have not closed, from the oldest. Both give NULL at the end. */
strm_stream *strm_oldest_open(void);
strm_stream *strm_next_open(const strm_stream *strm);

/* Files a stream that has closed: for good, or to be freed if nothing refers to it. */
void strm_retire(strm_stream *strm);

/* Frees the retired streams that nothing refers to. Call it only between tasks. */
void strm_free_unclaimed(void);

/* Appends `dst` to the dst/nextd list of `src`. */
void strm_link(strm_stream *src, strm_stream *dst);

/* Removes every link from and to `strm`. */
void strm_unlink(strm_stream *strm);

/* Each gives the nodes of a list in turn. A node's `receiver` and `source` are its two ends. */
#define FOR_EACH_RECEIVER(node, strm)                                                              \
  for (strm_stream * (node) = (strm)->dst; (node) != NULL; (node) = (node)->nextd)
#define FOR_EACH_SOURCE(node, strm)                                                                \
  for (strm_stream * (node) = (strm)->source != NULL ? (strm) : (strm)->next_source;               \
       (node) != NULL; (node) = (node)->next_source)

#endif
