/* Working through the course: what comes next, hints, and checking on every save.
 * Each returns the command's exit status. */
#ifndef STRM_LAB_STUDY_H
#define STRM_LAB_STUDY_H

#include "labs/tool/check.h"

/* Checks check->lab. If that is NULL, checks each unfinished lab in turn until one fails. */
int study_check(struct check check);

int study_list(struct workspace *workspace);

/* `chosen` may be NULL, for the first that is unfinished. */
int study_hint(struct workspace *workspace, const struct lab *chosen);
int study_watch(struct workspace *workspace, const struct lab *chosen);

#endif
