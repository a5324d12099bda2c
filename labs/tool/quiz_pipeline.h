/* The pipeline that a quiz is about. */
#ifndef STRM_LAB_QUIZ_PIPELINE_H
#define STRM_LAB_QUIZ_PIPELINE_H

#include <stdbool.h>
#include <stdint.h>

enum {
  MOST_QUIZ_STREAMS = 8
};

enum quiz_role {
  QUIZ_READER,
  QUIZ_PASS,
  QUIZ_TWICE,
  QUIZ_MAP,
  QUIZ_DELAY,
  QUIZ_WRITER,
};

struct quiz_plan {
  char input[64];
  int count;
  struct {
    enum quiz_role role;
    int source; /* an earlier stream; the first is the reader, and has none */
    char name[16];
  } streams[MOST_QUIZ_STREAMS];
};

/* A number below `limit`. It is the same for one `*state` on every machine. */
uint32_t quiz_random(uint64_t *state, uint32_t limit);

struct quiz_plan quiz_plan_for(uint64_t seed);

/* What a stream of that role does, for the student to read. */
const char *quiz_describe(enum quiz_role role);

/* Runs the seed's pipeline, and then one that reads a line from a pipe. Both go the same way every
 * time. Returns the exit status. */
int quiz_run(uint64_t seed);

#endif
