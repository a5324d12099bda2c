/* Objects: counted runs of values. One is an array's items, a block's bindings, or a cell,
 * which holds a variable that blocks share. Only cells ever change, so
 * every cycle of objects passes through one. */
#ifndef STRM_LANG_OBJECT_H
#define STRM_LANG_OBJECT_H

#include "strm_value.h"
#include "trace/hook.h"

struct object {
  size_t owners;
  size_t length;
  union {
    struct object *next;   /* while it is in a pool, or waits to be freed */
    size_t outside_owners; /* while cycles.c counts */
  };
  uint32_t cell;      /* a cell's place in the list of cells, from 1; else 0 */
  uint8_t size_class; /* it has room for 1 << size_class items, if that is one of the pools' */
  uint8_t mark;       /* for cycles.c */
  strm_value items[];
};

/* Small objects are kept for reuse, so that a steady pipeline never calls malloc(). */
#define POOL_COUNT 7

extern struct heap {
  struct object *pools[POOL_COUNT];
  size_t bytes;      /* taken from malloc() and not given back */
  size_t idle_items; /* how many items the pooled objects have room for */
  strm_buffer cells; /* a pointer to each live cell */
} heap;

struct object *object_allocate(size_t length, unsigned size_class);
void object_free(struct object *object);

/* Returns an object with one owner. The caller fills in all `length` items. */
static inline struct object *object_new(size_t length) {
  unsigned size_class = length <= 1 ? 0 : 64 - __builtin_clzll(length - 1);
  struct object *object = size_class < POOL_COUNT ? heap.pools[size_class] : NULL;
  if (object == NULL)
    return object_allocate(length, size_class);
  heap.pools[size_class] = object->next;
  heap.idle_items -= (size_t)1 << size_class;
  object->owners = 1;
  object->length = length;
  return object;
}

static inline void object_drop(struct object *object) {
  if (--object->owners == 0)
    object_free(object);
}

/* Returns a cell that holds nil. Now and then it first calls collect_cycles(). */
struct object *cell_new(void);

/* Frees the objects that only own each other. */
void collect_cycles(void);

/* Gives back the memory of the pools. */
void heap_trim(void);

#endif
