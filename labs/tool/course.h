/* The installed course: its labs, each described by a lab.json. See docs/course.md. */
#ifndef STRM_LAB_COURSE_H
#define STRM_LAB_COURSE_H

#include <jansson.h>

#include "labs/tool/files.h"

enum {
  MOST_LABS = 64,
  LARGEST_SOURCE = 1024 * 1024,
};

struct lab {
  char name[64]; /* as "01-queue" */
  const char *title;
  json_t *files; /* [{source, and one of: starter, empty, plant}] */
  json_t *steps; /* [{check, title, hints}] */
  json_t *watch; /* functions that the student's file calls through the check; may be NULL */
  bool is_sanitized;
  json_t *manifest; /* owns the others */
};

extern struct course {
  struct path folder;
  struct lab labs[MOST_LABS];
  size_t count;
} course;

/* Finds and reads the course. Returns 0, or -1 after a message. */
int course_load(void);

/* The lab that `word` means: "01-queue", "01", "1" or "queue". NULL if there is none. */
const struct lab *lab_named(const char *word);

/* A file of the course's source tree, and one in a lab's own folder there. */
struct path course_source(const char *relative);
struct path lab_source(const struct lab *lab, const char *name);

/* The string at `key`, or "" if there is none. */
const char *text_at(const json_t *object, const char *key);

/* What the student's copy of one of lab->files is called. */
const char *lab_file_name(const json_t *file);

#endif
