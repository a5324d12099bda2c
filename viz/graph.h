/* Three graphs of a run, laid out by Graphviz. */
#ifndef STRM_GRAPH_H
#define STRM_GRAPH_H

#include "trace/replay.h"

#include <stdio.h>

enum graph_view {
  GRAPH_PIPELINE, /* streams and connections, with the items and the time of the window */
  GRAPH_LINKS,    /* the C structures, as they are when the window ends */
  GRAPH_TASKS,    /* which task of the window pushed which */
};

/* Rewinds the trace and draws its window (see replay_set_window()). `format` is "dot", "svg",
 * "png" or "pdf". Returns 0, or -1 after a message. */
int graph_draw(struct replay *r, enum graph_view view, const char *format, FILE *result);

#endif
