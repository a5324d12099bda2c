/* The task queue: a linked list under a mutex, and a condition variable to sleep on.
 *
 *     fo -> oldest -> ... -> newest <- fi
 */
#include "queue/queue.h"

#include <stdlib.h>

#include "queue/memory.h"

/* ---- The list. The caller holds the mutex. ---- */

static void append_entry(strm_queue *q, struct strm_queue_entry *entry) {
  entry->next = NULL;
  if (q->fi != NULL)
    q->fi->next = entry;
  else
    q->fo = entry;
  q->fi = entry;
}

/* Returns the oldest entry, or NULL if the list is empty. */
static struct strm_queue_entry *remove_entry(strm_queue *q) {
  struct strm_queue_entry *entry = q->fo;
  if (entry == NULL)
    return NULL;
  q->fo = entry->next;
  if (q->fo == NULL)
    q->fi = NULL;
  return entry;
}

/* Numbering and tracing under the mutex puts the pushes of all threads in their true order. */
static void add_entry(strm_queue *q, struct strm_queue_entry *entry) {
  entry->number = ++q->pushes;
  if (TRACING && q->is_traced)
    TRACE_TASK(PUSH, entry);
  append_entry(q, entry);
}

/* Gives up the mutex, sleeps until a signal (or for no reason), and takes the mutex again. */
static void wait_for_signal(strm_queue *q) {
  if (q->is_traced)
    TRACE(SLEEP);
  pthread_cond_wait(&q->cond, &q->mutex);
  if (q->is_traced)
    TRACE(WAKE);
}

/* ---- The lock ---- */

static void put_entry(strm_queue *q, struct strm_queue_entry *entry) {
  pthread_mutex_lock(&q->mutex);
  add_entry(q, entry);
  pthread_cond_signal(&q->cond);
  pthread_mutex_unlock(&q->mutex);
}

static struct strm_queue_entry *take_entry(strm_queue *q) {
  pthread_mutex_lock(&q->mutex);
  struct strm_queue_entry *entry = remove_entry(q);
  pthread_mutex_unlock(&q->mutex);
  return entry;
}

void strm_queue_sleep(strm_queue *q) {
  pthread_mutex_lock(&q->mutex);
  /* Not `if`: a wake-up may be spurious, or another thread may have taken the task. */
  while (q->fo == NULL)
    wait_for_signal(q);
  pthread_mutex_unlock(&q->mutex);
}

int strm_queue_p(strm_queue *q) {
  pthread_mutex_lock(&q->mutex);
  int has_task = q->fo != NULL;
  pthread_mutex_unlock(&q->mutex);
  return has_task;
}

/* ---- Tasks: one malloc and one free for each ---- */

void strm_queue_put(strm_queue *q, const strm_task *task) {
  struct strm_queue_entry *entry = strm_or_exit(malloc(sizeof *entry));
  *entry = *task;
  put_entry(q, entry);
}

bool strm_queue_take(strm_queue *q, strm_task *task) {
  struct strm_queue_entry *entry = take_entry(q);
  if (entry == NULL)
    return false;
  *task = *entry;
  free(entry);
  return true;
}

void strm_queue_push(strm_queue *q, strm_stream *strm, strm_func func, void *data) {
  strm_queue_put(q, &(strm_task){.strm = strm, .func = func, .data = data});
}

int strm_queue_exec(strm_queue *q) {
  strm_task task;
  while (!strm_queue_take(q, &task))
    strm_queue_sleep(q);
  /* The mutex is not held here, so the callback may push to this queue. */
  task.func(task.strm, task.data);
  return 1;
}

strm_queue *strm_queue_alloc(void) {
  strm_queue *q = malloc(sizeof *q);
  if (q != NULL)
    *q = (strm_queue){.mutex = PTHREAD_MUTEX_INITIALIZER, .cond = PTHREAD_COND_INITIALIZER};
  return q;
}

void strm_queue_free(strm_queue *q) {
  if (q == NULL)
    return;
  while (q->fo != NULL)
    free(remove_entry(q));
  pthread_cond_destroy(&q->cond);
  pthread_mutex_destroy(&q->mutex);
  free(q);
}
