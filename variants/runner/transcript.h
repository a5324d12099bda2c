/* The output of one run, kept on disk so that its size does not matter, and how two differ. */
#ifndef STRM_TRANSCRIPT_H
#define STRM_TRANSCRIPT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Returns a file in TMPDIR that has no name, so nothing can be left of it; NULL with errno set. */
FILE *nameless_file(void);

/* A transcript is such a file. This is the `take` of a child_sink whose context is one. */
void transcript_take(void *transcript, const char *bytes, size_t length);

/* These return false, with errno set, if the disk has let us down. */
bool transcript_clear(FILE *transcript);
bool transcript_finish(FILE *transcript);

struct digest {
  uint64_t lines;
  uint64_t in_order;  /* a hash that is equal for equal outputs */
  uint64_t any_order; /* one that is equal for the same lines in any order */
};

struct digest transcript_digest(FILE *transcript);

/* A few bytes of any kind. */
struct excerpt {
  char bytes[60];
  size_t length;           /* 0 at the end of the output */
  bool is_late, is_broken; /* it begins after the start of its line; it ends before the end */
};

struct difference {
  uint64_t line; /* from 1 */
  struct excerpt expected, found;
};

/* Where two transcripts that are not equal first part. */
struct difference transcript_difference(FILE *expected, FILE *found);

#endif
