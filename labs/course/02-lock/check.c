/* Lab 02. A race that is left to chance is seldom seen, so these steps play the other thread.
 *
 * The student's calls of pthreads come here. The list is in the queue only while the mutex is held,
 * so a look without the mutex always sees the wrong thing, and a change is always noticed. */
#include "labs/harness/lab.h"
#include "queue/queue.h"

#define SEED 2015

static strm_queue *q; /* the one that is played with; any other gets the real calls */
static strm_task *hidden_fo, *hidden_fi;
static bool is_locked;
static int locks, waits, sleepers_to_come, sleepers;
static void (*while_waiting)(void); /* what the other thread does meanwhile */

static void expect_untouched(void) {
  expect(q->fo == NULL && q->fi == NULL, "the list changes only while the mutex is held",
         "it was changed without the mutex, where another thread could be halfway through it");
}

static void acquire(void) {
  expect_untouched();
  is_locked = true;
  q->fo = hidden_fo;
  q->fi = hidden_fi;
}

static void give_up(void) {
  is_locked = false;
  hidden_fo = q->fo;
  hidden_fi = q->fi;
  q->fo = q->fi = NULL;
}

int lab_pthread_mutex_lock(pthread_mutex_t *mutex);
int lab_pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (q == NULL || mutex != &q->mutex)
    return pthread_mutex_lock(mutex);
  expect(!is_locked, "the mutex is locked once", "it was locked again by its holder: a deadlock");
  locks++;
  sleepers += sleepers_to_come; /* they got the mutex just before, and found the queue empty */
  sleepers_to_come = 0;
  acquire();
  return 0;
}

int lab_pthread_mutex_unlock(pthread_mutex_t *mutex);
int lab_pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (q == NULL || mutex != &q->mutex)
    return pthread_mutex_unlock(mutex);
  expect(is_locked, "only the holder unlocks the mutex", "it was unlocked without being locked");
  give_up();
  return 0;
}

int lab_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex);
int lab_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
  if (q == NULL || cond != &q->cond)
    return pthread_cond_wait(cond, mutex);
  expect(is_locked, "the wait begins with the mutex held", "it began without the mutex");
  expect(q->fo == NULL, "a thread sleeps only while the queue is empty",
         "it slept with a task queued, whose signal is past: a lost wake-up.\n"
         "Look at the list under the mutex, and keep the mutex from the look until the wait.");
  expect(while_waiting != NULL, "only strm_queue_sleep waits", "another function did");
  waits++;
  give_up();
  while_waiting();
  acquire();
  return 0;
}

int lab_pthread_cond_signal(pthread_cond_t *cond);
int lab_pthread_cond_signal(pthread_cond_t *cond) {
  if (q == NULL || cond != &q->cond)
    return pthread_cond_signal(cond);
  sleepers -= sleepers > 0;
  return 0;
}

int lab_pthread_cond_broadcast(pthread_cond_t *cond);
int lab_pthread_cond_broadcast(pthread_cond_t *cond) {
  if (q == NULL || cond != &q->cond)
    return pthread_cond_broadcast(cond);
  sleepers = 0;
  return 0;
}

/* Call it after each of the student's functions. */
static void expect_tidy(const char *function) {
  expect(locks > 0, "the mutex is locked around every use of the list", "%s never locked it",
         function);
  expect(!is_locked, "the mutex is unlocked on every way out", "%s returned with it held",
         function);
  expect_untouched();
  locks = 0;
}

static void other_thread_pushes(void) {
  hidden_fo = hidden_fi = strm_allocate(sizeof *hidden_fo);
}

STEP(pushes) {
  q = strm_queue_alloc();
  sleepers_to_come = 2;
  for (int pushed = 1; pushed <= 2; pushed++) {
    strm_queue_push(q, NULL, NULL, NULL);
    expect_tidy("put_entry");
    expect(hidden_fi != NULL && hidden_fi->number == (uint64_t)pushed,
           "add_entry numbers the entry and appends it", "it was not called");
    expect(sleepers <= 2 - pushed, "each push signals the condition variable",
           "two threads slept, %d tasks were pushed, and %d still sleep: a lost wake-up.\n"
           "Signal for every push, once the mutex has been locked.",
           pushed, sleepers);
  }
}

STEP(takes) {
  strm_task task;
  q = strm_queue_alloc();
  for (int is_queued = 1; is_queued >= 0; is_queued--) {
    if (is_queued)
      other_thread_pushes();
    int answer = strm_queue_p(q);
    expect_tidy("strm_queue_p");
    expect(answer == is_queued, is_queued ? "strm_queue_p returns 1" : "strm_queue_p returns 0",
           "it returned %d. Read fo while the mutex is held, and return what you read.", answer);
    bool has_taken = strm_queue_take(q, &task);
    expect_tidy("take_entry");
    expect(has_taken == is_queued && hidden_fo == NULL, "take_entry returns what remove_entry does",
           "it did not. Call remove_entry while the mutex is held.");
  }
}

STEP(sleeps) {
  q = strm_queue_alloc();
  while_waiting = other_thread_pushes;
  if_endless("A thread that looks again and again is not asleep: call wait_for_signal.");
  strm_queue_sleep(q);
  expect_tidy("strm_queue_sleep");
  expect(waits == 1, "on an empty queue it waits for the signal", "it waited %d times", waits);
  strm_queue_sleep(q); /* the task is there already, and its signal is past */
  expect_tidy("strm_queue_sleep");
}

static int false_alarms;

static void wake_falsely(void) {
  if (false_alarms-- == 0)
    other_thread_pushes();
}

STEP(wakes_for_nothing) {
  unsigned seed = SEED;
  add_to_verdict("The schedule was forced, with seed %d.", SEED);
  if_endless("A thread that looks again and again is not asleep: call wait_for_signal.");
  q = strm_queue_alloc();
  while_waiting = wake_falsely;
  for (int round = 0; round < 20; round++) {
    hidden_fo = hidden_fi = NULL;
    false_alarms = 1 + rand_r(&seed) % 5;
    waits = 0;
    strm_queue_sleep(q);
    expect_tidy("strm_queue_sleep");
    expect(hidden_fo != NULL, "strm_queue_sleep returns only when a task is queued",
           "it returned after %d wake-ups with the queue still empty.\n"
           "A wake-up may be spurious, so look again: `while`, not `if`.",
           waits);
  }
}

STEP(real_threads) {
  int in = pipe_fed_while_asleep((const char *[]){"a\n", "b\n", NULL});
  then(strm_readio(in), strm_writeio(output_file()));
  if_stuck("The loop sleeps in wait_for_signal, and the I/O thread's push must wake it.");
  if_endless("With nothing queued the loop must sleep, in wait_for_signal.");
  strm_loop();
  expect_text("the output is", output(), "a\nb\n", "Two real threads share your queue here.");
}
