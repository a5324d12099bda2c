/* Lab 00: a first pipeline, and what the loop does with it. */
#include "labs/course/00-first-pipeline/pipeline.h"

void build_pipeline(int in, int out) {
  strm_stream *reader = strm_readio(in);
  strm_stream *upper = strm_funcmap(str_toupper);
  strm_connect(reader, upper);
  strm_connect(upper, strm_writeio(out));
}

void twice(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
  strm_emit(strm, item, NULL);
}

const char *const queue_after_read_cb = "map_recv readline_cb";

const char *const all_steps = "stdio_read read_cb map_recv readline_cb write_cb map_recv "
                              "readline_cb write_cb read_cb strm_close strm_close";
