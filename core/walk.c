/* Walks through the graph of streams. */
#include "core/walk.h"

void strm_stack_push(strm_stack *stack, strm_stream *strm) {
  strm_buffer_add(&stack->pointers, (const char *)&strm, sizeof(void *));
}

strm_stream *strm_stack_pop(strm_stack *stack) {
  strm_buffer *pointers = &stack->pointers;
  if (pointers->length == 0) {
    strm_buffer_free(pointers);
    return NULL;
  }
  pointers->length -= sizeof(void *);
  return *(strm_stream **)(pointers->bytes + pointers->length);
}

struct strm_walk strm_walk_from(strm_stream *first) {
  static uint64_t walks;
  struct strm_walk walk = {.mark = ++walks};
  if (first != NULL)
    strm_walk_add(&walk, first);
  return walk;
}

strm_stream *strm_walk_next(struct strm_walk *walk) {
  return strm_stack_pop(&walk->to_visit);
}

bool strm_walk_has_seen(const struct strm_walk *walk, const strm_stream *strm) {
  return strm->visit == walk->mark;
}

void strm_walk_add(struct strm_walk *walk, strm_stream *strm) {
  if (strm->phase == STRM_CLOSED || strm_walk_has_seen(walk, strm))
    return;
  strm->visit = walk->mark;
  strm_stack_push(&walk->to_visit, strm);
}

void strm_walk_receivers(struct strm_walk *walk, strm_stream *strm) {
  FOR_EACH_RECEIVER (node, strm) {
    strm_walk_add(walk, node->receiver);
  }
}

void strm_walk_sources(struct strm_walk *walk, strm_stream *strm) {
  FOR_EACH_SOURCE (node, strm) {
    strm_walk_add(walk, node->source);
  }
}

bool strm_walk_found(struct strm_walk *walk) {
  strm_buffer_free(&walk->to_visit.pointers);
  return true;
}
