/* The keeper: a process that starts the child, times it, and clears up after it. It outlives a
 * caller that is killed, and orphans fall to it, so even a daemon cannot slip away. */
#include "variants/runner/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  CHECK_EVERY_MS = 25
};

static uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* ---- Starting ---- */

/* Returns only if it fails, with errno set. */
static void become_child(const struct child *child, const int stdio[3]) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  signal(SIGPIPE, SIG_DFL);
  for (int fd = 0; fd < 3; fd++)
    if (dup2(stdio[fd], fd) < 0)
      return;
  for (const char *const *change = child->environment; change && *change; change++)
    if ((strchr(*change, '=') ? putenv((char *)*change) : unsetenv(*change)) != 0)
      return;
  if (child->directory == NULL || chdir(child->directory) == 0)
    execvp(child->argv[0], child->argv);
}

/* Returns the child's id, or -1 with errno set. A successful exec closes the pipe unwritten. */
static pid_t start_child(const struct child *child, const int stdio[3]) {
  int report[2];
  if (pipe2(report, O_CLOEXEC) < 0)
    return -1;
  pid_t pid = fork();
  if (pid == 0) {
    int to_keeper = fcntl(report[1], F_DUPFD_CLOEXEC, 3);
    become_child(child, stdio);
    _exit(write(to_keeper, &errno, sizeof errno) < 0 ? 126 : 127);
  }
  int cause = errno;
  close(report[1]);
  if (read(report[0], &cause, sizeof cause) > 0)
    pid = -1;
  close(report[0]);
  errno = cause;
  return pid;
}

/* ---- The family, as /proc shows it ---- */

/* Returns the sum of visit() over the children of `pid`. */
static uint64_t visit_children(pid_t pid, uint64_t (*visit)(pid_t child)) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", pid, pid);
  FILE *list = fopen(path, "re");
  if (list == NULL)
    return 0;
  uint64_t sum = 0;
  for (int child; fscanf(list, "%d", &child) == 1;)
    sum += visit(child);
  fclose(list);
  return sum;
}

/* Of `pid` and all its descendants. */
static uint64_t resident_bytes(pid_t pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/statm", pid);
  FILE *file = fopen(path, "re");
  if (file == NULL)
    return 0;
  unsigned long pages;
  if (fscanf(file, "%*u %lu", &pages) != 1)
    pages = 0;
  fclose(file);
  return (uint64_t)pages * getpagesize() + visit_children(pid, resident_bytes);
}

static uint64_t kill_and_reap(pid_t pid) {
  return kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid;
}

/* Each death hands us that process's own children, so go on until a round finds nobody. */
static void kill_orphans(void) {
  while (waitpid(-1, NULL, WNOHANG) >= 0 && visit_children(getpid(), kill_and_reap) > 0)
    continue;
}

/* ---- Watching ---- */

/* Leaves it unreaped, so that its id still names its process group and nothing else. */
static bool has_ended(pid_t pid) {
  siginfo_t info = {0};
  return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid != 0;
}

/* Returns CHILD_EXITED if the child has ended by itself, or else why it must be stopped. */
static enum child_ending watch(const struct child *child, pid_t pid, uint64_t start, int line,
                               int signals) {
  while (!has_ended(pid)) {
    if (child->seconds > 0 && (double)(now_ns() - start) > child->seconds * 1e9)
      return CHILD_OUT_OF_TIME;
    struct pollfd waits[] = {{.fd = line, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
    int ready = poll(waits, 2, CHECK_EVERY_MS);
    struct signalfd_siginfo info;
    if (waits[0].revents != 0)
      return CHILD_TOO_MUCH_OUTPUT; /* or the caller has died, and nobody hears the reason */
    if (waits[1].revents != 0 && read(signals, &info, sizeof info) > 0)
      continue;
    if (ready == 0 && child->most_memory > 0 &&
        visit_children(getpid(), resident_bytes) > child->most_memory)
      return CHILD_OUT_OF_MEMORY;
  }
  return CHILD_EXITED;
}

/* Blocks every signal, and returns a descriptor that is readable after a SIGCHLD. */
static int listen_for_children(void) {
  sigset_t set;
  sigfillset(&set);
  sigprocmask(SIG_SETMASK, &set, NULL);
  signal(SIGCHLD, SIG_DFL); /* if it were ignored, children would vanish without a status */
  sigemptyset(&set);
  sigaddset(&set, SIGCHLD);
  return signalfd(-1, &set, SFD_CLOEXEC);
}

static struct child_result keep(const struct child *child, const int stdio[3], int line) {
  int signals = listen_for_children();
  uint64_t start = now_ns();
  pid_t pid = signals < 0 ? -1 : start_child(child, stdio);
  if (pid < 0)
    return (struct child_result){.ending = CHILD_NOT_STARTED, .code = errno};

  struct child_result result = {.ending = watch(child, pid, start, line, signals)};
  result.ns = now_ns() - start;
  kill(-pid, SIGKILL);
  kill(pid, SIGKILL); /* it may have changed its group */
  int status = 0;
  struct rusage usage = {0};
  TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage));
  result.peak_memory = (uint64_t)usage.ru_maxrss * 1024;
  if (result.ending == CHILD_EXITED) {
    result.ending = WIFSIGNALED(status) ? CHILD_CRASHED : CHILD_EXITED;
    result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  }
  return result;
}

void keeper_main(const struct child *child, const int stdio[3], int line) {
  setpgid(0, 0); /* out of reach of a signal to the caller's group */
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  struct child_result result = keep(child, stdio, line);
  kill_orphans();
  _exit(send(line, &result, sizeof result, MSG_NOSIGNAL) < 0 ? errno : EXIT_SUCCESS);
}
