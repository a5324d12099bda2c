/* Timers, kept in a binary heap with the earliest on top. They take no descriptors. */
#include "io/timer.h"

#include "core/close.h"
#include "core/stream.h"
#include "core/task.h"
#include "io/descriptor.h"
#include "io/epoll.h"

#define A_CENTURY_IN_MS 3.2e12

struct timer {
  struct strm_cleanup cleanup; /* first, so that a pointer to it is a pointer to this */

  /* Guarded by the I/O lock, as is the heap. */
  size_t place; /* in the heap; 0 if it is not running */
  uint64_t due;
  uint64_t serial; /* timers that are due together fire in the order of starting */
  strm_task promise;
};

/* From 1: the children of place i are 2i and 2i + 1. */
static struct timer **heap;
static size_t heap_count, heap_capacity;

static bool is_earlier(const struct timer *a, const struct timer *b) {
  return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void put_at(size_t place, struct timer *timer) {
  heap[place] = timer;
  timer->place = place;
}

/* Moves the hole at `place` up or down to where `timer` belongs, and puts it there. */
static void settle(size_t place, struct timer *timer) {
  for (; place > 1 && is_earlier(timer, heap[place / 2]); place /= 2)
    put_at(place, heap[place / 2]);
  for (size_t child; (child = 2 * place) <= heap_count; place = child) {
    if (child < heap_count && is_earlier(heap[child + 1], heap[child]))
      child++;
    if (!is_earlier(heap[child], timer))
      break;
    put_at(place, heap[child]);
  }
  put_at(place, timer);
}

static void add_to_heap(struct timer *timer) {
  if (++heap_count >= heap_capacity) {
    heap_capacity = 2 * heap_count;
    heap = strm_reallocate(heap, heap_capacity * sizeof(void *));
  }
  settle(heap_count, timer);
}

static void remove_from_heap(struct timer *timer) {
  struct timer *last = heap[heap_count--];
  if (last != timer)
    settle(timer->place, last);
  timer->place = 0;
}

/* ---- On the loop's thread ---- */

static void cancel_timer(struct strm_cleanup *cleanup) {
  struct timer *timer = (struct timer *)cleanup;
  strm_io_lock();
  if (timer->place != 0) {
    remove_from_heap(timer);
    TRACE(DISARM, .stream = timer->promise.stream_id, .fd = -1, .wait_kind = STRM_WAIT_TIMER);
    strm_task_withdraw_promise(&timer->promise);
  }
  strm_io_unlock();
}

static void free_timer(struct strm_cleanup *cleanup) {
  free(cleanup);
  strm_io_lock();
  if (heap_count == 0) {
    free(heap);
    heap = NULL;
    heap_capacity = 0;
  }
  strm_io_unlock();
}

static struct timer *timer_of(strm_stream *strm) {
  for (struct strm_cleanup *cleanup = strm->cleanups; cleanup != NULL; cleanup = cleanup->next)
    if (cleanup->cancel == cancel_timer)
      return (struct timer *)cleanup;
  struct timer *timer = strm_allocate(sizeof *timer);
  timer->cleanup = (struct strm_cleanup){.cancel = cancel_timer, .free = free_timer};
  strm_add_cleanup(strm, &timer->cleanup);
  return timer;
}

void strm_timer_start(strm_stream *strm, double ms, strm_func cb) {
  static uint64_t serial;
  if (strm->phase == STRM_CLOSED)
    return;
  uint64_t delay = ms > 0 ? (uint64_t)((ms < A_CENTURY_IN_MS ? ms : A_CENTURY_IN_MS) * 1e6) : 0;
  struct timer *timer = timer_of(strm);
  cancel_timer(&timer->cleanup);

  strm_io_lock();
  timer->due = strm_system_ops.now() + delay;
  timer->serial = ++serial;
  timer->promise = strm_task_promise(strm, cb);
  add_to_heap(timer);
  TRACE(ARM, .stream = strm->id, .func = cb, .delay_ns = delay, .wait_kind = STRM_WAIT_TIMER);
  if (timer->place == 1 && strm_io_has_thread)
    strm_epoll_interrupt(); /* the thread's time-out is too long now */
  strm_io_unlock();
}

/* ---- On the I/O thread ---- */

uint64_t strm_timers_next(void) {
  strm_io_lock();
  uint64_t due = heap_count > 0 ? heap[1]->due : STRM_NEVER;
  strm_io_unlock();
  return due;
}

void strm_timers_fire(void) {
  strm_io_lock();
  uint64_t now = heap_count > 0 ? strm_system_ops.now() : 0;
  while (heap_count > 0 && heap[1]->due <= now) {
    struct timer *timer = heap[1];
    remove_from_heap(timer);
    TRACE(READY, .stream = timer->promise.stream_id, .fd = -1, .wait_kind = STRM_WAIT_TIMER);
    strm_task_keep_promise(&timer->promise);
  }
  strm_io_unlock();
}
