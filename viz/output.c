/* Writes a result to a draft beside its file, and renames the draft when all has gone well. */
#include "viz/output.h"

#include "viz/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The draft to remove if the command is interrupted, or exits early. */
static const char *volatile open_draft;

int complain(const char *format, ...) {
  char message[1024], safe[TEXT_ROOM(sizeof message)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "strm: %s\n", text_safe(safe, sizeof safe, message, strlen(message)));
  return -1;
}

int wants_colour(FILE *file) {
  const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(fileno(file)) && (refusal == NULL || *refusal == '\0') &&
         (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

int output_is(const struct output *out, const char *format) {
  return strcmp(out->format, format) == 0;
}

static int is_file_at(const struct stat *file, const char *path) {
  struct stat other;
  return S_ISREG(file->st_mode) && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
         other.st_ino == file->st_ino;
}

int is_same_file(const char *a, const char *b) {
  struct stat file;
  return stat(a, &file) == 0 && is_file_at(&file, b);
}

__attribute__((destructor)) static void remove_draft(void) {
  if (open_draft != NULL)
    unlink(open_draft);
  open_draft = NULL;
}

static void die_without_draft(int number) {
  remove_draft();
  raise(number);
}

static void guard_draft(const char *draft) {
  static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
  struct sigaction guard = {.sa_handler = die_without_draft, .sa_flags = SA_RESETHAND}, old;
  open_draft = draft;
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(signals[i], &guard, NULL);
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

/* `existing` is the file that is there now, or NULL. A symbolic link to it stays a link. */
static FILE *open_draft_for(struct output *out, const char *path, const struct stat *existing) {
  if (existing != NULL && access(path, W_OK) != 0)
    return NULL;
  out->target = existing != NULL ? realpath(path, NULL) : strdup(path);
  if (out->target == NULL)
    return NULL;
  int folder_length = (int)(basename(out->target) - out->target);
  char *draft;
  if (asprintf(&draft, "%.*s.strm-XXXXXX", folder_length, out->target) < 0)
    return NULL;
  out->draft = draft;
  int fd = mkostemp(draft, O_CLOEXEC);
  if (fd < 0)
    return NULL;
  guard_draft(draft);
  fchmod(fd, existing != NULL ? existing->st_mode & 0777 : new_file_mode());
  return fdopen(fd, "w");
}

static void forget_draft(struct output *out) {
  remove_draft();
  free(out->target);
  free(out->draft);
}

int output_open(struct output *out, const char *path, char *const *inputs) {
  int is_stdout = path == NULL || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
  struct stat file;
  int exists = (is_stdout ? fstat(STDOUT_FILENO, &file) : stat(path, &file)) == 0;
  out->name = is_stdout ? "standard output" : path;
  out->target = out->draft = NULL;
  if (!exists && errno != ENOENT) /* it may be there all the same, and be an input */
    return complain("cannot write %s: %s", out->name, strerror(errno));
  for (; exists && *inputs != NULL; inputs++)
    if (is_file_at(&file, *inputs))
      return complain("will not write to %s: it is the input %s", out->name, *inputs);

  if (is_stdout)
    out->file = stdout;
  else if (exists && (!S_ISREG(file.st_mode) || is_file_at(&file, "/dev/stdout") ||
                      is_file_at(&file, "/dev/stderr")))
    out->file = fopen(path, "ae");
  else
    out->file = open_draft_for(out, path, exists ? &file : NULL);
  if (out->file == NULL) {
    complain("cannot write %s: %s", out->name, strerror(errno));
    forget_draft(out);
    return -1;
  }
  out->has_colour = wants_colour(out->file);
  return 0;
}

/* Returns 0, or the number of the error that lost some of the output. */
static int finish_writing(FILE *file) {
  int error = 0;
  if (fflush(file) != 0 || ferror(file))
    error = errno != 0 ? errno : EIO;
  if (file != stdout && fclose(file) != 0 && error == 0)
    error = errno;
  return error;
}

int output_close(struct output *out, int status) {
  int error = finish_writing(out->file);
  if (status == 0 && error == 0 && out->draft != NULL) {
    if (rename(out->draft, out->target) == 0)
      open_draft = NULL;
    else
      error = errno;
  }
  forget_draft(out);
  if (status == 0 && error != 0)
    return complain("cannot write %s: %s", out->name, strerror(error));
  return status == 0 ? 0 : -1;
}
