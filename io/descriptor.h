/* What the runtime knows about each descriptor that streams use. */
#ifndef STRM_DESCRIPTOR_H
#define STRM_DESCRIPTOR_H

#include <stdbool.h>
#include <sys/types.h>

#include "strm_stage.h"

struct strm_descriptor {
  int fd;
  unsigned users;
  bool is_ours; /* a reader or a writer was given it, so the last user closes it */
  bool is_socket;
  bool is_connection;  /* a TCP socket that the runtime made: its writer shuts it down */
  strm_stream *reader; /* the line reader that has it to itself, if any */

  /* Writers of one descriptor share its buffer, so that their items keep their order. */
  strm_buffer output;
  size_t output_sent;

  /* Guarded by the I/O lock. */
  struct io_task *io_tasks;
  uint32_t arming; /* numbers the latest registration with epoll */
};

/* The I/O lock guards the table of descriptors, their waits and the timers. It is taken before
 * the queue's mutex, and only while strm_io_has_thread is set. */
extern bool strm_io_has_thread;
void strm_io_lock(void);
void strm_io_unlock(void);

/* Returns the record for `fd`, which must not be negative, with one more user. */
struct strm_descriptor *strm_descriptor_use(int fd);

/* The same, and hands `fd` over to the runtime. Returns NULL with errno set if it is not open. */
struct strm_descriptor *strm_descriptor_adopt(int fd);

/* The same for a socket that the runtime has made. This cannot fail, nor can adopting it again. */
struct strm_descriptor *strm_descriptor_adopt_socket(int fd);

/* One user fewer. Returns false with errno set if closing the descriptor lost data. */
bool strm_descriptor_leave(struct strm_descriptor *descriptor);

/* NULL if `fd` has no user. The caller is on the loop's thread, or holds the I/O lock. */
struct strm_descriptor *strm_descriptor_find(int fd);

/* Names a new reader or writer of `fd`. If `descriptor` is NULL, has it fail with errno's cause as
 * soon as the loop runs: by then it is connected, so its neighbours hear of it. */
strm_stream *strm_descriptor_introduce(strm_stream *strm, const struct strm_descriptor *descriptor,
                                       int fd);

/* The system calls that a seeded run replaces. A socket never blocks, and raises no SIGPIPE. */
extern struct strm_system_ops {
  ssize_t (*read)(const struct strm_descriptor *descriptor, void *bytes, size_t size);
  ssize_t (*write)(const struct strm_descriptor *descriptor, const void *bytes, size_t size);
  uint64_t (*now)(void); /* in nanoseconds */
} strm_system_ops;

#endif
