/* The three views. Each replays the window, writes DOT, and returns 0, or -1 after a message. */
#ifndef STRM_GRAPH_VIEWS_H
#define STRM_GRAPH_VIEWS_H

#include "viz/graph/dot.h"

int pipeline_view(struct replay *r, FILE *dot);
int links_view(struct replay *r, FILE *dot);
int tasks_view(struct replay *r, FILE *dot);

#endif
