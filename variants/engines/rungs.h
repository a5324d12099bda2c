/* What each rung of the ladder offers to the rungs above it. */
#ifndef STRM_RUNGS_H
#define STRM_RUNGS_H

#include "core/engine.h"

/* ---- ring.c ---- */

void strm_install_ring(void);

/* The ring itself, with no lock. */
void strm_ring_put(const strm_task *task);
bool strm_ring_take(strm_task *task);
bool strm_ring_is_empty(void);

/* ---- solo.c ---- */

void strm_install_solo(void);

/* A clock in nanoseconds that moves only every few milliseconds, and costs a fifth of the exact
 * one. The engines go by no other, so a seeded run can replace it. */
extern uint64_t (*strm_rough_clock)(void);

#define MILLISECONDS(count) ((uint64_t)(count)*1000000)

/* ---- buffered.c ---- */

/* It wraps the `take` and `sleep` that it finds in strm_queue_ops. */
void strm_install_buffered(void);

/* ---- fused.c ---- */

void strm_install_fused(void);

/* Whether `dst` could take an item from `src` now, without a task, and no one could tell. */
bool strm_can_call(const strm_stream *src, strm_stream *dst);

/* These stand on either side of such a call, which hands over `count` items. */
void strm_begin_call(const strm_stream *src, strm_stream *dst, size_t count);
void strm_end_call(strm_stream *dst);

/* Calls nest no deeper than this; in a longer chain, an item goes on through the queue. */
enum {
  STRM_DEEPEST_CALL = 64
};

/* ---- fast.c ---- */

void strm_install_fast(void);

#endif
