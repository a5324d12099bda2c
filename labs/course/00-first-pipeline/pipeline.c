/* Lab 00: a first pipeline, and what the loop does with it. README.md has the steps. */
#include "labs/course/00-first-pipeline/pipeline.h"

void build_pipeline(int in, int out) {
  /* TODO, step 1: make a reader of `in`, strm_funcmap(str_toupper) and a writer of `out`, and
   * connect them. */
  (void)in, (void)out;
}

void twice(strm_stream *strm, void *item) {
  /* TODO, step 2: send the item on two times. */
  (void)strm, (void)item;
}

/* TODO, step 3: the callbacks in the queue once the first read_cb has returned, oldest first. */
const char *const queue_after_read_cb = "";

/* TODO, step 4: every callback that the loop runs, in order. */
const char *const all_steps = "stdio_read read_cb";
