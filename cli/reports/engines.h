/* One program under every engine: do they agree, and what does each rung buy? */
#ifndef STRM_REPORTS_ENGINES_H
#define STRM_REPORTS_ENGINES_H

#include "variants/runner/subject.h"
#include "viz/scores.h"

/* Observes one run on each engine, and then times `runs` more of each that succeeded. Fills in
 * all of `scores` but its title. Returns false, after a message, if there is nothing to show. */
bool compare_engines(struct subject *subject, int runs, bool is_c_program, struct scores *scores);

#endif
