/* A hang with no finding, which strm explain describes all the same. The program keeps the
 * writing end of its own pipe open, so the reader waits for ever for the end of its input. */
#include "strm.h"

int main(void) {
  int ends[2];
  if (pipe(ends) != 0 || write(ends[1], "hello\n", 6) != 6)
    return EXIT_FAILURE;
  /* close(ends[1]) belongs here */
  strm_connect(strm_readio(ends[0]), strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
