/* What the views share in writing DOT. Text from a trace only ever stands in HTML-like labels. */
#ifndef STRM_GRAPH_DOT_H
#define STRM_GRAPH_DOT_H

#include "viz/caption.h"
#include "viz/palette.h"

enum dot_font {
  DOT_PLAIN,
  DOT_FAINT,
  DOT_CODE,
  DOT_NAME,
  DOT_TITLE,
  DOT_ALARM,
};

/* A label is a table with a row for each line, since <br/> sets lines too close. */
#define DOT_LINES "<table border=\"0\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
#define DOT_LINES_END "</table>"

/* Writes safe text (see viz/text.h), which is not empty, so that a label shows it as it is. */
void dot_words(FILE *dot, enum dot_font font, const char *text);

/* Writes it as rows of at most `columns` columns each. Empty text gives none. */
void dot_line(FILE *dot, enum dot_font font, int columns, const char *text);

/* Begins a graph that runs in `direction`, "LR" or "TB", under a heading. `notice` may be empty. */
void dot_begin(FILE *dot, const struct replay *r, const char *direction, const char *subject,
               const char *notice);

struct legend_entry {
  int is_needed;
  const char *sign, *meaning; /* both are markup; NULL ends a table */
};

/* Ends the graph with a legend. */
void dot_end(FILE *dot, const struct legend_entry *legend);

#endif
