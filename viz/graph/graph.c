/* Has a view write DOT, and dot draw it. */
#include "viz/graph.h"

#include "viz/graph/views.h"
#include "viz/tool.h"

#include <string.h>

int graph_draw(struct replay *r, enum graph_view view, const char *format, FILE *result) {
  static int (*const views[])(struct replay *, FILE *) = {
      [GRAPH_PIPELINE] = pipeline_view, [GRAPH_LINKS] = links_view, [GRAPH_TASKS] = tasks_view};
  replay_rewind(r);
  if (strcmp(format, "dot") == 0)
    return views[view](r, result);

  FILE *script = tool_script();
  if (script == NULL)
    return -1;
  if (views[view](r, script) != 0) {
    fclose(script);
    return -1;
  }
  const char *const argv[] = {"dot", "-T", format, NULL};
  return tool_run(argv, "graphviz", script, result);
}
