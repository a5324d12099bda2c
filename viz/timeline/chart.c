/* Questions that both the picture and the text plot ask of a chart. */
#include "viz/timeline/chart.h"

int chart_order(const struct chart *chart, int order[LANES]) {
  int count = 0;
  order[count++] = LANE_LOOP;
  order[count++] = LANE_IO;
  const int first_stream = count;
  for (int lane = LANE_FIRST_STREAM; lane < chart->lane_count; lane++) {
    int at = count++;
    for (; at > first_stream &&
           chart->lanes[order[at - 1]].stream->id > chart->lanes[lane].stream->id;
         at--)
      order[at] = order[at - 1];
    order[at] = lane;
  }
  if (chart->lanes[LANE_NO_STREAM].streams > 0)
    order[count++] = LANE_NO_STREAM;
  return count;
}

uint64_t chart_length(const struct chart *chart) {
  if (chart->axis == TIMELINE_BY_TIME)
    return chart->end_time - chart->start_time + 1;
  return chart->r->to - chart->r->from + 1;
}

struct phrase lane_name(const struct chart *chart, int lane) {
  const struct lane *l = &chart->lanes[lane];
  if (lane == LANE_LOOP)
    return phrase("the loop");
  if (lane == LANE_IO)
    return phrase(chart->has_no_thread ? "waits (no I/O thread)" : "I/O thread");
  if (l->streams <= 1)
    return phrase("%s", stream_label(l->stream).text);
  if (lane == LANES - 1)
    return phrase("%s other streams", count_label(l->streams).text);
  return phrase("%s streams like %s", count_label(l->streams).text,
                text_label(l->stream->name).text);
}

struct phrase chart_pushes(const struct chart *chart) {
  static const char *const reasons[][2] = {
      [STRM_TASK_ITEM] = {"hands on an item", "hand on items"},
      [STRM_TASK_OWN] = {"is a stream's own next turn", "are a stream's own next turn"},
      [STRM_TASK_CLOSE] = {"passes on a close", "pass on a close"},
      [STRM_TASK_READY] = {"ends a wait", "end a wait"},
      [STRM_TASK_POSTED] = {"is posted from outside", "are posted from outside"},
  };
  struct phrase list = {""};
  uint64_t total = 0;
  for (int kind = 0; kind <= STRM_TASK_POSTED; kind++) {
    if (chart->pushes[kind] > 0)
      list = phrase("%s%s %s %s", list.text, total > 0 ? "," : ":",
                    count_label(chart->pushes[kind]).text, reasons[kind][chart->pushes[kind] > 1]);
    total += chart->pushes[kind];
  }
  return phrase("%s%s.", counted_pushes(total).text, list.text);
}

struct phrase chart_summary_notice(const struct chart *chart) {
  if (chart->is_detailed)
    return (struct phrase){""};
  return phrase("Summarised: each column stands for %s. Choose a few steps with --from and --to to "
                "see single tasks.",
                chart->axis == TIMELINE_BY_TIME ? duration_label(chart->column_size).text
                                                : counted(chart->column_size, "step").text);
}

double column_share(const struct column *column, int lane) {
  uint64_t whole = 0;
  for (int i = 0; i < LANES; i++)
    whole += column->ns[i];
  return whole > 0 ? (double)column->ns[lane] / (double)whole : 0;
}
