/* What the views share in writing DOT. Text from a trace only ever stands in HTML-like labels. */
#ifndef STRM_GRAPH_DOT_H
#define STRM_GRAPH_DOT_H

#include "viz/caption.h"
#include "viz/palette.h"

/* Attributes for dot_line(). */
#define DOT_PLAIN "point-size=\"11\""
#define DOT_CODE "face=\"DejaVu Sans Mono\" point-size=\"11\""
#define DOT_NAME "face=\"DejaVu Sans Mono Bold\" point-size=\"12\""
#define DOT_FAINT "point-size=\"10\" color=\"" INK_FAINT "\""
#define DOT_ALARM "face=\"DejaVu Sans Bold\" point-size=\"10\" color=\"" INK_ALARM "\""

/* A label is a table with a row for each line, since <br/> sets lines too close. */
#define DOT_LINES "<table border=\"0\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
#define DOT_LINES_END "</table>"

/* Writes safe text (see viz/text.h), which is not empty, so that a label shows it as it is. */
void dot_words(FILE *dot, const char *font, const char *text);

/* Writes it as rows of at most `columns` columns each. Empty text gives none. */
void dot_line(FILE *dot, const char *font, int columns, const char *text);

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
