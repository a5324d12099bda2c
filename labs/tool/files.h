/* The few things that the course does with files. */
#ifndef STRM_LAB_FILES_H
#define STRM_LAB_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "strm_buffer.h"

/* Returned by value, so that it can be an argument: open(path_of("%s/x", dir).text, ...). */
struct path {
  char text[PATH_MAX];
};

/* If the path is too long, says so and exits. */
struct path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool path_exists(const char *path);

/* Appends a regular file of at most `most` bytes, and leaves a NUL after it.
 * Returns NULL, or the cause. */
const char *file_read(const char *path, size_t most, strm_buffer *text);

/* Writes a file that is not there yet, and any folders above it. Returns 0, or an errno, which is
 * EEXIST if it was there. */
int file_create(const char *path, const char *bytes, size_t length);

/* Replaces a file, all at once or not at all. Returns 0, or -1 after a message. */
int file_replace(const char *path, const char *bytes, size_t length);

/* A private folder for temporary files. A process of its own removes it, so it goes even if the
 * command is stopped with Ctrl-C. */
struct scratch {
  char text[PATH_MAX];
  pid_t sweeper;
  int line; /* a pipe to the sweeper, which waits for its end */
};

/* Returns 0, or -1 after a message. Of two folders, the newer must be removed first. */
int scratch_make(struct scratch *scratch);
void scratch_remove(const struct scratch *scratch);

/* Appends at most `most_lines` lines of `text`, each made safe to show and put after `indent`. */
void add_lines(strm_buffer *to, const char *indent, const char *text, int most_lines);

#endif
