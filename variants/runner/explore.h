/* One program under many seeds: how many ways can it end? */
#ifndef STRM_EXPLORE_H
#define STRM_EXPLORE_H

#include "strm_buffer.h"
#include "variants/runner/subject.h"

/* Runs that ended alike. A crash is told by its signal alone and a hang by nothing more, since how
 * far such a run gets is chance. For the rest the output counts, and for a failure its message. */
struct outcome {
  uint64_t runs;
  uint64_t seed;           /* of the run with the fewest tasks */
  struct observation seen; /* that run */

  /* For a success other than the first: how its output compares with that one's. */
  bool has_rival, is_interleaving;
  struct difference difference;
};

struct exploration {
  /* The caller sets these. */
  struct subject *subject;
  const char *engine;
  uint64_t first_seed, runs_wanted;

  uint64_t runs; /* fewer than wanted if too many ran into a limit, each of which takes long */
  struct outcome *outcomes; /* in the order found; the caller frees the array */
  size_t outcome_count;
  size_t first_success; /* its number, from 1; 0 if no run succeeded */
};

/* Returns false, after a message, if there is nothing to show. */
bool explore_seeds(struct exploration *exploration);

/* Whether every run succeeded, with the same output. */
static inline bool exploration_is_sound(const struct exploration *exploration) {
  return exploration->outcome_count == 1 && exploration->first_success == 1;
}

#endif
