/* Finding: the loop was spinning. This reader takes the end of its input for "nothing yet" and
 * asks again. A descriptor at its end is always ready, so the program runs until it is killed. */
#include "strm.h"

static void count_bytes(strm_stream *strm, void *unused) {
  (void)unused;
  char bytes[1024];
  ssize_t count = read(0, bytes, sizeof bytes);
  if (count > 0)
    printf("%zd bytes\n", count); /* else strm_io_stop(strm, 0), and return */
  strm_io_start_read(strm, 0, count_bytes);
}

int main(void) {
  strm_io_start_read(strm_alloc_stream(strm_task_prod, count_bytes, NULL, NULL), 0, count_bytes);
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
