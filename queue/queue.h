/* The inside of a queue, for the loop and the engines. Programs use strm_queue.h. */
#ifndef STRM_QUEUE_PRIVATE_H
#define STRM_QUEUE_PRIVATE_H

#include <pthread.h>
#include <stdbool.h>

#include "strm_queue.h"
#include "trace/hook.h"

/* A task is one call that is yet to be made: func(strm, data). */
typedef struct strm_queue_entry {
  strm_stream *strm;
  strm_func func;
  void *data;
  struct strm_queue_entry *next; /* the task that was pushed after this one */

  /* Labels for the loop and for traces. The queue only sets `number`. */
  uint64_t number;
  uint32_t stream_id;
  uint8_t kind;  /* an enum strm_task_kind */
  uint8_t epoch; /* the stream's, when the task was made */
} strm_task;

struct strm_queue {
  pthread_mutex_t mutex;       /* guards fi, fo, the links between them, and pushes */
  pthread_cond_t cond;         /* signalled after each push */
  struct strm_queue_entry *fi; /* "first in" end: the newest task; NULL when empty */
  struct strm_queue_entry *fo; /* "first out" end: the oldest task, the next to run */
  uint64_t pushes;
  bool is_traced;
};

/* Appends a copy of `*task`. Any thread may call these three. */
void strm_queue_put(strm_queue *q, const strm_task *task);

/* Removes the oldest task into `*task`. Returns false, at once, if there is none. */
bool strm_queue_take(strm_queue *q, strm_task *task);

/* Sleeps until the queue has a task. */
void strm_queue_sleep(strm_queue *q);

#define TRACE_TASK(name, t)                                                                        \
  TRACE(name, .task = (t)->number, .stream = (t)->stream_id, .func = (t)->func,                    \
        .task_kind = (t)->kind)

#endif
