/* One attempt at a lab: the student's files, built with the rest of the runtime and the checks. */
#ifndef STRM_LAB_ATTEMPT_H
#define STRM_LAB_ATTEMPT_H

#include "labs/tool/course.h"

struct attempt {
  const struct lab *lab;
  struct scratch scratch;
  bool is_built;
  strm_buffer compiler_said; /* safe text: why it is not built, or else any warnings */
};

/* Builds the files in `folder`, or the real source if that is NULL. Code that does not compile is
 * no error. Returns 0, or -1 after a message if nothing could be tried. */
int attempt_build(struct attempt *attempt, const struct lab *lab, const char *folder);

/* Removes all that a successful attempt_build() has made. */
void attempt_end(struct attempt *attempt);

/* Runs one step, counted from 0, in a process of its own. If it fails, appends the reason to
 * `report` as lines of safe text. With `is_traced`, it records to attempt_trace(). */
bool attempt_step(const struct attempt *attempt, size_t step, bool is_traced, strm_buffer *report);

struct path attempt_trace(const struct attempt *attempt);

#endif
