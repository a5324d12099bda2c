/* STRM_TRACE=-: prints each event to standard error as it happens, with the names of
 * `strm log --format json`. */
#include "trace/kinds.h"
#include "trace/record/funcs.h"
#include "trace/record/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the callbacks' table */
static int has_items;
static _Thread_local int is_io_thread;

/* Only ASCII goes out as it is, so no byte can command the terminal. */
static void print_escaped(FILE *line, const char *text, size_t length) {
  for (const char *c = text; c < text + length; c++) {
    if (*c == '\n')
      fputs("\\n", line);
    else if (*c >= ' ' && *c <= '~')
      fputc(*c, line);
    else
      fprintf(line, "\\x%02x", (unsigned char)*c);
  }
}

static void print_func(FILE *line, uintptr_t address) {
  pthread_mutex_lock(&mutex);
  const struct known_func *func = func_find(address);
  if (func != NULL || (func = func_add(address)) != NULL) {
    fputs(" func=", line);
    print_escaped(line, func->name, strlen(func->name));
  }
  pthread_mutex_unlock(&mutex);
}

static void print_field(FILE *line, const char *name, const struct event_field *field,
                        int64_t value) {
  if (value >= 0 && value < field->word_count)
    fprintf(line, " %s=%s", name, field->words[value]);
  else if (name != NULL)
    fprintf(line, " %s=%" PRId64, name, value);
}

static void print_line(FILE *line, const struct strm_event *event) {
  const struct event_kind *kind = &strm_event_kinds[event->kind];
  long allowance = text_allowance(event->kind, has_items);
  fprintf(line, "%s %s", is_io_thread ? "[io]  " : "[strm]", kind->name);
  if (kind->needs & NAMES_TASK)
    fprintf(line, " task=%" PRIu64, event->task);
  if (kind->needs != 0 && event->kind != STRM_EV_END && event->stream != STRM_NO_STREAM)
    fprintf(line, " stream=%" PRIu32, event->stream);
  if (event->func != NULL)
    print_func(line, (uintptr_t)event->func);
  print_field(line, event_first_name(event->kind, event->second), &kind->first, event->first);
  print_field(line, kind->second.name, &kind->second, event->second);
  if (kind->text != NULL && event->text != NULL && allowance >= 0) {
    int is_cut = event->length > (size_t)allowance;
    fprintf(line, " %s=\"", kind->text);
    print_escaped(line, event->text, is_cut ? (size_t)allowance : event->length);
    fputs(is_cut ? "...\"" : "\"", line);
  }
  fputc('\n', line);
}

/* The line is built first and written at once, so lines of two threads never mix. */
static void print_event(const struct strm_event *event) {
  int saved_errno = errno;
  char *text;
  size_t length;
  is_io_thread |= event->kind == STRM_EV_IO_THREAD;
  FILE *line = event->kind < EVENT_KINDS ? open_memstream(&text, &length) : NULL;
  if (line != NULL) {
    print_line(line, event);
    if (fflush(line) == 0) /* after fclose(), `text` may be NULL */
      fwrite(text, 1, length, stderr);
    fclose(line);
    free(text);
  } else if (event->kind < EVENT_KINDS) {
    fputs("strm: out of memory, so an event is missing here\n", stderr);
  }
  errno = saved_errno;
}

void printer_start(struct record_settings settings) {
  has_items = settings.has_items;
  strm_trace_hook = print_event;
}
