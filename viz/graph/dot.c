/* The frame of a graph. Graphviz gives a graph one label, so the heading is that of a cluster
 * around everything, and the legend that of the graph. */
#include "viz/graph/dot.h"

#define MOST_LINES 4
#define HEADING_COLUMNS 84

/* An SVG file may be opened where DejaVu is not installed. */
#define SANS "\"DejaVu Sans,Verdana,sans-serif\""
#define MONO "\"DejaVu Sans Mono,Menlo,monospace\""

static const struct {
  const char *attributes;
  int is_bold;
} fonts[] = {
    [DOT_PLAIN] = {"point-size=\"11\"", 0},
    [DOT_FAINT] = {"point-size=\"10\" color=\"" INK_FAINT "\"", 0},
    [DOT_CODE] = {"point-size=\"11\" face=" MONO, 0},
    [DOT_NAME] = {"point-size=\"12\" face=" MONO, 1},
    [DOT_TITLE] = {"point-size=\"13\"", 1},
    [DOT_ALARM] = {"point-size=\"10\" color=\"" INK_ALARM "\"", 1},
};

void dot_words(FILE *dot, enum dot_font font, const char *text) {
  fprintf(dot, "<font %s>%s", fonts[font].attributes, fonts[font].is_bold ? "<b>" : "");
  for (const char *c = text; *c != '\0'; c++)
    if (*c == '\\') /* Graphviz would replace \N by the node's name */
      fputs("\\\\", dot);
    else if (*c == '&' || *c == '<' || *c == '>' || *c == '"')
      fprintf(dot, "&#%d;", *c);
    else
      fputc(*c, dot);
  fputs(fonts[font].is_bold ? "</b></font>" : "</font>", dot);
}

void dot_line(FILE *dot, enum dot_font font, int columns, const char *text) {
  for (int line = 1; *text != '\0'; line++) {
    fputs("\n    <tr><td>", dot);
    dot_words(dot, font, take_line(&text, columns, line == MOST_LINES).text);
    fputs("</td></tr>", dot);
  }
}

void dot_begin(FILE *dot, const struct replay *r, const char *direction, const char *subject,
               const char *notice) {
  fprintf(dot,
          "digraph strm {\n"
          "  graph [rankdir=%s, fontname=" SANS ", fontsize=10, pad=0.1, nodesep=0.3, "
          "ranksep=0.4];\n"
          "  node [fontname=" SANS ", fontsize=11, shape=box, margin=\"0.12,0.05\"];\n"
          "  edge [fontname=" SANS ", fontsize=10, color=\"#555555\", arrowsize=0.8];\n"
          "  subgraph cluster_all {\n"
          "  peripheries=0; labelloc=t; label=<" DOT_LINES,
          direction);
  dot_line(dot, DOT_TITLE, HEADING_COLUMNS, run_title(r).text);
  dot_line(dot, DOT_PLAIN, HEADING_COLUMNS, subject);
  dot_line(dot, DOT_PLAIN, HEADING_COLUMNS, notice);
  dot_line(dot, DOT_ALARM, HEADING_COLUMNS, partial_notice(r).text);
  fputs("\n    <tr><td height=\"8\"></td></tr></table>>;\n", dot);
}

void dot_end(FILE *dot, const struct legend_entry *legend) {
  fputs("  }\n  labelloc=b; label=<<table color=\"#d0d0d0\" cellborder=\"0\" cellspacing=\"0\" "
        "cellpadding=\"3\">",
        dot);
  for (; legend->sign != NULL; legend++)
    if (legend->is_needed)
      fprintf(
          dot,
          "\n    <tr><td align=\"right\"><b>%s</b></td><td align=\"left\">%s</td><td> </td></tr>",
          legend->sign, legend->meaning);
  fputs("</table>>;\n}\n", dot);
}
