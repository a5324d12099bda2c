/* Chooses the stream to close when the loop has run dry. */
#include "core/dry.h"

#include "core/walk.h"

/* Two kinds of stream let the others go first, since those may still have work for them. */
enum lateness {
  IN_TURN,
  HAS_TASKS_ASIDE,
  IS_KEPT_SINK,
};

static enum lateness lateness_of(const strm_stream *strm) {
  if (strm->held != NULL)
    return HAS_TASKS_ASIDE;
  return strm->keepers > 0 && strm->mode == strm_task_cons ? IS_KEPT_SINK : IN_TURN;
}

/* Marks `strm` and all that it feeds. Returns false if it was marked already. */
static bool mark_from(struct strm_walk *walk, strm_stream *strm) {
  if (strm_walk_has_seen(walk, strm))
    return false;
  strm_walk_add(walk, strm);
  while ((strm = strm_walk_next(walk)) != NULL)
    strm_walk_receivers(walk, strm);
  return true;
}

/* The first pass keeps the streams that no older one feeds. The second, from the newest of those
 * back, keeps the ones that no newer one feeds either. */
static strm_stream *search_whole_graph(void) {
  strm_stack candidates = {0};
  struct strm_walk walk = strm_walk_from(NULL);
  for (strm_stream *strm = strm_oldest_open(); strm != NULL; strm = strm_next_open(strm))
    if (mark_from(&walk, strm))
      strm_stack_push(&candidates, strm);

  strm_stream *first = NULL;
  walk = strm_walk_from(NULL);
  for (strm_stream *strm; (strm = strm_stack_pop(&candidates)) != NULL;)
    if (mark_from(&walk, strm) && (first == NULL || lateness_of(strm) <= lateness_of(first)))
      first = strm;
  return first;
}

strm_stream *strm_first_to_close(void) {
  /* Mostly the oldest stream that could be in turn has no source at all. */
  strm_stream *strm = strm_oldest_open();
  while (strm != NULL &&
         (lateness_of(strm) == IS_KEPT_SINK || (strm->open_sources > 0 && strm->dst == NULL)))
    strm = strm_next_open(strm);
  if (strm != NULL && strm->open_sources == 0 && lateness_of(strm) == IN_TURN)
    return strm;
  return search_whole_graph();
}
