/* A student's workspace: a folder for each lab, and a file that remembers progress and hints. */
#ifndef STRM_LAB_WORKSPACE_H
#define STRM_LAB_WORKSPACE_H

#include "labs/tool/course.h"

struct workspace {
  struct path folder;
  json_t *state;
  const struct lab *here; /* the lab in whose folder the search began, or NULL */
};

/* These return 0, or -1 after a message. */

/* Adds whatever `folder` lacks to be a workspace. It changes no file that is there. */
int workspace_init(const char *folder);

/* Restores the lab's starters, after it has copied each changed file to a new backup. */
int workspace_reset(struct workspace *workspace, const struct lab *lab);

/* Opens the workspace that `start` is in. workspace_close() is for both outcomes. */
int workspace_open(struct workspace *workspace, const char *start);
void workspace_close(struct workspace *workspace);

bool is_in_workspace(const char *start);

struct path workspace_lab(const struct workspace *workspace, const struct lab *lab);

/* What is remembered of a lab: {passed, digest, hints}. The workspace owns it. */
json_t *workspace_record(struct workspace *workspace, const struct lab *lab);
int workspace_save(const struct workspace *workspace);

/* A number that changes when the student's files for the lab do. */
json_int_t workspace_digest(const struct workspace *workspace, const struct lab *lab);

#endif
