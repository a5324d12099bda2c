/* stdin, stdout, stderr, print, fread and fwrite. */
#include "lang/stages/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "lang/stages/stage.h"
#include "lang/text/strings.h"
#include "lang/values/table.h"
#include "queue/memory.h"

/* A file that fwrite has opened, and not yet emptied. */
struct pending {
  strm_stream *sink;
  int fd;
  char *made; /* its path, if it did not exist before */
};

static strm_stream *standard[3];
static struct table uses; /* from a regular file's identity to true if it is read, or to its sink */
static strm_buffer pending;
static int has_committed;

/* ---- The standard streams ---- */

static strm_stream *new_sink(int fd) {
  strm_stream *sink = strm_write_lines(fd);
  strm_keep_open(sink);
  return sink;
}

static strm_stream *standard_stream(int fd) {
  static const char *const names[] = {"stdin", "stdout", "stderr"};
  if (standard[fd] == NULL) {
    standard[fd] = fd == STDIN_FILENO ? strm_read_lines(fd) : new_sink(fd);
    strm_set_name(standard[fd], names[fd]);
  }
  return standard[fd];
}

static int give_standard(const struct instruction *call, int fd) {
  put(&call->to->value, stream_value(strm_retain(standard_stream(fd))));
  return 1;
}

static int give_stdin(const struct instruction *call) {
  return give_standard(call, STDIN_FILENO);
}

static int give_stdout(const struct instruction *call) {
  return give_standard(call, STDOUT_FILENO);
}

static int give_stderr(const struct instruction *call) {
  return give_standard(call, STDERR_FILENO);
}

/* Prints its arguments on one line, with a space between them. */
static int print(const struct instruction *call) {
  static strm_buffer text;
  strm_stream *sink = standard_stream(STDOUT_FILENO);
  if (call->count == 1 && argument(call, 0)->type != NULL) {
    strm_write_now(sink, argument(call, 0));
  } else {
    text.length = 0;
    for (uint32_t i = 0; i < call->count; i++) {
      strm_buffer_add(&text, " ", i > 0);
      print_value(argument(call, i), &text);
    }
    strm_value line;
    copy_string(&line, text.bytes, text.length);
    strm_write_now(sink, &line);
    discard(&line);
  }
  clear(&call->to->value);
  must_halt = !strm_is_open(sink);
  return !must_halt;
}

/* ---- Files by name ---- */

/* Returns NULL for anything but a regular file. */
static strm_value *use_of(const struct stat *status) {
  if (!S_ISREG(status->st_mode))
    return NULL;
  uint64_t identity[] = {status->st_dev, status->st_ino};
  strm_value key = strm_string((char *)identity, sizeof identity);
  return table_at(&uses, &key);
}

/* Returns 0 if the file is being written. */
static int protect(const struct stat *status) {
  strm_value *use = use_of(status);
  if (use != NULL && use->type == NULL)
    *use = strm_bool(1);
  return use == NULL || use->type != &stream_type;
}

void files_protect(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0)
    protect(&status);
}

void files_protect_descriptor(int fd) {
  struct stat status;
  if (fstat(fd, &status) == 0)
    protect(&status);
}

/* Returns a descriptor, or -1 if it has thrown. */
static int open_file(const char *path, int flags, struct stat *status) {
  int fd = strm_fd_above_stdio(open(path, flags | O_CLOEXEC | O_NOCTTY, 0666));
  int is_open = fd >= 0 && fstat(fd, status) == 0;
  if (is_open && !S_ISDIR(status->st_mode))
    return fd;
  throw_error("cannot %s %s: %s", flags == O_RDONLY ? "read" : "write", path,
              strerror(is_open ? EISDIR : errno));
  if (fd >= 0)
    close(fd);
  return -1;
}

static int refuse_both(const char *path, int fd) {
  close(fd);
  return throw_error("cannot write %s, because the program also reads it", path);
}

static int read_path(const struct instruction *call, const char *path) {
  struct stat status;
  int fd = open_file(path, O_RDONLY, &status);
  if (fd < 0)
    return 0;
  return protect(&status) ? give_stream(call, strm_read_lines(fd)) : refuse_both(path, fd);
}

static void empty_file(strm_stream *sink, int fd) {
  if (ftruncate(fd, 0) != 0)
    strm_fail(sink, "cannot empty the file: %s", strerror(errno));
}

/* A file has one sink, however often it is named. */
static int write_path(const struct instruction *call, const char *path) {
  struct stat status;
  int is_new = lstat(path, &status) != 0 && errno == ENOENT;
  int fd = open_file(path, O_WRONLY | O_CREAT, &status);
  if (fd < 0)
    return 0;
  strm_value *use = use_of(&status);
  if (use != NULL && use->type == &strm_bool_type)
    return refuse_both(path, fd);
  if (use != NULL && use->type == &stream_type) {
    close(fd);
    put(&call->to->value, strm_value_copy(use));
    return 1;
  }
  struct pending file = {new_sink(fd), fd, NULL};
  give_stream(call, file.sink);
  if (use == NULL)
    return 1;
  *use = strm_value_copy(&call->to->value);
  if (has_committed) {
    empty_file(file.sink, fd);
    return 1;
  }
  file.made = is_new ? strm_or_exit(strdup(path)) : NULL;
  strm_buffer_add(&pending, (char *)&file, sizeof file);
  return 1; /* NOLINT(clang-analyzer-unix.Malloc): `pending` has the copy of the path */
}

static int with_path(const struct instruction *call,
                     int (*action)(const struct instruction *call, const char *path)) {
  char *path;
  int result = need_name(call, argument(call, 0), &path) && path != NULL && action(call, path);
  free(path);
  return result;
}

static int make_fread(const struct instruction *call) {
  return with_path(call, read_path);
}

static int make_fwrite(const struct instruction *call) {
  return with_path(call, write_path);
}

void files_commit(int has_succeeded) {
  for (size_t i = 0; i < pending.length / sizeof(struct pending); i++) {
    struct pending *file = (struct pending *)pending.bytes + i;
    if (has_succeeded)
      empty_file(file->sink, file->fd);
    else if (file->made != NULL)
      unlink(file->made);
    free(file->made);
  }
  strm_buffer_free(&pending);
  has_committed = 1;
}

void files_forget(void) {
  table_free(&uses);
  for (int fd = 0; fd < 3; fd++)
    if (standard[fd] != NULL)
      strm_release(standard[fd]);
  memset(standard, 0, sizeof standard);
  has_committed = 0;
}

const struct builtin file_builtins[] = {
    {"stdin", 0, 0, give_stdin, .flags = IS_STREAM},
    {"stdout", 0, 0, give_stdout, .flags = IS_STREAM},
    {"stderr", 0, 0, give_stderr, .flags = IS_STREAM},
    {"STDIN", 0, 0, give_stdin, .flags = IS_STREAM},
    {"STDOUT", 0, 0, give_stdout, .flags = IS_STREAM},
    {"STDERR", 0, 0, give_stderr, .flags = IS_STREAM},
    {"print", 0, ANY_NUMBER, print, .flags = PRINTS},
    {"fread", 1, 1, make_fread, .flags = READS_FILE},
    {"fwrite", 1, 1, make_fwrite, .flags = WRITES_FILE},
    {0},
};
