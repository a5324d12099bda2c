/* Runs a drawing program between two nameless files. With no pipe there is no deadlock, and since
 * we write the result ourselves, a full disk is noticed even by a program that ignores it. */
#include "viz/tool.h"

#include "viz/output.h"

#include <errno.h>
#include <spawn.h>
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

static int spawn_and_wait(const char *const *argv, const char *package, int input, int output) {
  posix_spawn_file_actions_t actions;
  pid_t child;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  int error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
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

static void copy_all(FILE *from, FILE *to) {
  char bytes[BUFSIZ];
  size_t length;
  rewind(from);
  while ((length = fread(bytes, 1, sizeof bytes, from)) > 0)
    fwrite(bytes, 1, length, to);
}

int tool_run(const char *const *argv, const char *package, FILE *script, FILE *result) {
  int status = -1;
  FILE *drawing = tool_script();
  if (drawing == NULL)
    goto close_script;
  if (fflush(script) != 0 || ferror(script) || lseek(fileno(script), 0, SEEK_SET) < 0)
    complain("cannot write the script for %s: %s", argv[0], strerror(errno));
  else
    status = spawn_and_wait(argv, package, fileno(script), fileno(drawing));
  if (status == 0)
    copy_all(drawing, result);
  fclose(drawing);
close_script:
  fclose(script);
  return status;
}
