/* The fi/fo queue, alone and between threads. */
#include <sched.h>

#include "queue/queue.h"
#include "tests/unit/suite.h"

enum {
  THREADS = 3,
  TASKS = 3000
};

static strm_queue *q;
static char marks[THREADS][TASKS]; /* a task's data points at its own place in here */
static int next_from[THREADS];

static void check_turn(strm_stream *strm, void *mark) {
  long place = (char *)mark - (char *)marks;
  CU_ASSERT_PTR_NULL(strm);
  CU_ASSERT_EQUAL(place % TASKS, next_from[place / TASKS]++);
}

static void *push_all(void *row) {
  for (int i = 0; i < TASKS; i++)
    strm_queue_push(q, NULL, check_turn, (char *)row + i);
  return NULL;
}

static void *exec_one(void *unused) {
  strm_queue_exec(q);
  return unused;
}

static void begin(void) {
  q = strm_queue_alloc();
  for (int i = 0; i < THREADS; i++)
    next_from[i] = 0;
}

static void runs_tasks_in_order_and_can_be_refilled(void) {
  begin();
  for (int round = 0; round < 2; round++) {
    next_from[0] = 0;
    CU_ASSERT_FALSE(strm_queue_p(q));
    push_all(marks[0]);
    CU_ASSERT_PTR_EQUAL(q->fo->data, &marks[0][0]);
    CU_ASSERT_PTR_EQUAL(q->fi->data, &marks[0][TASKS - 1]);
    while (strm_queue_p(q))
      CU_ASSERT_EQUAL(strm_queue_exec(q), 1);
    CU_ASSERT_EQUAL(next_from[0], TASKS);
  }
  strm_queue_free(q);
}

static void push_another(strm_stream *strm, void *mark) {
  strm_queue_push(q, strm, check_turn, mark);
}

static void runs_a_task_outside_the_lock(void) {
  begin();
  strm_queue_push(q, NULL, push_another, marks[0]);
  strm_queue_exec(q);
  CU_ASSERT_EQUAL(next_from[0], 0);
  strm_queue_exec(q);
  CU_ASSERT_EQUAL(next_from[0], 1);
  strm_queue_free(q);
}

static void frees_tasks_without_running_them(void) {
  begin();
  push_all(marks[0]);
  strm_queue_free(q);
  strm_queue_free(NULL);
  CU_ASSERT_EQUAL(next_from[0], 0);
}

/* Under TSan, the calls of strm_queue_p() show that it takes the lock. */
static void keeps_each_threads_order(void) {
  pthread_t threads[THREADS];
  begin();
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, push_all, marks[i]);
  for (int i = 0; i < THREADS * TASKS; i++) {
    strm_queue_p(q);
    strm_queue_exec(q);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    CU_ASSERT_EQUAL(next_from[i], TASKS);
  }
  strm_queue_free(q);
}

static void sleeps_through_spurious_wake_ups(void) {
  pthread_t sleeper;
  begin();
  pthread_create(&sleeper, NULL, exec_one, NULL);
  for (int i = 0; i < 50; i++) {
    pthread_cond_broadcast(&q->cond);
    sched_yield();
  }
  strm_queue_push(q, NULL, check_turn, marks[0]);
  pthread_join(sleeper, NULL);
  CU_ASSERT_EQUAL(next_from[0], 1);
  strm_queue_free(q);
}

int main(void) {
  return RUN_SUITE("queue", TEST(runs_tasks_in_order_and_can_be_refilled),
                   TEST(runs_a_task_outside_the_lock), TEST(frees_tasks_without_running_them),
                   TEST(keeps_each_threads_order), TEST(sleeps_through_spurious_wake_ups));
}
