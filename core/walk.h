/* A walk through the graph that comes to each stream once, cycles or not, without recursion.
 * The caller chooses the way:
 *
 *     struct strm_walk walk = strm_walk_from(first);
 *     while ((strm = strm_walk_next(&walk)) != NULL)
 *       strm_walk_receivers(&walk, strm);
 *
 * Walks mark the streams, so there can be only one at a time. */
#ifndef STRM_WALK_H
#define STRM_WALK_H

#include "core/stream.h"

/* A stack of streams. All zero bytes is an empty one, and it frees itself when it empties. */
typedef struct strm_stack {
  strm_buffer pointers;
} strm_stack;

void strm_stack_push(strm_stack *stack, strm_stream *strm);
strm_stream *strm_stack_pop(strm_stack *stack); /* NULL if it is empty */

struct strm_walk {
  strm_stack to_visit;
  uint64_t mark;
};

/* `first` may be NULL. */
struct strm_walk strm_walk_from(strm_stream *first);

/* Returns a stream that is yet to be visited, or NULL at the end. */
strm_stream *strm_walk_next(struct strm_walk *walk);

/* These add streams to visit, unless they have closed or the walk has come to them before. */
void strm_walk_add(struct strm_walk *walk, strm_stream *strm);
void strm_walk_receivers(struct strm_walk *walk, strm_stream *strm);
void strm_walk_sources(struct strm_walk *walk, strm_stream *strm);

bool strm_walk_has_seen(const struct strm_walk *walk, const strm_stream *strm);

/* Ends a walk early. Returns true, for `return strm_walk_found(&walk);`. */
bool strm_walk_found(struct strm_walk *walk);

/* Whether items leave the graph at `strm`, or may yet. */
static inline bool strm_is_end(const strm_stream *strm) {
  return (strm->dst == NULL && !strm->lost_receiver) || strm->mode == strm_task_cons ||
         strm->keepers > 0;
}

#endif
