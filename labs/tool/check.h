/* Checks one lab for a student, and tells them how it went. */
#ifndef STRM_LAB_CHECK_H
#define STRM_LAB_CHECK_H

#include "labs/tool/workspace.h"

struct check {
  const struct lab *lab;
  struct workspace *workspace; /* NULL to check the real source */
  size_t only_step;            /* from 1; 0 for every step */
  const char *trace;           /* where to keep the last step's trace; NULL for the usual place */
  bool is_quiet;
};

#define CHECK_NOT_BUILT (-1)
#define CHECK_ERROR (-2)

/* Runs the steps until one fails, and notes the progress in the workspace. Returns the index of
 * that step, or the number of steps if none did; CHECK_ERROR comes after a message. */
int check_lab(const struct check *check);

static inline bool is_whole_lab(const struct lab *lab, json_int_t steps_passed) {
  return steps_passed == (json_int_t)json_array_size(lab->steps);
}

#endif
