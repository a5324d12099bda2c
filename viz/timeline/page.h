/* The two forms of a timeline. Each returns 0, or -1 after a message. */
#ifndef STRM_TIMELINE_PAGE_H
#define STRM_TIMELINE_PAGE_H

#include "viz/timeline/chart.h"

int page_draw(struct chart *const *charts, int count, const char *format, FILE *result);
int text_plot_draw(struct chart *const *charts, int count, FILE *result);

#endif
