/* What the runtime does when memory runs out. A push cannot report failure, so it stops. */
#ifndef STRM_MEMORY_H
#define STRM_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

/* Returns `memory`, the result of an allocation, unless it is NULL. */
static inline void *strm_or_exit(void *memory) {
  if (memory == NULL) {
    fputs("strm: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  return memory;
}

#endif
