/* Runs a drawing program between two nameless files. With no pipe there is no deadlock, and since
 * we write the result ourselves, a full disk is noticed even by a program that ignores it. */
#include "viz/tool.h"

#include "viz/output.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

FILE *tool_script(void) {
  int fd = memfd_create("strm", MFD_CLOEXEC);
  FILE *file = fd >= 0 ? fdopen(fd, "w+") : NULL;
  if (file == NULL)
    complain("cannot make a temporary file: %s", strerror(errno));
  return file;
}

/* rewind() would forget that a write has failed. The second flush moves the descriptor too. */
int tool_rewind(FILE *file) {
  if (fflush(file) != 0 || ferror(file) || fseek(file, 0, SEEK_SET) != 0 || fflush(file) != 0)
    return complain("cannot write a temporary file: %s", strerror(errno));
  return 0;
}

int tool_check_reading(FILE *file) {
  return ferror(file) ? complain("cannot read a temporary file: %s", strerror(errno)) : 0;
}

int tool_copy(FILE *from, FILE *to) {
  char bytes[BUFSIZ];
  if (tool_rewind(from) != 0)
    return -1;
  for (size_t length; (length = fread(bytes, 1, sizeof bytes, from)) > 0;)
    fwrite(bytes, 1, length, to);
  return tool_check_reading(from);
}

/* Returns 0, or the number of an error. */
static int spawn(pid_t *child, const char *const *argv, int input, int output) {
  posix_spawn_file_actions_t actions;
  signal(SIGCHLD, SIG_DFL);       /* if it were ignored, the child would vanish without a status */
  setenv("LC_ALL", "C.UTF-8", 1); /* scripts are UTF-8, and gnuplot warns in a locale that is not */
  posix_spawn_file_actions_init(&actions);
  int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (error == 0)
    error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (error == 0)
    error = posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static int spawn_and_wait(const char *const *argv, const char *package, int input, int output) {
  pid_t child = 0;
  int error = spawn(&child, argv, input, output);
  if (error == ENOENT)
    return complain("cannot find %s; install the package %s (sudo apt install %s)", argv[0],
                    package, package);
  if (error != 0)
    return complain("cannot run %s: %s", argv[0], strerror(error));

  int status;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return complain("cannot wait for %s: %s", argv[0], strerror(errno));
  if (WIFSIGNALED(status))
    return complain("%s died: %s", argv[0], strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0)
    return complain("%s failed with status %d", argv[0], WEXITSTATUS(status));
  return 0;
}

int tool_run(const char *const *argv, const char *package, FILE *script, FILE *result) {
  int status = -1;
  FILE *drawing = tool_script();
  if (drawing == NULL)
    goto close_script;
  if (tool_rewind(script) == 0 &&
      spawn_and_wait(argv, package, fileno(script), fileno(drawing)) == 0)
    status = tool_copy(drawing, result);
  fclose(drawing);
close_script:
  fclose(script);
  return status;
}
