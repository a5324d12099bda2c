/* The edges of the graph. A source's receivers form a list, threaded through the receivers:
 *
 *     src --dst--> a --nextd--> b --nextd--> c
 *
 * A stream has one `nextd`, so it can be in one such list. In the lists of its other sources a
 * stand-in takes its place: a copy of its public fields, whose `receiver` points to it. */
#include "core/stream.h"
#include "trace/hook.h"

static strm_stream *new_stand_in(strm_stream *dst) {
  strm_stream *node = strm_allocate(sizeof *node);
  *node = (strm_stream){.mode = dst->mode,
                        .start_func = dst->start_func,
                        .close_func = dst->close_func,
                        .data = dst->data,
                        .receiver = dst,
                        .next_source = dst->next_source,
                        .prev_source = dst};
  if (node->next_source != NULL)
    node->next_source->prev_source = node;
  dst->next_source = node;
  dst->is_shared = true;
  return node;
}

static void append_node(strm_stream *src, strm_stream *node) {
  if (src->last_dst != NULL)
    src->last_dst->nextd = node;
  else
    src->dst = node;
  src->last_dst = node;
}

void strm_link(strm_stream *src, strm_stream *dst) {
  strm_stream *node = dst->source == NULL ? dst : new_stand_in(dst);
  node->source = src;
  append_node(src, node);
  TRACE(CONNECT, .stream = src->id, .other = dst->id, .has_stand_in = node != dst);
}

/* ---- Taking links out, for a stream that is about to be freed ---- */

static void leave_receivers(strm_stream *src, strm_stream *node) {
  strm_stream *before = NULL, **link = &src->dst;
  for (; *link != node; link = &before->nextd)
    before = *link;
  *link = node->nextd;
  if (src->last_dst == node)
    src->last_dst = before;
  node->nextd = node->source = NULL;
  src->lost_receiver = true;
}

static void remove_node(strm_stream *src, strm_stream *node) {
  leave_receivers(src, node);
  if (node == node->receiver)
    return;
  node->prev_source->next_source = node->next_source;
  if (node->next_source != NULL)
    node->next_source->prev_source = node->prev_source;
  free(node);
}

/* The analyzer cannot see that remove_node() moves each head on before it frees the node. */
void strm_unlink(strm_stream *strm) {
  while (strm->dst != NULL)
    remove_node(strm, strm->dst); /* NOLINT(clang-analyzer-unix.Malloc) */
  for (strm_stream *node; (node = strm->next_source) != NULL;)
    remove_node(node->source, node); /* NOLINT(clang-analyzer-unix.Malloc) */
  if (strm->source != NULL)
    remove_node(strm->source, strm);
}
