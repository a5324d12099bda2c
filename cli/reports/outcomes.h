/* What `strm explore` found, for people and for scripts. */
#ifndef STRM_OUTCOMES_H
#define STRM_OUTCOMES_H

#include "variants/runner/explore.h"

/* A shell command that repeats a run is `before`, the seed, and `after`. */
struct replay_command {
  const char *before, *after;
  bool lacks_input; /* the input came from a pipe, so the command cannot name it */
};

void exploration_write_text(const struct exploration *exploration,
                            const struct replay_command *replay, FILE *file);
void exploration_write_json(const struct exploration *exploration,
                            const struct replay_command *replay, FILE *file);

#endif
