/* The recorder's lock, which one thread, the owner, usually takes with no atomic operation.
 *
 * While the lock is biased, the owner just sets `is_inside` and checks that the bias still holds.
 * Any other thread takes the mutex, ends the bias, and waits until the owner is outside. Each side
 * stores one flag and then loads the other, which is safe only with a full barrier between the two.
 * membarrier(2) lets the rare side pay for both: it runs a barrier on every thread of the process.
 * The bias returns when the owner has been alone for a while. */
#ifndef STRM_RECORD_LOCK_H
#define STRM_RECORD_LOCK_H

#include <pthread.h>
#include <stdatomic.h>

struct biased_lock {
  atomic_int is_inside; /* only the owner stores it */
  atomic_int is_biased; /* stored under the mutex */
  pthread_mutex_t mutex;
  int can_bias;           /* guarded by the mutex */
  unsigned int owner_run; /* likewise: how often in a row the owner has taken it */
};

/* Recursive, so that exit() from a signal handler can still finish the trace. */
#define BIASED_LOCK                                                                                \
  { .mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP }

/* Call once, holding the mutex. Until then the lock is an ordinary one. */
void lock_allow_bias(struct biased_lock *lock);

void lock_take_mutex(struct biased_lock *lock, int is_owner);

/* Returns whether it took the mutex; pass that to lock_leave(). */
static inline int lock_enter(struct biased_lock *lock, int is_owner) {
  if (is_owner) {
    atomic_store_explicit(&lock->is_inside, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect(atomic_load_explicit(&lock->is_biased, memory_order_relaxed), 1))
      return 0;
    atomic_store_explicit(&lock->is_inside, 0, memory_order_release);
  }
  lock_take_mutex(lock, is_owner);
  return 1;
}

static inline void lock_leave(struct biased_lock *lock, int has_mutex) {
  if (has_mutex)
    pthread_mutex_unlock(&lock->mutex);
  else
    atomic_store_explicit(&lock->is_inside, 0, memory_order_release);
}

#endif
