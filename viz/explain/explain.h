/* Answers questions about a trace in plain sentences. Both take a fresh replay, and return 0, or
 * -1 after a message. */
#ifndef STRM_EXPLAIN_H
#define STRM_EXPLAIN_H

#include <stdbool.h>

#include "trace/replay.h"
#include "viz/output.h"

/* What did the run do, how did it end, and what looks wrong? The steps are told one by one if
 * they are few, or if the user has chosen a window. */
int explain_run(struct replay *r, bool has_window, struct output *out);

/* Why did this task run? Follows the chain of its causes back to the input, or to set-up. */
int explain_task(struct replay *r, uint64_t task, struct output *out);

#endif
