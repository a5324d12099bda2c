/* What lab 00 is given, and what it must define. */
#ifndef LAB_PIPELINE_H
#define LAB_PIPELINE_H

#include "strm.h"

/* Given: a filter that keeps `func` in its data. Its start_func, map_recv, emits func's result. */
strm_stream *strm_funcmap(strm_map_func func);
void *str_toupper(strm_stream *strm, void *item);

/* Yours. A prediction is callback names, with spaces or commas between them. */
void build_pipeline(int in, int out);
void twice(strm_stream *strm, void *item);
extern const char *const queue_after_read_cb;
extern const char *const all_steps;

#endif
