/* Reads a count, then numbers that many lines. Two loops have become two fields and an `if`. */
#include "lines.h"
#include "strm_callback.h"

struct place {
  long done, count;
};

static void count_take(strm_stream *strm, void *line) {
  struct place *place = strm->data;
  strm_value result = strm_nil();
  if (place->done < place->count) {
    strm_mark_resume(strm);
    result = numbered(++place->done, place->count, line);
  } else {
    *place = (struct place){.count = count_in(line)};
  }
  if (place->done < place->count)
    strm_mark_suspend(strm, "a counted line");
  if (place->count < 0)
    strm_fail(strm, NOT_A_COUNT);
  else
    strm_emit_value(strm, &result, NULL);
}

static void count_end(strm_stream *strm) {
  const struct place *place = strm->data;
  if (place->done < place->count)
    strm_fail(strm, TOO_FEW_LINES);
}

static void count_close(strm_stream *strm, void *unused) {
  (void)unused;
  free(strm->data);
}

static strm_stream *count_callback(void) {
  static const struct strm_stage stage = {.end = count_end};
  struct place *place = strm_allocate(sizeof *place);
  strm_stream *strm = strm_value_stream(strm_task_filt, count_take, count_close, place);
  strm->stage = &stage;
  return strm;
}

int main(void) {
  return filter_lines("count", count_callback());
}
