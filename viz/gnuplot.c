/* Scripts for gnuplot. */
#include "viz/gnuplot.h"

#include "viz/tool.h"

#include <string.h>

#define ZERO_WIDTH_NON_JOINER "\u200c"

void gnuplot_begin(FILE *script, const char *format, int width, int height) {
  const char *style = "noenhanced font 'DejaVu Sans,12' background 'white'";
  if (strcmp(format, "gp") == 0)
    fputs("# To draw this: gnuplot FILE.gp > FILE.svg\n", script);
  fputs("set encoding utf8\n", script);
  if (strcmp(format, "text") == 0)
    fprintf(script, "set terminal dumb size %d,%d noenhanced nofeed mono\n", width, height);
  else if (strcmp(format, "png") == 0)
    fprintf(script, "set terminal pngcairo size %d,%d %s fontscale 0.75\n", width, height, style);
  else if (strcmp(format, "pdf") == 0)
    fprintf(script, "set terminal pdfcairo size %.3fin,%.3fin %s fontscale 0.5625 linewidth 0.75\n",
            width / 96.0, height / 96.0, style);
  else
    fprintf(script, "set terminal svg size %d,%d %s\n", width, height, style);
}

void gnuplot_string(FILE *script, const char *text) {
  fputc('"', script);
  for (const char *c = text; *c != '\0'; c++) {
    /* A backtick would run a command, and @ a macro. After a zero, gnuplot reads three more octal
     * digits, and otherwise two. */
    if (strchr("\"'#`@\\", *c) != NULL)
      fprintf(script, *c < 0100 ? "\\%04o" : "\\%03o", *c);
    else
      fputc(*c, script);
    /* Its SVG terminal leaves "&#x" and "]]>" as they are, which XML would take for markup, and
     * its other terminals read \U+ as a code point. */
    if (strncmp(c, "&#x", 3) == 0 || strncmp(c, "]>", 2) == 0 || strncmp(c, "\\U+", 3) == 0)
      fputs(ZERO_WIDTH_NON_JOINER, script);
  }
  fputc('"', script);
}

FILE *gnuplot_open(const char *format, FILE *result) {
  return strcmp(format, "gp") == 0 ? result : tool_script();
}

int gnuplot_finish(FILE *script, FILE *result) {
  /* The user's ~/.gnuplot is not read, so that it cannot change the picture or where it goes. */
  static const char *const argv[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
  return script == result ? 0 : tool_run(argv, "gnuplot-nox", script, result);
}
