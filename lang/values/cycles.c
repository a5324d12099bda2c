/* Cells, and the collector for the cycles that they allow: a local block that calls itself owns
 * the cell that owns it. From each object's count of owners the collector takes away those that
 * are objects too. What is left comes from outside, and whatever that cannot reach is garbage. */
#include "lang/values/values.h"

#define LEAST_CELLS 128
#define LEAST_BYTES (2 * 1024 * 1024)

enum mark {
  UNSEEN,
  SEEN,
  REACHED
};

/* The next collection comes when either is passed. */
static size_t cell_limit = LEAST_CELLS, byte_limit = LEAST_BYTES;

static size_t count_of(const strm_buffer *list) {
  return list->length / sizeof(struct object *);
}

static struct object *entry(const strm_buffer *list, size_t index) {
  return ((struct object **)list->bytes)[index];
}

static void append(strm_buffer *list, struct object *object) {
  strm_buffer_add(list, (char *)&object, sizeof(struct object *));
}

static void see(struct object *object, strm_buffer *seen) {
  if (object->mark != UNSEEN)
    return;
  object->mark = SEEN;
  object->outside_owners = object->owners;
  append(seen, object);
}

/* Lists all that the cells lead to. */
static void count_outside_owners(strm_buffer *seen) {
  for (size_t i = 0; i < count_of(&heap.cells); i++)
    see(entry(&heap.cells, i), seen);
  for (size_t i = 0; i < count_of(seen); i++) {
    struct object *object = entry(seen, i), *inner;
    for (size_t k = 0; k < object->length; k++)
      if ((inner = object_in(&object->items[k])) != NULL) {
        see(inner, seen);
        inner->outside_owners--;
      }
  }
}

static void reach(struct object *object, strm_buffer *reached) {
  if (object == NULL || object->mark == REACHED)
    return;
  object->mark = REACHED;
  append(reached, object);
}

/* Returns how many items the reached objects hold. */
static size_t mark_reached(const strm_buffer *seen) {
  strm_buffer reached = {0};
  size_t items = 0;
  for (size_t i = 0; i < count_of(seen); i++)
    if (entry(seen, i)->outside_owners > 0)
      reach(entry(seen, i), &reached);
  for (size_t i = 0; i < count_of(&reached); i++)
    for (size_t k = 0; k < entry(&reached, i)->length; k++, items++)
      reach(object_in(&entry(&reached, i)->items[k]), &reached);
  strm_buffer_free(&reached);
  return items;
}

/* Emptying the cells breaks every cycle, and counting does the rest. */
static void empty_unreached_cells(const strm_buffer *seen) {
  struct object *garbage = object_new(count_of(&heap.cells));
  for (size_t i = 0; i < garbage->length; i++) {
    struct object *cell = entry(&heap.cells, i);
    garbage->items[i] = cell->mark == REACHED ? strm_nil() : strm_value_move(cell->items);
  }
  for (size_t i = 0; i < count_of(seen); i++)
    entry(seen, i)->mark = UNSEEN;
  object_drop(garbage);
}

static size_t bytes_in_use(void) {
  return heap.bytes + strm_box_counts.live_bytes;
}

void collect_cycles(void) {
  if (heap.cells.length == 0)
    return;
  strm_buffer seen = {0};
  count_outside_owners(&seen);
  size_t live_items = mark_reached(&seen);
  empty_unreached_cells(&seen);
  strm_buffer_free(&seen);
  /* The limits grow with what is alive, so that collecting takes linear time in all. */
  cell_limit = count_of(&heap.cells) + LEAST_CELLS + live_items / 2;
  byte_limit = 2 * bytes_in_use() + LEAST_BYTES;
}

struct object *cell_new(void) {
  if (count_of(&heap.cells) >= cell_limit || bytes_in_use() >= byte_limit)
    collect_cycles();
  struct object *cell = object_new(1);
  cell->items[0] = strm_nil();
  append(&heap.cells, cell);
  cell->cell = count_of(&heap.cells);
  return cell;
}
