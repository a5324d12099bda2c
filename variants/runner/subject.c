/* Gives every run of a program the same input, and an environment that holds no surprises. */
#include "variants/runner/subject.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>

#include "strm_stage.h"

#define GIB ((uint64_t)1 << 30)

enum {
  SILENCE_BEFORE_NOTE_MS = 3000
};

static bool complain_of_disk(const struct subject *subject) {
  subject->complain("cannot use a temporary file: %s (TMPDIR says where they go)", strerror(errno));
  return false;
}

/* ---- The input ---- */

/* Copies our standard input to its end. Returns its size, or -1 after a message. */
static int64_t copy_input(struct subject *subject) {
  FILE *copy = subject->copied_input;
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  if (poll(&input, 1, SILENCE_BEFORE_NOTE_MS) == 0)
    subject->complain(
        "waiting for the end of standard input; add < /dev/null if the program needs none");
  char bytes[64 * 1024];
  for (uint64_t size = 0; size <= GIB;) {
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
      poll(&input, 1, -1);
    else if (count < 0)
      return subject->complain("cannot read standard input: %s", strerror(errno));
    else if (fwrite(bytes, 1, count, copy) < (size_t)count || fflush(copy) != 0)
      return subject->complain("cannot keep a copy of standard input: %s", strerror(errno));
    else if (count == 0)
      return (int64_t)size;
    else
      size += count;
  }
  return subject->complain("standard input is longer than 1 GiB; if it ends, give it as a file");
}

/* Returns the size of the input, or -1 after a message. */
static int64_t open_input(struct subject *subject) {
  struct stat status;
  if (fstat(STDIN_FILENO, &status) < 0)
    return errno == EBADF ? 0 : subject->complain("cannot use standard input: %s", strerror(errno));
  if (isatty(STDIN_FILENO))
    return 0;
  int fd = STDIN_FILENO;
  if (S_ISREG(status.st_mode)) {
    subject->input_start = lseek(fd, 0, SEEK_CUR);
  } else if ((subject->copied_input = nameless_file()) == NULL) {
    complain_of_disk(subject);
    return -1;
  } else {
    fd = fileno(subject->copied_input);
    status.st_size = copy_input(subject);
  }
  if ((subject->child.input = fcntl(fd, F_DUPFD_CLOEXEC, 3)) < 0)
    return subject->complain("cannot use standard input: %s", strerror(errno));
  return status.st_size;
}

bool subject_open(struct subject *subject, char *const *argv, double seconds,
                  subject_complainer *complain) {
  *subject = (struct subject){.child = {.argv = argv, .seconds = seconds}, .complain = complain};
  if ((subject->input_size = open_input(subject)) < 0)
    return false;
  /* Only a runaway meets these: they are there to save the disk and the machine. */
  subject->child.most_output = GIB + 4 * subject->input_size;
  subject->child.most_memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / 2;
  return ((subject->counts = nameless_file()) != NULL &&
          (subject->output = nameless_file()) != NULL &&
          (subject->baseline = nameless_file()) != NULL) ||
         complain_of_disk(subject);
}

void subject_close(struct subject *subject) {
  FILE *files[] = {subject->copied_input, subject->counts, subject->output, subject->baseline};
  for (int i = 0; i < 4; i++)
    if (files[i] != NULL)
      fclose(files[i]);
  if (subject->child.input > 0)
    close(subject->child.input);
}

/* ---- Running ---- */

static void keep_head(void *context, const char *bytes, size_t length) {
  struct head *head = context;
  size_t room = sizeof head->bytes - head->length;
  length = length < room ? length : room;
  memcpy(head->bytes + head->length, bytes, length);
  head->length += length;
}

