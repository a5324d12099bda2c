/* Lab 00: a first pipeline, and what the loop does with it. README.md has the steps. */
#include "labs/course/00-first-pipeline/pipeline.h"

void build_pipeline(int in, int out) {
  strm_stream *upper = strm_funcmap(str_toupper);
  strm_connect(upper, strm_writeio(out));
  strm_connect(strm_readio(in), upper);
}

void twice(strm_stream *strm, void *item) {
  for (int i = 0; i < 2; i++)
    strm_emit(strm, item, NULL);
}

/* TODO, step 3: the callbacks in the queue once the first read_cb has returned, oldest first. */
const char *const queue_after_read_cb = "";

/* TODO, step 4: every callback that the loop runs, in order. */
const char *const all_steps = "stdio_read read_cb";
