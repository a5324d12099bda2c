/* The thread that sleeps in epoll while the loop runs callbacks. */
#ifndef STRM_IO_THREAD_H
#define STRM_IO_THREAD_H

#include <stdbool.h>

/* Starts the thread. Returns false with errno set. */
bool strm_init_io_loop(void);

/* Joins the thread, and closes epoll. */
void strm_stop_io_loop(void);

/* One round of the thread's work: pushes the callback of each descriptor that is ready, and of
 * each timer that is due. With `may_sleep`, it first sleeps until there may be one. */
void strm_io_poll(bool may_sleep);

#endif
