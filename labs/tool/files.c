/* Paths, whole files and scratch folders. */
#include "labs/tool/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "viz/output.h"
#include "viz/text.h"

struct path path_of(const char *format, ...) {
  struct path path;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(path.text, sizeof path.text, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof path.text) {
    complain("%.60s...: %s", path.text, strerror(ENAMETOOLONG));
    exit(EXIT_FAILURE);
  }
  return path;
}

bool path_exists(const char *path) {
  return access(path, F_OK) == 0;
}

static const char *read_open_file(int fd, size_t most, strm_buffer *text) {
  struct stat status;
  if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
    return "it is not a regular file";
  if ((size_t)status.st_size > most)
    return strerror(EFBIG);
  ssize_t count = read(fd, strm_buffer_room(text, status.st_size + 1), status.st_size);
  if (count < 0)
    return strerror(errno);
  text->length += count;
  text->bytes[text->length] = '\0';
  return NULL;
}

const char *file_read(const char *path, size_t most, strm_buffer *text) {
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a FIFO must not stop the grading */
  if (fd < 0)
    return strerror(errno);
  const char *cause = read_open_file(fd, most, text);
  close(fd);
  return cause;
}

/* If one cannot be made, the open that follows says why. */
static void make_folders_above(const char *path) {
  for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;)
    mkdir(path_of("%.*s", (int)(slash - path), path).text, 0777);
}

int file_create(const char *path, const char *bytes, size_t length) {
  make_folders_above(path);
  FILE *file = fopen(path, "wxe");
  if (file == NULL)
    return errno;
  bool is_written = length == 0 || fwrite(bytes, 1, length, file) == length;
  if (fclose(file) == 0 && is_written)
    return 0;
  int cause = errno;
  unlink(path); /* half a file would pass for the student's work */
  return cause;
}

int file_replace(const char *path, const char *bytes, size_t length) {
  struct output out;
  make_folders_above(path);
  if (output_open(&out, path, (char *[]){NULL}) != 0)
    return -1;
  fwrite(bytes, 1, length, out.file);
  return output_close(&out, 0);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

/* The line ends when its maker closes it or dies, and all that it has forked since have gone. */
static _Noreturn void sweep_when_done(const char *folder, const int line[2]) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  close(line[1]);
  if (read(line[0], &(char){0}, 1) == 0)
    nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
  _exit(EXIT_SUCCESS);
}

static bool start_sweeper(struct scratch *scratch) {
  int line[2];
  if (pipe2(line, O_CLOEXEC) != 0)
    return false;
  if ((scratch->sweeper = fork()) == 0)
    sweep_when_done(scratch->text, line);
  scratch->line = line[1];
  close(line[0]);
  if (scratch->sweeper < 0)
    close(line[1]);
  return scratch->sweeper > 0;
}

int scratch_make(struct scratch *scratch) {
  const char *parent = getenv("TMPDIR");
  struct path made = path_of("%s/strm-lab-XXXXXX", parent && *parent ? parent : P_tmpdir);
  bool is_made = mkdtemp(made.text) != NULL;
  if (is_made && realpath(made.text, scratch->text) != NULL && start_sweeper(scratch))
    return 0;
  complain("cannot make %s: %s", made.text, strerror(errno));
  if (is_made)
    rmdir(made.text);
  return -1;
}

void scratch_remove(const struct scratch *scratch) {
  close(scratch->line);
  waitpid(scratch->sweeper, NULL, 0);
}

void add_lines(strm_buffer *to, const char *indent, const char *text, int most_lines) {
  for (; text != NULL && *text != '\0' && most_lines > 0; most_lines--) {
    char safe[600];
    size_t length = strcspn(text, "\n");
    strm_buffer_printf(to, "%s%s\n", length > 0 ? indent : "",
                       text_safe(safe, sizeof safe, text, length));
    text += length + (text[length] == '\n');
  }
  if (text != NULL && *text != '\0')
    strm_buffer_printf(to, "%s...\n", indent);
}
