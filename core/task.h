/* The loop's tasks: pushing them, and counting how many each stream has. */
#ifndef STRM_TASK_H
#define STRM_TASK_H

#include "core/engine.h"

/* Pushes dst's start_func with an item, which for a value stream is a parcel. */
void strm_task_push_item(strm_stream *src, strm_stream *dst, void *item);

/* Pushes the task that tells `strm` that its last source has closed. The loop goes by the task's
 * kind, and never calls `name`: that function is only what traces call it. */
void strm_task_push_close(strm_stream *strm, void (*name)(strm_stream *));

/* A wait is a promise of a task. The promise counts as part of the stream's callback loop, and
 * keeps the loop from ending. It must be either kept, by pushing the task, or withdrawn. Any
 * thread may keep one; the other two calls are for the loop's thread. */
strm_task strm_task_promise(strm_stream *strm, strm_func func);
void strm_task_keep_promise(const strm_task *task);
void strm_task_withdraw_promise(const strm_task *task);

/* Whether any promised task has yet to come out of the queue. */
bool strm_io_waiting(void);

/* Takes the oldest task from the loop's queue; false if it is empty. */
bool strm_task_take(strm_task *task);

/* Accounts for a task that has run or been dropped, and frees its parcel. */
void strm_task_finish(const strm_task *task);

#endif
