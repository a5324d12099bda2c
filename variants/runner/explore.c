/* Runs a program under one seed after another, and sorts the runs by how they end. */
#include "variants/runner/explore.h"

enum {
  MOST_RUNAWAYS = 3
};

static bool has_met_limit(const struct child_result *result) {
  return result->ending != CHILD_EXITED && result->ending != CHILD_CRASHED;
}

static bool end_alike(const struct observation *a, const struct observation *b) {
  if (a->result.ending != b->result.ending || a->result.code != b->result.code)
    return false;
  if (a->result.ending != CHILD_EXITED)
    return true;
  return a->digest.in_order == b->digest.in_order &&
         (child_succeeded(&a->result) || head_equals(&a->errors, &b->errors));
}

static void compare_with_first_success(struct exploration *e, struct outcome *outcome) {
  if (e->first_success == 0) {
    e->first_success = e->outcome_count;
    subject_keep_baseline(e->subject);
    return;
  }
  const struct digest *first = &e->outcomes[e->first_success - 1].seen.digest;
  outcome->has_rival = true;
  outcome->is_interleaving = outcome->seen.digest.any_order == first->any_order;
  outcome->difference = subject_difference(e->subject);
}

static struct outcome *outcome_of(struct exploration *e, const struct observation *seen,
                                  uint64_t seed) {
  for (size_t i = 0; i < e->outcome_count; i++)
    if (end_alike(&e->outcomes[i].seen, seen))
      return &e->outcomes[i];
  e->outcomes = strm_reallocate(e->outcomes, (e->outcome_count + 1) * sizeof *e->outcomes);
  struct outcome *outcome = &e->outcomes[e->outcome_count++];
  *outcome = (struct outcome){.seed = seed, .seen = *seen};
  if (child_succeeded(&seen->result))
    compare_with_first_success(e, outcome);
  return outcome;
}

bool explore_seeds(struct exploration *e) {
  for (int runaways = 0; e->runs < e->runs_wanted && runaways < MOST_RUNAWAYS; e->runs++) {
    uint64_t seed = e->first_seed + e->runs;
    struct observation seen;
    show_progress("exploring", e->runs, e->runs_wanted);
    if (!subject_observe(e->subject, e->engine, &seed, &seen))
      return false;
    struct outcome *outcome = outcome_of(e, &seen, seed);
    outcome->runs++;
    if (seen.counts.tasks < outcome->seen.counts.tasks) {
      outcome->seed = seed;
      outcome->seen = seen;
    }
    runaways += has_met_limit(&seen.result);
  }
  show_progress(NULL, 0, 0);
  return true;
}
