/* Puts the sections of an explanation in order. The findings come last, where a terminal shows
 * them without scrolling. */
#include "viz/explain/explain.h"

#include "viz/explain/sections.h"

/* A run of this many steps or fewer is told step by step. */
#define FEW_STEPS 24

/* Rewinding frees the streams that the facts point to, so the steps have a replay of their own. */
static int tell_window(const struct replay *whole, struct output *out) {
  struct replay *r = replay_open(whole->path);
  if (r == NULL)
    return -1;
  int status = replay_set_window(r, whole->from, whole->to);
  if (status == 0) {
    replay_survey(r);
    tell_steps(r, out);
  }
  fputc('\n', out->file);
  return replay_close(r) != 0 ? -1 : status;
}

int explain_run(struct replay *r, bool has_window, struct output *out) {
  struct facts facts;
  int status = facts_gather(&facts, r);
  if (status == 0) {
    tell_overview(&facts, out);
    fputc('\n', out->file);
    if (has_window || r->step <= FEW_STEPS)
      status = tell_window(r, out);
  }
  if (status == 0) {
    tell_ending(&facts, out);
    fputc('\n', out->file);
    tell_findings(&facts, out);
  }
  facts_free(&facts);
  return status;
}
