/* A first-in, first-out queue of calls that any number of threads may share. The loop has one,
 * and a program may make more; only the loop's is traced. */
#ifndef STRM_QUEUE_H
#define STRM_QUEUE_H

typedef struct strm_stream strm_stream;
typedef struct strm_queue strm_queue;

/* Every callback has this shape. `data` is the task's data, such as an item: it is not the
 * stream's own `strm->data`. */
typedef void (*strm_func)(strm_stream *strm, void *data);

/* Returns an empty queue, or NULL with errno set. The caller frees it with strm_queue_free(). */
strm_queue *strm_queue_alloc(void);

/* Frees the queue and forgets its tasks. No thread may still be using it. `q` may be NULL. */
void strm_queue_free(strm_queue *q);

/* Appends the call func(strm, data), and wakes a thread that sleeps in strm_queue_exec(). */
void strm_queue_push(strm_queue *q, strm_stream *strm, strm_func func, void *data);

/* Sleeps while the queue is empty, then makes its oldest call outside the lock. Returns 1. */
int strm_queue_exec(strm_queue *q);

/* Returns 1 if any task is queued, else 0. */
int strm_queue_p(strm_queue *q);

#endif
