/* Runs a program under limits on time, memory and output, and leaves no process behind.
 *
 *     strm_buffer out = {0};
 *     struct child child = {.argv = argv, .output = {child_keep, &out},
 *                           .seconds = 5, .most_output = 1 << 20};
 *     struct child_result result = child_run(&child);
 */
#ifndef STRM_CHILD_H
#define STRM_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where the child's writing goes, piece by piece. With no `take`, it goes to /dev/null. */
struct child_sink {
  void (*take)(void *context, const char *bytes, size_t length);
  void *context;
};

/* A `take` that appends to the strm_buffer that is its context, and leaves a NUL after the end. */
void child_keep(void *buffer, const char *bytes, size_t length);

/* Only `argv` must be set. A limit of 0 is no limit. */
struct child {
  char *const *argv;              /* argv[0] is looked for in PATH; no shell is involved */
  const char *directory;          /* to run in */
  const char *const *environment; /* changes, ending with NULL: "NAME=value" sets, "NAME" unsets */
  int input;                      /* a descriptor above 2 for standard input; 0 for /dev/null */
  struct child_sink output, errors;
  double seconds;       /* of wall time */
  uint64_t most_memory; /* resident bytes, with all that it starts; sanitizers can live with that */
  uint64_t most_output; /* bytes, for each sink */
};

enum child_ending {
  CHILD_EXITED,  /* `code` is its exit status */
  CHILD_CRASHED, /* `code` is the signal */
  CHILD_OUT_OF_TIME,
  CHILD_OUT_OF_MEMORY,
  CHILD_TOO_MUCH_OUTPUT,
  CHILD_NOT_STARTED, /* or could not be followed to its end; `code` is an errno */
};

struct child_result {
  enum child_ending ending;
  int code;
  uint64_t ns; /* from start to end */
  /* Resident bytes. A fork starts with the pages that the caller has written to, so the figure
   * is the program's own only while the caller's heap is the smaller. */
  uint64_t peak_memory;
};

/* Runs the child in a process group of its own. When this returns, the child and all that it
 * started have gone. They also go if the caller is killed, so Ctrl-C needs no handler. */
struct child_result child_run(const struct child *child);

static inline bool child_succeeded(const struct child_result *result) {
  return result->ending == CHILD_EXITED && result->code == 0;
}

/* One word for scripts: "ok", "crashed", "hung" or "failed". */
const char *child_status(const struct child_result *result);

struct child_words {
  char text[96];
};

/* As "failed with status 1", "crashed with SIGSEGV" or "hung: still running after 5 s". */
struct child_words child_describe(const struct child *child, const struct child_result *result);

#endif
