/* Where objects come from and go to. */
#include "lang/values/values.h"

/* The pools keep room for this many items at most. AddressSanitizer must see every free(). */
#ifdef SANITIZED
#define MAX_IDLE_ITEMS 0
#else
#define MAX_IDLE_ITEMS 32768
#endif

struct heap heap;

static size_t bytes_for(size_t length, unsigned size_class) {
  size_t room = size_class < POOL_COUNT ? (size_t)1 << size_class : length;
  return sizeof(struct object) + room * sizeof(strm_value);
}

struct object *object_allocate(size_t length, unsigned size_class) {
  size_t size = bytes_for(length, size_class);
  struct object *object = strm_reallocate(NULL, size);
  *object = (struct object){.owners = 1, .length = length, .size_class = size_class};
  heap.bytes += size;
  TRACE(BOX, .stream = STRM_NO_STREAM, .size = size, .text = "array", .length = strlen("array"));
  return object;
}

static void deallocate(struct object *object) {
  size_t size = bytes_for(object->length, object->size_class);
  TRACE(UNBOX, .stream = STRM_NO_STREAM, .size = size);
  heap.bytes -= size;
  free(object);
}

static void forget_cell(struct object *cell) {
  struct object **cells = (struct object **)heap.cells.bytes;
  heap.cells.length -= sizeof(struct object *);
  struct object *last = cells[heap.cells.length / sizeof(struct object *)];
  cells[cell->cell - 1] = last;
  last->cell = cell->cell;
  cell->cell = 0;
}

static void recycle(struct object *object) {
  if (UNLIKELY(object->cell != 0))
    forget_cell(object);
  if (object->size_class >= POOL_COUNT || heap.idle_items + 1 > MAX_IDLE_ITEMS) {
    deallocate(object);
    return;
  }
  object->next = heap.pools[object->size_class];
  heap.pools[object->size_class] = object;
  heap.idle_items += (size_t)1 << object->size_class;
}

/* Objects that die with this one wait in a list, so deep nesting needs no deep C stack. */
void object_free(struct object *object) {
  struct object *waiting = NULL;
  for (;;) {
    for (strm_value *item = object->items, *end = item + object->length; item < end; item++) {
      if (strm_value_is_trivial(item))
        continue;
      struct object *inner = object_in(item);
      if (inner == NULL) {
        strm_value_drop_payload(item);
      } else if (--inner->owners == 0) {
        inner->next = waiting;
        waiting = inner;
      }
    }
    recycle(object);
    if (waiting == NULL)
      return;
    object = waiting;
    waiting = waiting->next;
  }
}

void heap_trim(void) {
  for (int i = 0; i < POOL_COUNT; i++)
    while (heap.pools[i] != NULL) {
      struct object *object = heap.pools[i];
      heap.pools[i] = object->next;
      deallocate(object);
    }
  heap.idle_items = 0;
  if (heap.cells.length == 0)
    strm_buffer_free(&heap.cells);
}
