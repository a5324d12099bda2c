/* Joins lines in pairs. The place is kept by hand: is there a first line yet? */
#include "lines.h"
#include "strm_callback.h"

static void pairs_take(strm_stream *strm, void *line) {
  strm_value *first = strm->data;
  if (first->type == NULL) {
    *first = strm_value_move(line);
    strm_mark_suspend(strm, "the second line");
    return;
  }
  strm_mark_resume(strm);
  strm_value pair = join(first, line);
  strm_emit_value(strm, &pair, NULL);
}

static void pairs_end(strm_stream *strm) {
  strm_value odd_one = strm_value_move(strm->data);
  if (odd_one.type != NULL)
    strm_mark_resume(strm);
  strm_emit_value(strm, &odd_one, NULL);
}

static void pairs_close(strm_stream *strm, void *unused) {
  (void)unused;
  strm_value_drop(strm->data);
  free(strm->data);
}

static strm_stream *pairs_callback(void) {
  static const struct strm_stage stage = {.end = pairs_end};
  strm_value *first = strm_allocate(sizeof *first);
  strm_stream *strm = strm_value_stream(strm_task_filt, pairs_take, pairs_close, first);
  strm->stage = &stage;
  return strm;
}

int main(void) {
  return filter_lines("pairs", pairs_callback());
}
