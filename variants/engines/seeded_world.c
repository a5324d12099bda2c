/* What a seeded run may take for granted about the world outside the process.
 *
 * A file is always ready. An inherited pipe can be made to look the same, by waiting for its
 * writer however long that takes. That would deadlock with a socket, a terminal or a pipe of the
 * program's own, whose other end may be waiting for us; so those stay with the real epoll. */
#include <errno.h>
#include <poll.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>

#include "variants/engines/seeded.h"

enum {
  SURVEYED = 64 /* a shell passes <(command) as descriptor 63 */
};

static struct {
  dev_t device;
  ino_t inode;
} inherited[SURVEYED];
static int inherited_count;

static bool has_gone_live;

void strm_world_survey(void) {
  struct stat status;
  inherited_count = 0;
  for (int fd = 0; fd < SURVEYED; fd++) {
    if (fstat(fd, &status) == 0) {
      inherited[inherited_count].device = status.st_dev;
      inherited[inherited_count++].inode = status.st_ino;
    }
  }
}

/* By inode, so that it also holds after dup(), or for /dev/stdin. */
static bool is_inherited(const struct stat *status) {
  for (int i = 0; i < inherited_count; i++)
    if (inherited[i].device == status->st_dev && inherited[i].inode == status->st_ino)
      return true;
  return false;
}

bool strm_world_is_scripted(int fd, uint32_t events) {
  struct stat status;
  return fstat(fd, &status) == 0 && is_inherited(&status) &&
         (S_ISFIFO(status.st_mode) || !(events & POLLIN));
}

bool strm_world_is_live(void) {
  return has_gone_live || !__libc_single_threaded;
}

void strm_world_go_live(void) {
  has_gone_live = true;
}

/* A server may have its socket before it has had its first turn to wait for it. */
static bool has_own_socket(void) {
  struct stat status;
  for (int fd = 0; fd < SURVEYED; fd++)
    if (fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode) && !is_inherited(&status))
      return true;
  return false;
}

/* POLLIN and POLLOUT are the same bits as EPOLLIN and EPOLLOUT. */
bool strm_world_await(int fd, uint32_t events) {
  struct pollfd wait = {.fd = fd, .events = (short)events};
  if (poll(&wait, 1, 0) > 0)
    return true;
  if (strm_world_is_live() || has_own_socket()) {
    strm_world_go_live();
    return false;
  }
  TEMP_FAILURE_RETRY(poll(&wait, 1, -1));
  return true;
}
