/* Finding: the loop was busy, but nothing came out. The total is sent when its input ends, and
 * this countdown never does: it steps over 0. */
#include "strm.h"

static void count_down(strm_stream *strm, void *unused) {
  (void)unused;
  static long left = 5;
  left -= 2;
  if (left == 0)
    strm_close(strm);
  else
    strm_emit(strm, "tick\n", count_down);
}

static void tally(strm_stream *strm, void *item) {
  (void)item;
  ++*(long *)strm->data;
}

int main(void) {
  long total = 0;
  strm_connect(strm_alloc_stream(strm_task_prod, count_down, NULL, NULL),
               strm_alloc_stream(strm_task_cons, tally, NULL, &total));
  int is_ok = strm_loop();
  printf("%ld\n", total);
  return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
