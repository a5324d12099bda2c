/* Streams that wait for descriptors, as whoever watches epoll sees them. */
#ifndef STRM_WAIT_H
#define STRM_WAIT_H

#include "io/epoll.h"
#include "strm.h"

/* Pushes the callback of each stream that waits for what epoll has reported. */
void strm_io_ready(const struct epoll_event *report);

/* Whether another stream is reading `fd`. If so, `strm` has failed. */
bool strm_io_refuse_second_reader(strm_stream *strm, int fd);

#endif
