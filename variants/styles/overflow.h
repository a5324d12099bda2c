/* Turns a touch of a stack's guard into a message. */
#ifndef STRM_OVERFLOW_H
#define STRM_OVERFLOW_H

#include "strm.h"
#include "variants/styles/fiber.h"

/* From now on, if the running fiber overflows its stack, the program names the stream that
 * `stream_of` gives for it, and exits with status 1. Any other SIGSEGV goes where it went before.
 * Call it on the thread that runs the fibers; a second call does nothing. */
void strm_watch_for_overflow(const strm_stream *(*stream_of)(const struct strm_fiber *));

#endif
