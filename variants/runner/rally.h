/* The job that `strm compare --styles` measures, in each of the four styles.
 *
 * Stages stand in a ring, with one number in flight. Each waits for it, adds 1 and passes it on,
 * which is one hop. The stage that receives `hops` prints it and stops, which closes the ring. */
#ifndef STRM_RALLY_H
#define STRM_RALLY_H

#include "strm_buffer.h"
#include "strm_trace.h"

/* Runs the job in one of the three styles that are written in C. Returns what strm_loop() does. */
int rally_run(enum strm_style style, uint64_t stages, uint64_t hops);

/* Appends the job as a program of `go` blocks. */
void rally_write_program(strm_buffer *program, uint64_t stages, uint64_t hops);

#endif
