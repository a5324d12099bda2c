/* The program that `strm compare` or `strm explore` runs again and again, on one input.
 * A function here that returns false has said why, through `complain`. */
#ifndef STRM_SUBJECT_H
#define STRM_SUBJECT_H

#include <sys/types.h>

#include "variants/engines/counts.h"
#include "variants/runner/child.h"
#include "variants/runner/transcript.h"

/* Shows a message to the user, and returns -1. */
typedef int subject_complainer(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct subject {
  subject_complainer *complain;
  struct child child; /* its arguments, input and limits */
  off_t input_start, input_size;
  FILE *copied_input; /* of a pipe; NULL if the input is a file, or there is none */
  FILE *counts;
  bool is_known_to_link;
  FILE *output;   /* of the latest observed run */
  FILE *baseline; /* of the run that subject_keep_baseline() followed */
};

/* Takes our own standard input as the input of every run. A pipe is read to its end first, and a
 * terminal counts as no input. Call subject_close() whatever this returns. */
bool subject_open(struct subject *subject, char *const *argv, double seconds,
                  subject_complainer *complain);
void subject_close(struct subject *subject);

/* The first bytes of something. */
struct head {
  char bytes[512];
  size_t length;
};

bool head_equals(const struct head *a, const struct head *b);

struct observation {
  struct child_result result;
  struct strm_counts counts;
  struct digest digest; /* of its output */
  struct head output, errors;
};

/* Runs it with its output kept and its work counted; with no seed if `seed` is NULL. A run that
 * fails is an observation like any other. It is an error only if the program cannot be started
 * or does not link the library. */
bool subject_observe(struct subject *subject, const char *engine, const uint64_t *seed,
                     struct observation *seen);

/* Makes the latest output the one that subject_difference() compares later ones with. */
void subject_keep_baseline(struct subject *subject);
struct difference subject_difference(struct subject *subject);

/* Runs it for its time: not seeded, traced or counted, and with its output sent to /dev/null. */
struct child_result subject_time(struct subject *subject, const char *engine, struct head *errors);

/* Shows a line of progress if standard error is a terminal; with `total` 0, removes it. */
void show_progress(const char *what, uint64_t done, uint64_t total);

#endif
