/* strm compare --styles. */
#ifndef STRM_CLI_STYLES_H
#define STRM_CLI_STYLES_H

#include "cli/command.h"

/* Measures the four ways to wait, with `runs` timed runs of each. Returns the exit status. */
int run_compare_styles(const struct arguments *args, int runs, double default_seconds);

#endif
