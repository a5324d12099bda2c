/* The classic 2015 program: stdin | toupper | stdout. */
#include "strm.h"

#include <ctype.h>

/* The filter's start_func. The task brings the item; the stream's own data holds the function. */
static void map_recv(strm_stream *strm, void *item) {
  strm_map_func func = (strm_map_func)strm->data;
  strm_emit(strm, func(strm, item), NULL);
}

static strm_stream *strm_funcmap(strm_map_func func) {
  return strm_alloc_stream(strm_task_filt, map_recv, NULL, (void *)func);
}

/* The reader gave this stream a string of its own, so it may be changed in place. As in 2015,
 * nothing frees it afterwards: docs/values.md shows streams whose items the runtime frees. */
static void *str_toupper(strm_stream *strm, void *item) {
  (void)strm;
  for (char *p = item; *p != '\0'; p++)
    *p = (char)toupper((unsigned char)*p);
  return item;
}

int main(void) {
  strm_stream *in = strm_readio(0);
  strm_stream *upper = strm_funcmap(str_toupper);
  strm_stream *out = strm_writeio(1);

  strm_connect(in, upper);
  strm_connect(upper, out);
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
