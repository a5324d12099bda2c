/* A table of measurements, one row for each engine or style: as text, as JSON, or as a chart. */
#ifndef STRM_SCORES_H
#define STRM_SCORES_H

#include <stdbool.h>

#include "viz/output.h"
#include "viz/text.h"

#define MAX_SCORE_ROWS 8
#define MAX_SCORE_COLUMNS 8

struct score_column {
  const char *key;   /* in JSON; NULL ends a list of columns */
  const char *title; /* for people */
  enum {
    SCORE_NS,
    SCORE_BYTES,
    SCORE_COUNT,
    SCORE_RATIO,
  } unit;
  bool has_spread; /* its cells come from score_of_samples() */
};

/* All zero is a cell that was not measured. */
struct score {
  bool is_known;
  double value, least, most;
};

struct score score_of(double value);

/* The median and the range of one or more samples, which it sorts. */
struct score score_of_samples(double *samples, int count);

struct score_row {
  const char *name;
  const char *note;   /* what sets it apart, in a few words */
  const char *status; /* "ok", or one word that is shown beside the figures */
  char failure[96];   /* unless empty, it is shown in place of the figures */
  struct score cells[MAX_SCORE_COLUMNS];
};

static inline bool score_row_has_failed(const struct score_row *row) {
  return row->failure[0] != '\0';
}

/* Its texts must all be safe ones, as from text_safe(). */
struct scores {
  char title[160];
  const char *kind; /* what a row is, as "engine" */
  const struct score_column *columns;
  int runs; /* behind each median */
  struct score_row rows[MAX_SCORE_ROWS];
  int row_count;
  bool is_sound;      /* every row succeeded, and they agree */
  char remarks[8192]; /* lines to go under the table; the last is the verdict, with no newline */
};

/* Appends a row with the status "ok" and no figures. The two texts must outlive it. */
struct score_row *scores_add_row(struct scores *scores, const char *name, const char *note);

/* As "12.3 ms", "1.9 MiB", "1,024" or "31.0x"; "-" if it is not known. */
struct label score_label(const struct score_column *column, const struct score *score);

void scores_write_text(const struct scores *scores, FILE *file, bool has_colour);
void scores_write_json(const struct scores *scores, FILE *file);

/* A panel of bars for each column, in out->format: svg, png, pdf or gp. Returns 0, or -1 after a
 * message. */
int scores_draw(const struct scores *scores, struct output *out);

#endif
