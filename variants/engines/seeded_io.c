/* Seeded reads and writes: the dice say how many bytes each moves, and which ones fail. */
#include <errno.h>
#include <poll.h>

#include "variants/engines/seeded.h"

enum {
  /* The limit on a call rises with the bytes moved, or a large input would take all day. */
  CALLS_PER_DOUBLING = 512,
  /* With this much waiting, one more EAGAIN could have a healthy client dropped as too slow. */
  LONG_BACKLOG = 256 * 1024,
};

bool strm_seeded_is_looping;

static const struct strm_system_ops *system_ops;

/* Returns true, with errno set, if this call is to fail. */
static bool roll_fault(const struct strm_flow *flow, bool may_be_unready) {
  if (!strm_dice_chance(flow->fault_odds))
    return false;
  errno = may_be_unready && strm_dice_chance(2) ? EAGAIN : EINTR;
  return true;
}

static size_t roll_size(const struct strm_flow *flow, size_t size) {
  if (flow->most_bytes == 0)
    return size;
  uint64_t rolled = 1 + strm_dice_roll(flow->most_bytes + flow->moved / CALLS_PER_DOUBLING);
  return rolled < size ? rolled : size;
}

static ssize_t count_moved(struct strm_flow *flow, ssize_t count) {
  if (count > 0)
    flow->moved += count;
  return count;
}

/* Reads a pipe as if it were a file: less than `size` only at its end, or in a live run. */
static ssize_t read_fully(const struct strm_descriptor *descriptor, char *bytes, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = -1;
    if (strm_world_await(descriptor->fd, POLLIN))
      count = TEMP_FAILURE_RETRY(system_ops->read(descriptor, bytes + done, size - done));
    else
      errno = EAGAIN;
    if (count <= 0)
      return done > 0 ? (ssize_t)done : count;
    done += count;
  }
  return (ssize_t)done;
}

/* The same for output, which may have been inherited in non-blocking mode. */
static ssize_t write_fully(const struct strm_descriptor *descriptor, const char *bytes,
                           size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = TEMP_FAILURE_RETRY(system_ops->write(descriptor, bytes + done, size - done));
    int cause = errno;
    if (count >= 0) {
      done += count;
    } else if (cause != EAGAIN || !strm_world_is_scripted(descriptor->fd, POLLOUT) ||
               !strm_world_await(descriptor->fd, POLLOUT)) {
      errno = cause;
      return done > 0 ? (ssize_t)done : -1;
    }
  }
  return (ssize_t)done;
}

static ssize_t seeded_read(const struct strm_descriptor *descriptor, void *bytes, size_t size) {
  struct strm_flow *flow = &strm_temper.reads;
  if (roll_fault(flow, strm_seeded_is_looping))
    return -1;
  size = roll_size(flow, size);
  if (strm_world_is_scripted(descriptor->fd, POLLIN))
    return count_moved(flow, read_fully(descriptor, bytes, size));
  return count_moved(flow, system_ops->read(descriptor, bytes, size));
}

static ssize_t seeded_write(const struct strm_descriptor *descriptor, const void *bytes,
                            size_t size) {
  struct strm_flow *flow = &strm_temper.writes;
  if (roll_fault(flow, strm_seeded_is_looping && size < LONG_BACKLOG))
    return -1;
  return count_moved(flow, write_fully(descriptor, bytes, roll_size(flow, size)));
}

void strm_install_seeded_io(const struct strm_system_ops *real) {
  system_ops = real;
  strm_system_ops.read = seeded_read;
  strm_system_ops.write = seeded_write;
}
