/* Each layer becomes one block of data and one clause of gnuplot's `plot`. */
#include "viz/canvas.h"

#include "viz/gnuplot.h"
#include "viz/text.h"
#include "viz/tool.h"

#include <math.h>

#define VECTORS "using 1:2:($3-$1):($4-$2):5 with vectors "

static const struct {
  const char *name, *columns, *style;
} layers[LAYER_WORDS] = {
    {"boxes", "left top right bottom", "using 1:2:1:3:2:4:5 with boxxyerror"},
    {"lines", "x0 y0 x1 y1", VECTORS "nohead linewidth 1"},
    {"dotted", "x0 y0 x1 y1", VECTORS "nohead linewidth 1 dashtype (2,3)"},
    {"thick", "x0 y0 x1 y1", VECTORS "nohead linewidth 2"},
    {"arrows", "x0 y0 x1 y1", VECTORS "head filled size first 7,22 fixed linewidth 1"},
    {"dots", "x y radius", "using 1:2:3:4 with circles"},
};

/* Not open_memstream(), whose streams lose text in silence when memory runs out. */
int canvas_init(struct canvas *canvas) {
  *canvas = (struct canvas){0};
  for (int layer = 0; layer < LAYERS; layer++)
    if ((canvas->files[layer] = tool_script()) == NULL)
      return -1;
  return 0;
}

void canvas_free(struct canvas *canvas) {
  for (int layer = 0; layer < LAYERS && canvas->files[layer] != NULL; layer++)
    fclose(canvas->files[layer]);
}

/* Edges lie on whole pixels, which keeps them sharp, and no box is too small to see. */
void canvas_box(struct canvas *canvas, struct box box, const char *colour) {
  double left = round(box.left), bottom = round(box.bottom);
  fprintf(canvas->files[LAYER_BOXES], "%.0f %.0f %.0f %.0f 0x%s\n", left,
          fmin(round(box.top), bottom - 1), fmax(round(box.right), left + 1), bottom, colour + 1);
}

void canvas_framed_box(struct canvas *canvas, struct box box, const char *frame, const char *fill) {
  box.right = fmax(box.right, box.left + 2);
  canvas_box(canvas, box, frame);
  if (box.right - box.left >= 6)
    canvas_box(canvas, (struct box){box.left + 1, box.top + 1, box.right - 1, box.bottom - 1},
               fill);
}

void canvas_line(struct canvas *canvas, enum layer layer, double x0, double y0, double x1,
                 double y1, const char *colour) {
  fprintf(canvas->files[layer], "%.0f %.0f %.0f %.0f 0x%s\n", x0, y0, x1, y1, colour + 1);
}

void canvas_dot(struct canvas *canvas, double x, double y, double radius, const char *colour) {
  fprintf(canvas->files[LAYER_DOTS], "%.0f %.0f %.1f 0x%s\n", x, y, radius, colour + 1);
}

void canvas_words(struct canvas *canvas, double x, double y, struct type type, const char *text) {
  static const char *const faces[] = {"Sans", "Sans Bold", "Sans Mono", "Sans Mono Bold"};
  FILE *file = canvas->files[LAYER_WORDS];
  if (text[0] == '\0')
    return;
  fputs("set label ", file);
  gnuplot_string(file, text);
  fprintf(file, " at %.0f,%.0f %s font 'DejaVu %s,%d' textcolor '%s' front\n", x, y, type.align,
          faces[type.face], type.size, type.colour);
}

double words_width(struct type type, const char *text) {
  static const double ems[] = {0.56, 0.64, 0.602, 0.602};
  return text_width(text) * type.size * ems[type.face];
}

static int is_used(FILE *layer) {
  return ftell(layer) != 0 || ferror(layer);
}

/* Returns 0, or -1 after a message. */
static int write_script(const struct canvas *canvas, int width, int height, FILE *script) {
  fprintf(script,
          "unset border; unset tics; unset key; set margins 0,0,0,0\n"
          "set style fill solid noborder\n"
          "set xrange [0:%d]; set yrange [%d:0]\n\n",
          width, height);
  if (tool_copy(canvas->files[LAYER_WORDS], script) != 0)
    return -1;
  fputc('\n', script);
  for (int layer = 0; layer < LAYER_WORDS; layer++)
    if (is_used(canvas->files[layer])) {
      fprintf(script, "$%s << END\n# %s colour\n", layers[layer].name, layers[layer].columns);
      if (tool_copy(canvas->files[layer], script) != 0)
        return -1;
      fputs("END\n\n", script);
    }
  const char *before = "plot";
  for (int layer = 0; layer < LAYER_WORDS; layer++)
    if (is_used(canvas->files[layer])) {
      fprintf(script, "%s $%s %s linecolor rgb variable", before, layers[layer].name,
              layers[layer].style);
      before = ", \\\n    ";
    }
  fputc('\n', script);
  return 0;
}

int canvas_draw(struct canvas *canvas, int width, int height, const char *format, FILE *result) {
  FILE *script = gnuplot_open(format, result);
  if (script == NULL)
    return -1;
  gnuplot_begin(script, format, width, height);
  if (write_script(canvas, width, height, script) == 0)
    return gnuplot_finish(script, result);
  if (script != result)
    fclose(script);
  return -1;
}
