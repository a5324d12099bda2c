/* The `ring` engine: tasks sit side by side in an array that wraps around, so a push needs no
 * malloc and an exec no free. The lock and the I/O thread stay. */
#include "variants/engines/rungs.h"

enum {
  FIRST_CAPACITY = 64
};

static struct {
  pthread_mutex_t mutex; /* guards the rest, on this engine */
  pthread_cond_t cond;   /* signalled after each push */
  strm_task *slots;
  size_t capacity; /* a power of two, so that a mask does the wrapping */
  uint64_t fo, fi; /* how many tasks have ever been taken, and pushed */
} ring = {.mutex = PTHREAD_MUTEX_INITIALIZER, .cond = PTHREAD_COND_INITIALIZER};

static strm_task *slot(strm_task *slots, size_t capacity, uint64_t count) {
  return &slots[count & (capacity - 1)];
}

static void grow(void) {
  size_t capacity = ring.capacity > 0 ? 2 * ring.capacity : FIRST_CAPACITY;
  strm_task *slots = strm_allocate(capacity * sizeof *slots);
  for (uint64_t i = ring.fo; i != ring.fi; i++)
    *slot(slots, capacity, i) = *slot(ring.slots, ring.capacity, i);
  free(ring.slots);
  ring.slots = slots;
  ring.capacity = capacity;
}

/* Returns the slot for the next task. */
static strm_task *claim_slot(void) {
  if (ring.fi - ring.fo == ring.capacity)
    grow();
  return slot(ring.slots, ring.capacity, ring.fi++);
}

bool strm_ring_is_empty(void) {
  return ring.fo == ring.fi;
}

void strm_ring_put(const strm_task *task) {
  strm_task *place = claim_slot();
  *place = *task;
  place->number = ring.fi;
  TRACE_TASK(PUSH, place);
}

bool strm_ring_take(strm_task *task) {
  if (strm_ring_is_empty())
    return false;
  *task = *slot(ring.slots, ring.capacity, ring.fo++);
  return true;
}

/* ---- Under the lock ---- */

static void locked_put(const strm_task *task) {
  pthread_mutex_lock(&ring.mutex);
  strm_ring_put(task);
  pthread_cond_signal(&ring.cond);
  pthread_mutex_unlock(&ring.mutex);
}

static bool locked_take(strm_task *task) {
  pthread_mutex_lock(&ring.mutex);
  bool has_task = strm_ring_take(task);
  pthread_mutex_unlock(&ring.mutex);
  return has_task;
}

static void locked_sleep(void) {
  pthread_mutex_lock(&ring.mutex);
  while (strm_ring_is_empty()) {
    TRACE(SLEEP);
    pthread_cond_wait(&ring.cond, &ring.mutex);
    TRACE(WAKE);
  }
  pthread_mutex_unlock(&ring.mutex);
}

void strm_install_ring(void) {
  strm_queue_ops = (struct strm_queue_ops){
      .put = locked_put, .post = locked_put, .take = locked_take, .sleep = locked_sleep};
}
