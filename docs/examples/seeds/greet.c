/* A program with a bug that only some schedules show. docs/seeds.md finds it.
 *
 *     greet greeting.txt < names.txt
 *
 * One pipeline reads a greeting from a file, and another puts it before each name. */
#include "strm.h"

#include <fcntl.h>

static char greeting[80];

static void keep_greeting(strm_stream *strm, void *line) {
  (void)strm;
  snprintf(greeting, sizeof greeting, "%.*s", (int)strcspn(line, "\r\n"), (char *)line);
  free(line);
}

/* The bug: the file is connected first, and so it usually arrives first. Nothing says it must. */
static void greet(strm_stream *strm, void *name) {
  (void)strm;
  printf("%s, %s", greeting, (char *)name);
  free(name);
}

int main(int argc, char **argv) {
  int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
  if (file < 0) {
    fputs("usage: greet GREETING-FILE < NAMES\n", stderr);
    return 2;
  }
  strm_connect(strm_readio(file), strm_alloc_stream(strm_task_cons, keep_greeting, NULL, NULL));
  strm_connect(strm_readio(0), strm_alloc_stream(strm_task_cons, greet, NULL, NULL));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
