/* The files, pipes and small streams that checks run students' code on. */
#include <sys/mman.h>

#include "core/walk.h"
#include "labs/harness/lab.h"

static strm_buffer journal;

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_printf(&journal, "%s", journal.length > 0 ? " " : "");
  strm_buffer_vprintf(&journal, format, arguments);
  va_end(arguments);
}

const char *notes(void) {
  return journal.length > 0 ? journal.bytes : "";
}

/* ---- Files ---- */

int file_with(const char *text) {
  int fd = memfd_create("lab", 0);
  expect(fd >= 0 && pwrite(fd, text, strlen(text), 0) >= 0, "room for a small file", "none");
  return fd;
}

static int the_output_file(void) {
  static int fd = -1;
  return fd >= 0 ? fd : (fd = file_with(""));
}

int output_file(void) {
  return dup(the_output_file());
}

const char *output(void) {
  static char text[1 << 20];
  ssize_t length = pread(the_output_file(), text, sizeof text - 1, 0);
  text[length > 0 ? length : 0] = '\0';
  return text;
}

static const char *const *next_piece;
static int feeding_end = -1;

static void feed(const struct strm_event *event) {
  if (event->kind != STRM_EV_SLEEP || feeding_end < 0)
    return;
  if (*next_piece == NULL || write(feeding_end, *next_piece, strlen(*next_piece)) < 0) {
    close(feeding_end);
    feeding_end = -1;
  }
  next_piece++;
}

int pipe_fed_while_asleep(const char *const *pieces) {
  int ends[2];
  expect(pipe(ends) == 0, "room for a pipe", "none");
  next_piece = pieces;
  feeding_end = ends[1];
  on_event = feed;
  return ends[0];
}

/* ---- Streams ---- */

strm_stream *named(const char *name, strm_stream *strm) {
  strm_set_name(strm, name);
  return strm;
}

static strm_stack held_sources;

void hold_source(strm_stream *src) {
  strm_stack_push(&held_sources, src);
}

strm_stream *connect_held(strm_stream *dst) {
  strm_connect(strm_stack_pop(&held_sources), dst);
  return dst;
}

static void next_word(strm_stream *strm, void *unused) {
  (void)unused;
  char **word = strm->data;
  if (*word == NULL) {
    strm_close(strm);
    return;
  }
  strm->data = word + 1;
  strm_emit(strm, *word, next_word);
}

strm_stream *word_source(const char *const *words) {
  return named("words", strm_alloc_stream(strm_task_prod, next_word, NULL, (void *)words));
}

static void note_item(strm_stream *strm, void *item) {
  note("%s:%s", strm->name, item != NULL ? (char *)item : "NULL");
}

static void note_close(strm_stream *strm, void *unused) {
  (void)unused;
  note("%s:closed", strm->name);
}

strm_stream *noting_sink(const char *name) {
  return named(name, strm_alloc_stream(strm_task_cons, note_item, note_close, NULL));
}
