/* Timers, as whoever watches epoll sees them: they set the time-out of its sleep. */
#ifndef STRM_TIMER_H
#define STRM_TIMER_H

#include <stdint.h>

#define STRM_NEVER UINT64_MAX

/* When the earliest timer is due, by strm_system_ops.now(), or STRM_NEVER. */
uint64_t strm_timers_next(void);

/* Pushes the callback of every timer that is due. */
void strm_timers_fire(void);

#endif
