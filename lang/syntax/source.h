/* A program's text, the memory of all that is made from it, and messages that point into it. */
#ifndef STRM_LANG_SOURCE_H
#define STRM_LANG_SOURCE_H

#include <setjmp.h>

#include "lang/values/table.h"

struct source {
  const char *name;
  char *text; /* with no byte-order mark, no "\r" before "\n", and a NUL after the end */
  uint32_t length;
  struct position *milestones; /* the line and column of every so many bytes */
  struct table symbols;        /* from each name to its struct symbol */
  struct table quotes;         /* from the address of a place to its place_name() */
  struct chunk *memory;
  jmp_buf on_mistake;
};

/* A stretch of the text, and the byte in it that a caret points at. */
struct place {
  struct source *source;
  uint32_t start, end, caret;
};

void source_init(struct source *source, const char *name, const char *text, size_t length);
void source_free(struct source *source);

/* Returns zeroed memory that lasts until source_free(). */
void *source_allocate(struct source *source, size_t size);

/* A growing list of pointers in such memory. All zero bytes is an empty one. */
struct list {
  void **items;
  uint32_t count;
};

void list_append(struct source *source, struct list *list, void *item);

/* Appends "NAME:LINE:COLUMN". */
void place_locate(const struct place *place, strm_buffer *out);

/* The place's text on one line, cut short if it is long. It lasts until source_free(). */
const char *place_name(const struct place *place);

/* Appends three lines: the position and the message, the source line, and a caret with no newline
 * after it. */
void place_report(const struct place *place, const char *message, size_t length, strm_buffer *out);

/* Reports a mistake on standard error, and jumps to source->on_mistake. */
void mistake(struct source *source, uint32_t at, const char *format, ...)
    __attribute__((format(printf, 3, 4), noreturn));

#endif
