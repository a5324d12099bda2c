/* The lanes of a chart, and the sentences that describe it. */
#include "viz/timeline/chart.h"

#include <string.h>
#include <sys/param.h>

int may_share_a_lane(const struct replay_stream *a, const struct replay_stream *b) {
  size_t stem = strcspn(a->name, "0123456789");
  return a->start_func == b->start_func && stem == strcspn(b->name, "0123456789") &&
         strncmp(a->name, b->name, stem) == 0;
}

int chart_order(const struct chart *chart, int order[LANES]) {
  int count = 0;
  order[count++] = LANE_LOOP;
  order[count++] = LANE_IO;
  for (enum replay_mode mode = REPLAY_PRODUCER; mode <= REPLAY_CONSUMER; mode++)
    for (int lane = LANE_FIRST_STREAM; lane < chart->lane_count; lane++)
      if (chart->lanes[lane].streams > 0 && chart->lanes[lane].stream->mode == mode)
        order[count++] = lane;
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
    return phrase(chart->has_no_thread ? "epoll, no thread" : "I/O thread");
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

static void merge_lane(struct chart *chart, int from, int into) {
  struct lane *part = &chart->lanes[from], *all = &chart->lanes[into];
  all->stream = part->stream;
  all->streams += part->streams;
  all->pushes += part->pushes;
  all->calls += part->calls;
  all->largest_batch = MAX(all->largest_batch, part->largest_batch);
  all->holds += part->holds;
  all->suspensions += part->suspensions;
  all->wakes += part->wakes;
  all->polls += part->polls;
  all->failures += part->failures;
  part->streams = 0;
  for (struct column *column = chart->columns; column < chart->columns + chart->column_count;
       column++) {
    column->ns[into] += column->ns[from];
    column->ns[from] = 0;
    column->saw[into] |= column->saw[from];
  }
}

void chart_merge_crowds(struct chart *chart) {
  const int first_shared = LANE_FIRST_STREAM + OWN_LANES;
  for (int crowd = first_shared; crowd < MIN(chart->lane_count, LANES - 1); crowd++)
    for (int lane = first_shared - 1; lane >= LANE_FIRST_STREAM; lane--)
      if (chart->lanes[crowd].streams > OWN_LANES &&
          may_share_a_lane(chart->lanes[lane].stream, chart->lanes[crowd].stream))
        merge_lane(chart, lane, crowd);
}
