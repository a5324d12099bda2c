/* The slow side of the recorder's lock. */
#include "trace/record/lock.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Ending the bias costs about what this many uses of the mutex do. */
#define RUN_BEFORE_BIAS 1024

void lock_allow_bias(struct biased_lock *lock) {
  lock->can_bias = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

static void end_bias(struct biased_lock *lock) {
  atomic_store(&lock->is_biased, 0);
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
  while (atomic_load(&lock->is_inside))
    sched_yield();
}

void lock_take_mutex(struct biased_lock *lock, int is_owner) {
  pthread_mutex_lock(&lock->mutex);
  lock->owner_run = is_owner ? lock->owner_run + 1 : 0;
  if (lock->owner_run == RUN_BEFORE_BIAS && lock->can_bias)
    atomic_store(&lock->is_biased, 1);
  else if (!is_owner && atomic_load(&lock->is_biased))
    end_bias(lock);
}
