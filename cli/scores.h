/* Where a table of measurements goes, as -o and --format say. */
#ifndef STRM_CLI_SCORES_H
#define STRM_CLI_SCORES_H

#include "cli/view.h"
#include "viz/scores.h"

#define SCORES_FORMATS "text|json|svg|png|pdf|gp"

/* As open_output(); call it before the measuring, so that a bad name costs no time. It also
 * refuses the file on standard input, and any that "-- COMMAND..." names. */
int open_scores_output(const struct arguments *args, struct output *out);

/* Writes the table and closes `out`. When a chart goes to a file, standard output still gets the
 * table, as text or JSON. With NULL for `scores` it leaves an existing file as it was.
 * Returns the exit status. */
int show_scores(const struct arguments *args, struct output *out, const struct scores *scores);

#endif
