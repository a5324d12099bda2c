/* A 2015 program that includes only "strm.h", and defines names that the library uses inside. */
#include "strm.h"

#define DEFINE(name)                                                                               \
  int name(void);                                                                                  \
  int name(void) {                                                                                 \
    abort();                                                                                       \
  }

DEFINE(strm_funcmap)
DEFINE(strm_seq)
DEFINE(map_recv)
DEFINE(str_toupper)
DEFINE(stdio_read)
DEFINE(read_cb)
DEFINE(readline_cb)
DEFINE(write_cb)
DEFINE(read_close)
DEFINE(write_close)
DEFINE(io_loop)
DEFINE(io_push)
DEFINE(io_wait_num)
DEFINE(task_q)

int main(void) {
  strm_connect(strm_readio(STDIN_FILENO), strm_writeio(STDOUT_FILENO));
  printf("%zu\n", strlen("stdio.h and string.h"));
  fflush(stdout);
  return !strm_loop();
}
