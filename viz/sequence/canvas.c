/* Each box and text is a node with a fixed position, and each arrow an edge with its own spline. */
#include "viz/sequence/canvas.h"

#include <string.h>

#include "viz/text.h"
#include "viz/tool.h"

#define POINTS_PER_INCH 72.0
#define COLUMN_WIDTH 0.61 /* of DejaVu Sans Mono, as a share of its size */
#define HEAD_LENGTH 8

int canvas_begin(struct canvas *canvas) {
  *canvas = (struct canvas){.script = tool_script()};
  if (canvas->script == NULL)
    return -1;
  fputs("digraph sequence {\n"
        "  graph [outputorder=nodesfirst, pad=0.2, bgcolor=white, size=\"60,120\"]\n"
        "  node [shape=box, fixedsize=shape, margin=0, label=\"\", tooltip=\" \",\n"
        "        fontname=\"DejaVu Sans Mono,monospace\"]\n"
        "  edge [arrowsize=0.8, penwidth=1.2]\n"
        "  pen [pos=\"0,0\", width=0.01, height=0.01, style=invis]\n",
        canvas->script);
  return 0;
}

int canvas_finish(struct canvas *canvas, struct output *out) {
  const char *dpi = output_is(out, "png") ? "-Gdpi=120" : "-Gdpi=72";
  const char *const argv[] = {"dot", "-Kneato", "-n2", dpi, "-T", out->format, NULL};
  fputs("}\n", canvas->script);
  return tool_run(argv, "graphviz", canvas->script, out->file);
}

static void begin_node(struct canvas *canvas, struct box box) {
  fprintf(canvas->script, "  n%u [pos=\"%.1f,%.1f\", width=%.3f, height=%.3f", canvas->nodes++,
          (box.left + box.right) / 2, -(box.top + box.bottom) / 2,
          (box.right - box.left) / POINTS_PER_INCH, (box.bottom - box.top) / POINTS_PER_INCH);
}

void canvas_box(struct canvas *canvas, struct box box, const char *fill, const char *outline) {
  begin_node(canvas, box);
  fprintf(canvas->script, ", style=filled, fillcolor=\"%s\", color=\"%s\"]\n", fill,
          outline != NULL ? outline : "transparent");
}

double canvas_text_width(double size, const char *text) {
  return size * COLUMN_WIDTH * text_width(text);
}

void canvas_text(struct canvas *canvas, struct point start, double size, const char *colour,
                 const char *text) {
  double right = start.x + canvas_text_width(size, text);
  begin_node(canvas, (struct box){start.x, start.y - size / 2, right, start.y + size / 2});
  fprintf(canvas->script, ", shape=plaintext, fontsize=%g, fontcolor=\"%s\", label=\"", size,
          colour);
  for (; *text != '\0'; text++) {
    if (*text == '&')
      fputs("&amp;", canvas->script);
    else
      fprintf(canvas->script, "%s%c", strchr("\"\\", *text) != NULL ? "\\" : "", *text);
  }
  fputs("\\l\"]\n", canvas->script);
}

void canvas_arrow(struct canvas *canvas, const struct point *points, int count,
                  struct arrow_style style) {
  struct point tip = points[count - 1];
  fprintf(canvas->script,
          "  pen -> pen [color=\"%s\", style=%s, arrowhead=%s, pos=\"e,%.1f,%.1f %.1f,%.1f",
          style.colour, style.is_dashed ? "dashed" : "solid",
          style.has_solid_head ? "normal" : "vee", tip.x, -tip.y, points[0].x, -points[0].y);
  for (int i = 1; i < count; i++) {
    struct point from = points[i - 1], to = points[i];
    if (i == count - 1)
      to.x += to.x > from.x ? -HEAD_LENGTH : HEAD_LENGTH;
    /* A Bézier curve whose control points are its ends is straight. */
    fprintf(canvas->script, " %.1f,%.1f %.1f,%.1f %.1f,%.1f", from.x, -from.y, to.x, -to.y, to.x,
            -to.y);
  }
  fputs("\"]\n", canvas->script);
}
