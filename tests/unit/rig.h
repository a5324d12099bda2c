/* Small plain streams for the suites of the core, and a diary in which they note what they do. */
#ifndef RIG_H
#define RIG_H

#include <stdbool.h>
#include <sys/mman.h>

#include "strm_stage.h"
#include "tests/unit/suite.h"

/* ---- The diary: words, each followed by a space ---- */

static strm_buffer diary;

#define NOTE(format, ...) strm_buffer_printf(&diary, format " ", ##__VA_ARGS__)

static inline bool is_same_text(const char *actual, const char *expected) {
  if (strcmp(actual, expected) != 0)
    printf("\n    expected: %s\n    actual:   %s\n", expected, actual);
  return strcmp(actual, expected) == 0;
}

/* Checks what has been noted since the last check. */
#define CHECK_DIARY(expected)                                                                      \
  do {                                                                                             \
    CU_ASSERT(is_same_text(diary.bytes != NULL ? diary.bytes : "", expected));                     \
    strm_buffer_free(&diary);                                                                      \
  } while (0)

/* ---- Streams whose items are numbers, from 1 ---- */

enum {
  ENDLESS = -1
};

/* Their `data`. A stream stays reachable until exit, and so does this. */
struct tally {
  long count; /* items emitted by a producer, or received by the others */
  long limit;
  int closes;
  bool is_quiet; /* it notes nothing */
};

static inline struct tally *tally_of(const strm_stream *strm) {
  return strm->data;
}

static inline void *item_of(long number) {
  return (void *)number; /* NOLINT(performance-no-int-to-ptr): never followed */
}

/* Notes "NAME." for a close, and "NAME!" for one with STRM_FAILED. */
static inline void note_close(strm_stream *strm, void *unused) {
  (void)unused;
  tally_of(strm)->closes++;
  if (!tally_of(strm)->is_quiet)
    NOTE("%s%c", strm->name, strm->flags & STRM_FAILED ? '!' : '.');
}

/* Notes "NAME3" for the item 3. */
static inline void note_item(strm_stream *strm, void *item) {
  tally_of(strm)->count++;
  if (!tally_of(strm)->is_quiet)
    NOTE("%s%ld", strm->name, (long)item);
}

static inline strm_stream *named(const char *name, strm_task_mode mode, strm_func start,
                                 long limit) {
  struct tally *tally = strm_allocate(sizeof *tally);
  tally->limit = limit;
  strm_stream *strm = strm_alloc_stream(mode, start, note_close, tally);
  strm_set_name(strm, name);
  return strm;
}

static inline strm_stream *quiet(strm_stream *strm) {
  tally_of(strm)->is_quiet = true;
  return strm;
}

static inline void count_up(strm_stream *strm, void *unused) {
  (void)unused;
  struct tally *tally = strm->data;
  if (tally->count == tally->limit)
    strm_close(strm);
  else
    strm_emit(strm, item_of(++tally->count), count_up);
}

static inline void pass_on(strm_stream *strm, void *item) {
  tally_of(strm)->count++;
  strm_emit(strm, item, NULL);
}

static inline void pass_some(strm_stream *strm, void *item) {
  pass_on(strm, item);
  if (tally_of(strm)->count == tally_of(strm)->limit)
    strm_close(strm);
}

static inline strm_stream *counter(const char *name, long limit) {
  return named(name, strm_task_prod, count_up, limit);
}

static inline strm_stream *passer(const char *name) {
  return named(name, strm_task_filt, pass_on, 0);
}

/* Closes itself after `limit` items. */
static inline strm_stream *taker(const char *name, long limit) {
  strm_stream *strm = named(name, strm_task_filt, pass_some, limit);
  strm->traits |= STRM_STOPS_EARLY;
  return strm;
}

static inline strm_stream *sink(const char *name) {
  return named(name, strm_task_cons, note_item, 0);
}

/* Connects the two, and returns `dst`. */
static inline strm_stream *then(strm_stream *src, strm_stream *dst) {
  CU_ASSERT_EQUAL(strm_connect(src, dst), 1);
  return dst;
}

/* ---- The loop ---- */

/* Runs the loop, and checks what it returns and what it prints to standard error. */
#define CHECK_LOOP(result, messages) CU_ASSERT(does_loop_give(result, messages))

static inline bool does_loop_give(int result, const char *messages) {
  char printed[1024] = "";
  int saved = dup(STDERR_FILENO), file = memfd_create("stderr", 0);
  dup2(file, STDERR_FILENO);
  int returned = strm_loop();
  dup2(saved, STDERR_FILENO);
  bool was_read = pread(file, printed, sizeof printed - 1, 0) >= 0;
  close(saved);
  close(file);
  return was_read && is_same_text(printed, messages) && returned == result;
}

#endif
