/* A trace as Chrome trace JSON, which ui.perfetto.dev and chrome://tracing open. */
#ifndef STRM_PERFETTO_H
#define STRM_PERFETTO_H

#include <stdio.h>

#include "trace/replay.h"

/* Writes the window of a fresh replay: a slice for each task, fused call and sleep, an arrow from
 * each push to its exec, the depth of the queue as a counter, and a mark for any other event. */
void log_perfetto(struct replay *r, FILE *file);

#endif
