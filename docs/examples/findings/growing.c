/* Finding: a growing queue. strm_emit only pushes, so this `for` queues every item before the
 * receiver can take the first. */
#include "strm.h"

static void flood(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 10000; i++)
    strm_emit(strm, "drop\n", NULL);
  strm_close(strm);
}

int main(void) {
  strm_connect(strm_alloc_stream(strm_task_prod, flood, NULL, NULL), strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
