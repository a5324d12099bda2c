/* Grading many workspaces, and the formats in which the grades go out. */
#ifndef STRM_LAB_GRADE_H
#define STRM_LAB_GRADE_H

#include <stdio.h>

#include "labs/tool/course.h"

/* Runs every step of the chosen labs, a list that ends with NULL, on each folder. Returns
 * [{workspace, score, max_score, labs: [{lab, score, max_score, steps: [{title, score,
 * output}]}]}], in which all text is safe to show, or NULL after a message. A step is worth one
 * point. */
json_t *grade_workspaces(char *const *folders, size_t count, const struct lab *const *labs);

enum grade_format {
  GRADE_TEXT,
  GRADE_CSV,
  GRADE_JUNIT,
  GRADE_GRADESCOPE, /* of the first workspace only */
};

void grade_write(const json_t *grades, enum grade_format format, FILE *to);

#endif