bool head_equals(const struct head *a, const struct head *b) {
  return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

/* The variables of one run, each as "NAME=value", or as "NAME" to unset it. */
struct settings {
  char engine[64], seed[40], counts[64];
};

static struct settings plain_settings(const char *engine) {
  struct settings settings = {.seed = "STRM_SEED", .counts = "STRM_COUNTS"};
  snprintf(settings.engine, sizeof settings.engine, "STRM_ENGINE=%s", engine);
  return settings;
}

static struct child_result run(const struct subject *subject, const struct settings *settings,
                               struct child_sink output, struct head *errors) {
  struct child child = subject->child;
  child.environment =
      (const char *[]){settings->engine, settings->seed, settings->counts, "STRM_TRACE", NULL};
  child.output = output;
  child.errors = (struct child_sink){keep_head, errors};
  errors->length = 0;
  if (child.input > 0)
    lseek(child.input, subject->input_start, SEEK_SET);
  return child_run(&child);
}

struct child_result subject_time(struct subject *subject, const char *engine, struct head *errors) {
  struct settings settings = plain_settings(engine);
  return run(subject, &settings, (struct child_sink){0}, errors);
}

static bool is_of_use(const struct subject *subject, const struct observation *seen) {
  const char *name = subject->child.argv[0];
  const struct child_result *result = &seen->result;
  if (result->ending == CHILD_NOT_STARTED)
    subject->complain("cannot run %s: %s", name, strerror(result->code));
  else if (seen->counts.processes == 0 && child_succeeded(result))
    subject->complain("%s does not link libstrm, so no engine or seed would change it", name);
  else if (seen->counts.processes == 0 && !subject->is_known_to_link)
    subject->complain("%s does not link libstrm, or did not get that far: it %s%s%.*s", name,
                      child_describe(&subject->child, result).text,
                      seen->errors.length > 0 ? ": " : "", (int)seen->errors.length,
                      seen->errors.bytes);
  else
    return true;
  return false;
}

bool subject_observe(struct subject *subject, const char *engine, const uint64_t *seed,
                     struct observation *seen) {
  int counts_fd = fileno(subject->counts);
  struct settings settings = plain_settings(engine);
  /* A path, since a script on the way to the program might close a descriptor. */
  snprintf(settings.counts, sizeof settings.counts, "STRM_COUNTS=/proc/%d/fd/%d", getpid(),
           counts_fd);
  if (seed != NULL)
    snprintf(settings.seed, sizeof settings.seed, "STRM_SEED=%" PRIu64, *seed);

  struct strm_counts counts = {.magic = STRM_COUNTS_MAGIC};
  if (pwrite(counts_fd, &counts, sizeof counts, 0) < 0 || !transcript_clear(subject->output))
    return complain_of_disk(subject);
  seen->result =
      run(subject, &settings, (struct child_sink){transcript_take, subject->output}, &seen->errors);
  if (!transcript_finish(subject->output) || pread(counts_fd, &counts, sizeof counts, 0) < 0)
    return complain_of_disk(subject);

  seen->counts = counts;
  seen->digest = transcript_digest(subject->output);
  fseeko(subject->output, 0, SEEK_SET); /* rewind() would forget a read that has failed */
  seen->output.length = fread(seen->output.bytes, 1, sizeof seen->output.bytes, subject->output);
  if (ferror(subject->output))
    return complain_of_disk(subject);
  subject->is_known_to_link |= seen->counts.processes > 0;
  return is_of_use(subject, seen);
}

void subject_keep_baseline(struct subject *subject) {
  FILE *spare = subject->baseline;
  subject->baseline = subject->output;
  subject->output = spare;
}

struct difference subject_difference(struct subject *subject) {
  return transcript_difference(subject->baseline, subject->output);
}

/* The cursor goes back to the start, so that any message takes the line's place. */
void show_progress(const char *what, uint64_t done, uint64_t total) {
  if (!isatty(STDERR_FILENO))
    return;
  if (total == 0)
    fputs("\033[K", stderr);
  else
    fprintf(stderr, "\033[K%s: run %" PRIu64 " of %" PRIu64 "\r", what, done + 1, total);
}
