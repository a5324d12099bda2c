/* Gathers a chart of each trace, and draws them. */
#include "viz/timeline/page.h"

#include <stdlib.h>
#include <string.h>

int timeline_draw(struct replay *const *traces, int count, enum timeline_axis axis,
                  const char *format, FILE *result) {
  struct chart *charts[TIMELINE_MOST_TRACES];
  int gathered = 0, status = -1;
  while (gathered < count && (charts[gathered] = chart_gather(traces[gathered], axis)) != NULL)
    gathered++;
  if (gathered == count)
    status = strcmp(format, "text") == 0 ? text_plot_draw(charts, count, result)
                                         : page_draw(charts, count, format, result);
  while (gathered > 0)
    free(charts[--gathered]);
  return status;
}
