/* The callbacks that have been seen, and what the program's own symbols say about them.
 * The caller does the locking. */
#ifndef STRM_RECORD_FUNCS_H
#define STRM_RECORD_FUNCS_H

#include <stddef.h>
#include <stdint.h>

struct known_func {
  uintptr_t address;
  uint32_t id; /* from 1, in order of first use */
  char name[128];
  char *file; /* NULL without debug information */
  int line;
  struct known_func *next; /* in its bucket */
};

#define FUNC_BUCKETS 1024

extern struct known_func *known_funcs[FUNC_BUCKETS];

static inline struct known_func **func_bucket(uintptr_t address) {
  return &known_funcs[address / 16 % FUNC_BUCKETS];
}

/* Returns NULL for a callback that has not been added. */
static inline const struct known_func *func_find(uintptr_t address) {
  const struct known_func *func = *func_bucket(address);
  while (func != NULL && func->address != address)
    func = func->next;
  return func;
}

/* Looks the callback up, which is slow, and remembers it until exit. NULL if memory is out. */
const struct known_func *func_add(uintptr_t address);

#endif
