/* The caller's side of running a child: the pipes, and what comes out of them.
 *
 *     caller <-- line --> keeper --> child --> pipes --> the caller's sinks
 */
#include "variants/runner/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "strm_stage.h"
#include "variants/runner/keeper.h"

/* Two ends of a connection, either of which may be -1. Both are above 2. */
struct ends {
  int ours, theirs;
};

enum {
  INPUT,
  OUTPUT,
  ERRORS,
  LINE,
  CONNECTIONS
};

void child_keep(void *buffer, const char *bytes, size_t length) {
  strm_buffer_add(buffer, bytes, length);
  *strm_buffer_room(buffer, 1) = '\0';
}

static bool set_ends(struct ends *ends, const int fds[2]) {
  *ends = (struct ends){strm_fd_above_stdio(fds[0]), strm_fd_above_stdio(fds[1])};
  return ends->ours >= 0 && ends->theirs >= 0;
}

static bool connect_nothing(struct ends *ends) {
  ends->theirs = strm_fd_above_stdio(open("/dev/null", O_RDWR | O_CLOEXEC));
  return ends->theirs >= 0;
}

static bool connect_sink(struct ends *ends, const struct child_sink *sink) {
  int fds[2];
  if (sink->take == NULL)
    return connect_nothing(ends);
  return pipe2(fds, O_CLOEXEC) == 0 && set_ends(ends, fds);
}

static bool connect_all(struct ends *ends, const struct child *child) {
  int fds[2];
  return (child->input > 0 || connect_nothing(&ends[INPUT])) &&
         connect_sink(&ends[OUTPUT], &child->output) &&
         connect_sink(&ends[ERRORS], &child->errors) &&
         socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == 0 && set_ends(&ends[LINE], fds);
}

static void close_end(int *fd) {
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

static pid_t start_keeper(const struct child *child, struct ends *ends) {
  pid_t pid = fork();
  if (pid != 0)
    return pid;
  for (int i = 0; i < CONNECTIONS; i++)
    close_end(&ends[i].ours);
  int input = child->input > 0 ? child->input : ends[INPUT].theirs;
  keeper_main(child, (int[]){input, ends[OUTPUT].theirs, ends[ERRORS].theirs}, ends[LINE].theirs);
}

/* One read into a sink that takes `*room` more bytes. Returns 0, EFBIG if there were more, or why
 * it cannot read. */
static int pass_on(int *fd, const struct child_sink *sink, uint64_t *room) {
  char bytes[64 * 1024];
  ssize_t count = TEMP_FAILURE_RETRY(read(*fd, bytes, sizeof bytes));
  if (count < 0)
    return errno;
  if (count == 0) {
    close_end(fd);
    return 0;
  }
  size_t taken = (uint64_t)count < *room ? (size_t)count : *room;
  sink->take(sink->context, bytes, taken);
  *room -= taken;
  return taken == (size_t)count ? 0 : EFBIG;
}

/* Feeds the sinks until both pipes have ended. Returns 0, or the first error. */
static int collect(const struct child *child, struct ends *ends) {
  const struct child_sink *sinks[] = {&child->output, &child->errors};
  uint64_t most = child->most_output > 0 ? child->most_output : UINT64_MAX;
  uint64_t room[] = {most, most};
  int error = 0;
  while (error == 0 && (ends[OUTPUT].ours >= 0 || ends[ERRORS].ours >= 0)) {
    struct pollfd waits[] = {{.fd = ends[OUTPUT].ours, .events = POLLIN},
                             {.fd = ends[ERRORS].ours, .events = POLLIN}};
    if (TEMP_FAILURE_RETRY(poll(waits, 2, -1)) < 0)
      return errno;
    for (int i = 0; i < 2 && error == 0; i++)
      if (waits[i].revents != 0)
        error = pass_on(&ends[OUTPUT + i].ours, sinks[i], &room[i]);
  }
  return error;
}

static struct child_result follow(const struct child *child, struct ends *ends, pid_t keeper) {
  int error = collect(child, ends);
  if (error != 0)
    shutdown(ends[LINE].ours, SHUT_WR);
  struct child_result result;
  ssize_t count = TEMP_FAILURE_RETRY(read(ends[LINE].ours, &result, sizeof result));
  if (count < 0)
    error = errno;
  if (count != sizeof result)
    result = (struct child_result){.ending = CHILD_CRASHED, .code = SIGKILL}; /* with its keeper */
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(keeper, &status, 0));
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0) /* why the keeper could not report */
    error = WEXITSTATUS(status);
  if (error == EFBIG) {
    result.ending = CHILD_TOO_MUCH_OUTPUT;
    result.code = 0;
  } else if (error != 0) { /* our own trouble, for which the child must not be blamed */
    result = (struct child_result){.ending = CHILD_NOT_STARTED, .code = error};
  }
  return result;
}

struct child_result child_run(const struct child *child) {
  struct ends ends[CONNECTIONS] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
  pid_t keeper = connect_all(ends, child) ? start_keeper(child, ends) : -1;
  struct child_result result = {.ending = CHILD_NOT_STARTED, .code = errno};
  for (int i = 0; i < CONNECTIONS; i++)
    close_end(&ends[i].theirs);
  if (keeper > 0)
    result = follow(child, ends, keeper);
  for (int i = 0; i < CONNECTIONS; i++)
    close_end(&ends[i].ours);
  return result;
}

const char *child_status(const struct child_result *result) {
  if (result->ending == CHILD_CRASHED)
    return "crashed";
  if (result->ending == CHILD_OUT_OF_TIME)
    return "hung";
  return child_succeeded(result) ? "ok" : "failed";
}

struct child_words child_describe(const struct child *child, const struct child_result *result) {
  struct child_words words;
  char *text = words.text;
  size_t size = sizeof words.text;
  int code = result->code;
  if (child_succeeded(result))
    snprintf(text, size, "succeeded");
  else if (result->ending == CHILD_EXITED)
    snprintf(text, size, "failed with status %d", code);
  else if (result->ending == CHILD_CRASHED && sigabbrev_np(code) != NULL)
    snprintf(text, size, "crashed with SIG%s", sigabbrev_np(code));
  else if (result->ending == CHILD_CRASHED)
    snprintf(text, size, "crashed with signal %d", code);
  else if (result->ending == CHILD_OUT_OF_TIME)
    snprintf(text, size, "hung: still running after %g s", child->seconds);
  else if (result->ending == CHILD_OUT_OF_MEMORY)
    snprintf(text, size, "used more than %.4g MiB of memory", (double)child->most_memory / 0x1p20);
  else if (result->ending == CHILD_TOO_MUCH_OUTPUT)
    snprintf(text, size, "wrote more than %.4g MiB", (double)child->most_output / 0x1p20);
  else
    snprintf(text, size, "could not start: %s", strerror(code));
  return words;
}
