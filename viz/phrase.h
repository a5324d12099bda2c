/* Small pieces of English, for the tools that answer in sentences. All of it is safe text. */
#ifndef STRM_PHRASE_H
#define STRM_PHRASE_H

#include "viz/output.h"
#include "viz/text.h"

/* A few labels and the words between them, returned by value as a label is. */
struct phrase {
  char text[8 * sizeof(struct label)];
};

/* As printf() would print it. The arguments must be safe text, and a few labels at most. */
struct phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As text_label(), for a string that may be as long as a sentence. */
struct phrase safe_phrase(const char *string);

/* As "1 item" or "2,000 items". */
struct phrase counted(uint64_t count, const char *noun);

/* As "once", "twice" or "3 times". */
struct phrase times_phrase(uint64_t count);

/* "producer", "filter" or "consumer". */
const char *role_word(const struct replay_stream *stream);

/* As "write_cb of stdout", or just "map_recv" for a stream that goes by that name. */
struct phrase callback_phrase(const struct replay_func *func, const struct replay_stream *stream);

/* As `task 7 (write_cb of stdout, with "A\n")`. */
struct phrase task_phrase(const struct replay_task *task);

/* As " at upper.c:7", or "" if the trace does not say where the callback is. */
struct phrase place_phrase(const struct replay_func *func);

/* Writes a line that begins a section, and an indented line of it. */
void say_heading(struct output *out, const char *text);
void say(struct output *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
