/* Holding: a task whose stream has a full receiver is set aside, so a fast source cannot fill
 * the queue. A paused stream's input is set aside in the same way. */
#ifndef STRM_HOLD_H
#define STRM_HOLD_H

#include "queue/queue.h"
#include "strm_stage.h"

/* A receiver is full from this many waiting items, until it is down to that many. */
enum {
  STRM_FULL_AT = 1024,
  STRM_ROOM_AT = 512
};

/* Whether the task's stream has closed since the task was made. Such a task never runs. */
static inline bool strm_is_stale(const strm_task *task) {
  return task->strm != NULL && task->epoch != task->strm->epoch;
}

/* These count the items that wait for `strm`, and so decide when it is full. */
void strm_hold_item_arrived(strm_stream *strm);
void strm_hold_item_left(strm_stream *strm);

/* Whether a task of `strm` would be set aside for a full receiver. */
bool strm_is_held(strm_stream *strm);

/* Sets `*task` aside and returns true if it may not run yet. */
bool strm_hold_aside(const strm_task *task);

/* Gives a task that was set aside and may run now, ahead of the queue; false if there is none. */
bool strm_hold_release(strm_task *task);

/* Looks again at holds that may have turned into a deadlock; false if there can be none. */
bool strm_hold_reconsider(void);

/* Something has changed, so that tasks of `strm`, or of its sources, may be able to run. */
void strm_hold_wake(strm_stream *strm);
void strm_hold_wake_sources(strm_stream *strm);

/* A writer is full for as long as it has unwritten bytes. */
void strm_set_clogged(strm_stream *strm, bool is_clogged);

#endif
