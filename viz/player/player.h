/* The player: one HTML file that steps through a trace, and needs no network. */
#ifndef STRM_PLAYER_H
#define STRM_PLAYER_H

#include <stdio.h>

#include "trace/replay.h"

/* Writes a player for the replay's window, which opens at step `at` of it. If the window is too
 * large for one page, the page has a part that holds `at`, and `r->from` and `r->to` say which.
 * Returns 0, or -1 after a message. */
int player_write(struct replay *r, FILE *file, uint64_t at);

/* The same from one file to another, for `reach` steps on each side of `at`. An `at` past the end
 * means the last step. */
int player_save(const char *trace_path, const char *html_path, uint64_t at, uint64_t reach);

#endif
