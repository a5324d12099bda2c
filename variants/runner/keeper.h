/* The process between child_run() and its child. */
#ifndef STRM_KEEPER_H
#define STRM_KEEPER_H

#include "variants/runner/child.h"

/* Starts the child with `stdio` as its descriptors 0, 1 and 2, and watches it until it ends,
 * passes a limit, or the other end of the socket `line` is shut. Then kills all that is left,
 * sends a struct child_result down `line`, and exits. Call it in a process forked for the job. */
void keeper_main(const struct child *child, const int stdio[3], int line) __attribute__((noreturn));

#endif
