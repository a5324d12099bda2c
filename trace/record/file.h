/* The file that records go to. It is written through a shared mapping, so the kernel keeps every
 * finished record even if the process is killed. The caller does the locking. */
#ifndef STRM_RECORD_FILE_H
#define STRM_RECORD_FILE_H

#include "trace/format.h"

#include <sys/stat.h>

struct trace_file {
  uint8_t *at, *end; /* the free part of the window */
  struct trace_header *header;
  uint8_t *window; /* the mapped part of the file, from `window_offset` on */
  uint64_t window_offset, size, limit;
  struct trace_sum sum; /* of the records up to the offset `summed` */
  uint64_t summed;
  const char *path;
  int fd;
  struct stat identity; /* of the file that `fd` was opened on */
};

enum file_result {
  FILE_OPEN,
  FILE_SKIPPED, /* the program should go on, unrecorded */
  FILE_REFUSED, /* the program should end */
};

/* Creates or empties the file. Every result but FILE_OPEN comes with a message. */
enum file_result file_open(struct trace_file *file, const char *path, uint64_t limit);

/* Makes room for `bytes` at file->at, and returns TRACE_RECORDING. If it cannot, it prints a
 * message and returns the state to close the file in. */
enum trace_state file_grow(struct trace_file *file, size_t bytes);

/* Takes the bytes up to `end` into the trace. */
static inline void file_commit(struct trace_file *file, uint8_t *end) {
  uint64_t length = file->header->length + (uint64_t)(end - file->at);
  file->at = end;
  __atomic_store_n(&file->header->length, length, __ATOMIC_RELEASE);
}

/* Seals the file with its state and checksum, and gives back the space that was not used. */
void file_close(struct trace_file *file, enum trace_state state);

/* Lets go of the file without touching it, as a forked child must. */
void file_abandon(struct trace_file *file);

/* Opens a file, with a descriptor above 2 that is closed on exec. */
int open_above_stdio(const char *path, int flags);

/* Prints "strm: trace PATH: message" on one line. */
void say_of_trace(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
