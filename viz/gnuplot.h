/* What every picture that gnuplot draws needs: a terminal, safe strings, and gnuplot itself. */
#ifndef STRM_GNUPLOT_H
#define STRM_GNUPLOT_H

#include <stdio.h>

/* Begins a script for `format`: "svg", "png", "pdf", "gp" (which draws SVG when it is run) or
 * "text". The size is in pixels, or for text in characters. A font of size N is N pixels high in
 * every format, and enhanced text is off. */
void gnuplot_begin(FILE *script, const char *format, int width, int height);

/* Writes safe text (see viz/text.h) as a quoted string that gnuplot shows and never runs. The
 * label of a tic is a format, where "%" is not safe: put a user's text in `set label`. */
void gnuplot_string(FILE *script, const char *text);

/* Returns the file to write a script to, or NULL after a message. For "gp" that is `result`. */
FILE *gnuplot_open(const char *format, FILE *result);

/* Closes that file, and has gnuplot draw it into `result`. Returns 0, or -1 after a message. */
int gnuplot_finish(FILE *script, FILE *result);

#endif
