/* Which streams a failure reaches, and when it is reported. */
#include "core/failure.h"

#include "core/walk.h"
#include "trace/hook.h"

struct strm_failure {
  unsigned carriers; /* the streams that point to it */
  uint32_t origin;   /* the id of the one that failed */
  bool is_client;    /* see STRM_CLIENT */
  bool is_reported;
  char report[];
};

static unsigned failures;

static void report(struct strm_failure *failure) {
  if (failure->is_reported)
    return;
  failure->is_reported = true;
  fprintf(stderr, "%s\n", failure->report);
  if (!failure->is_client)
    failures++;
}

/* Whether every way on from `origin` goes through a stream that may stop early. */
static bool may_be_unneeded(strm_stream *origin) {
  bool has_stopper = false;
  struct strm_walk walk = strm_walk_from(origin);
  for (strm_stream *strm; (strm = strm_walk_next(&walk)) != NULL;) {
    if (strm_is_end(strm))
      return !strm_walk_found(&walk);
    has_stopper |= strm->lost_receiver;
    FOR_EACH_RECEIVER (node, strm) {
      if ((node->receiver->traits & STRM_STOPS_EARLY) || !strm_is_open(node->receiver))
        has_stopper = true;
      else
        strm_walk_add(&walk, node->receiver);
    }
  }
  return has_stopper;
}

static void report_if_needed(strm_stream *strm) {
  if (!strm->failure->is_reported && !may_be_unneeded(strm))
    report(strm->failure);
}

void strm_failure_begin(strm_stream *strm, const char *text) {
  if (strm->failure != NULL && strm->failure->origin == strm->id)
    return;
  size_t length = strlen(text);
  struct strm_failure *failure = strm_allocate(sizeof *failure + length + 1);
  memcpy(failure->report, text, length + 1);
  failure->carriers = 1;
  failure->origin = strm->id;
  failure->is_client = strm->traits & STRM_CLIENT;
  strm_failure_forget(strm);
  strm->failure = failure;
  strm->flags |= STRM_FAILED;
  TRACE(FAIL, .stream = strm->id, .text = text, .length = length);
  report_if_needed(strm);
}

void strm_failure_pass(strm_stream *src, strm_stream *dst) {
  struct strm_failure *failure = src->failure;
  bool may_stop = dst->traits & STRM_STOPS_EARLY;
  if (failure == NULL || !strm_is_open(dst))
    return;
  if (dst->keepers > 0 || (dst->open_sources > 0 && !may_stop))
    report(failure); /* it might wait here for ever */
  if (dst->keepers > 0 || dst->failure != NULL || (failure->is_client && dst->is_shared))
    return;
  dst->failure = failure;
  failure->carriers++;
}

void strm_failure_arrive(strm_stream *strm) {
  strm->flags |= STRM_FAILED;
  if ((strm->traits & STRM_STOPS_EARLY) || strm_is_end(strm))
    report_if_needed(strm);
}

void strm_failure_forget(strm_stream *strm) {
  if (strm->failure != NULL && --strm->failure->carriers == 0)
    free(strm->failure);
  strm->failure = NULL;
}

unsigned strm_failures_take_count(void) {
  unsigned count = failures;
  failures = 0;
  return count;
}
