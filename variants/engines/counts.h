/* The counts that explain an engine's speed, for `strm compare` and `strm explore`.
 *
 * The tool fills a file with one struct strm_counts, and names it in STRM_COUNTS. The library
 * maps the file and counts in place, so the figures outlast a crash, and processes add up. */
#ifndef STRM_COUNTS_H
#define STRM_COUNTS_H

#include <stdint.h>

#define STRM_COUNTS_MAGIC 0x31746e636d727473 /* "strmcnt1" */

struct strm_counts {
  uint64_t magic;     /* the library writes to no file that lacks it */
  uint64_t processes; /* that link the library */
  uint64_t tasks;
  uint64_t allocations;
  uint64_t lock_takes;
  uint64_t system_calls;
};

/* Starts to count into the file at `path`. Does nothing if it is no such file. */
void strm_counts_open(const char *path);

/* If counting has started, wraps the queue that is installed, to count its tasks. */
void strm_install_counts(void);

#endif
