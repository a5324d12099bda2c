/* What a lab's check.c is written with. Each STEP runs alone, in a process of its own, and passes
 * if it returns. A hang, an endless loop or a fork ends it at once, as a failure. */
#ifndef STRM_LAB_H
#define STRM_LAB_H

#include <stdbool.h>

#include "strm_stage.h"
#include "strm_trace.h"

void lab_add_step(const char *name, void (*step)(void));

/* Defines the step that lab.json calls `name`. */
#define STEP(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    lab_add_step(#name, name);                                                                     \
  }                                                                                                \
  static void name(void)

/* ---- Verdicts. Any thread may give one, and the first counts. ---- */

_Noreturn void fail(const char *expected, const char *happened, ...)
    __attribute__((format(printf, 2, 3)));

#define expect(condition, ...)                                                                     \
  do {                                                                                             \
    if (!(condition))                                                                              \
      fail(__VA_ARGS__);                                                                           \
  } while (0)

/* Fails unless `got` is `wanted`. `what` names the text, and `advice` follows the difference. */
void expect_text(const char *what, const char *got, const char *wanted, const char *advice);

/* What to say if, from now on, every thread falls asleep for good; or the program never ends. */
void if_stuck(const char *advice);
void if_endless(const char *advice);

/* A line for the end of any verdict, such as the seed. */
void add_to_verdict(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- Watching a run ---- */

/* Called for each event, if it is set: a step can look at the run, or feed it at a set moment. */
extern void (*on_event)(const struct strm_event *event);

/* How many events of a kind there have been. */
unsigned count_of(enum strm_event_kind kind);

/* The streams of the first execs, as "0 0 1 0 2". */
const char *exec_order(void);

/* A journal of what the check's own callbacks saw: the notes, with a space between each two. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *notes(void);

/* ---- Things to run on ---- */

/* A regular file that holds `text`, open at its start. */
int file_with(const char *text);

/* A descriptor of the one output file, and what has been written to that. */
int output_file(void);
const char *output(void);

strm_stream *named(const char *name, strm_stream *strm);

/* Connects the two, and gives `dst`. As a macro it makes `src` first, whatever the compiler, so
 * the streams are numbered as they are read. */
#define then(src, dst) (hold_source(src), connect_held(dst))
void hold_source(strm_stream *src);
strm_stream *connect_held(strm_stream *dst);

/* A plain producer of the words of `words`, a list that ends with NULL, by a callback loop. */
strm_stream *word_source(const char *const *words);

/* A plain consumer that notes "NAME:item" for each item, and "NAME:closed". */
strm_stream *noting_sink(const char *name);

/* Returns the reading end of a pipe. Each time the loop goes to sleep, the next of `pieces` is
 * written to it; after the last, which is NULL, it is closed. This sets on_event. */
int pipe_fed_while_asleep(const char *const *pieces);

#endif
