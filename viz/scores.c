/* A table of measurements as text and as JSON. */
#include "viz/scores.h"

#include <assert.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viz/palette.h"

struct score score_of(double value) {
  return (struct score){true, value, value, value};
}

static int by_size(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

struct score score_of_samples(double *samples, int count) {
  qsort(samples, count, sizeof *samples, by_size);
  double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  return (struct score){true, median, samples[0], samples[count - 1]};
}

struct score_row *scores_add_row(struct scores *scores, const char *name, const char *note) {
  assert(scores->row_count < MAX_SCORE_ROWS);
  struct score_row *row = &scores->rows[scores->row_count++];
  *row = (struct score_row){.name = name, .note = note, .status = "ok"};
  return row;
}

struct label score_label(const struct score_column *column, const struct score *score) {
  struct label label = {"-"};
  double value = score->value;
  if (!score->is_known)
    return label;
  if (column->unit == SCORE_RATIO)
    snprintf(label.text, sizeof label.text, "%.1fx", value);
  else if (column->unit == SCORE_NS && value < 100)
    snprintf(label.text, sizeof label.text, "%.1f ns", value);
  else if (column->unit == SCORE_NS)
    label = duration_label(llround(value));
  else if (column->unit == SCORE_BYTES && value < 0x1p10)
    snprintf(label.text, sizeof label.text, "%.0f B", value);
  else if (column->unit == SCORE_BYTES && value < 0x1p20)
    snprintf(label.text, sizeof label.text, "%.1f KiB", value / 0x1p10);
  else if (column->unit == SCORE_BYTES)
    snprintf(label.text, sizeof label.text, "%.1f MiB", value / 0x1p20);
  else if (value != round(value))
    snprintf(label.text, sizeof label.text, "%.2f", value);
  else
    label = count_label(llround(value));
  return label;
}

/* ---- Text ---- */

/* The spread is half the range, as a share of the median. */
static struct label cell_label(const struct score_column *column, const struct score *score) {
  struct label label = score_label(column, score);
  size_t length = strlen(label.text);
  if (column->has_spread && score->most > score->least) {
    double percent = 50 * (score->most - score->least) / score->value;
    snprintf(label.text + length, sizeof label.text - length, " %s±%.0f%%",
             percent < 9.5 ? " " : "", percent);
  }
  return label;
}

static int column_width(const struct scores *scores, int column) {
  int width = text_width(scores->columns[column].title);
  for (int i = 0; i < scores->row_count; i++) {
    const struct score_row *row = &scores->rows[i];
    int needed = text_width(cell_label(&scores->columns[column], &row->cells[column]).text);
    if (!score_row_has_failed(row) && needed > width)
      width = needed;
  }
  return width;
}

static void write_cell(const struct scores *scores, int column, const char *text, FILE *file) {
  fprintf(file, "  %*s%s", column_width(scores, column) - text_width(text), "", text);
}

static void write_row(const struct scores *scores, const struct score_row *row, FILE *file) {
  if (score_row_has_failed(row)) {
    fprintf(file, "  %s\n", row->failure);
    return;
  }
  for (int i = 0; scores->columns[i].key != NULL; i++)
    write_cell(scores, i, cell_label(&scores->columns[i], &row->cells[i]).text, file);
  if (strcmp(row->status, "ok") != 0)
    fprintf(file, "  %s", row->status);
  fputc('\n', file);
}

void scores_write_text(const struct scores *scores, FILE *file, bool has_colour) {
  int width = text_width(scores->kind);
  for (int i = 0; i < scores->row_count; i++)
    if (text_width(scores->rows[i].name) > width)
      width = text_width(scores->rows[i].name);

  fprintf(file, "%s%-*s", has_colour ? TERMINAL_BOLD : "", width, scores->kind);
  for (int i = 0; scores->columns[i].key != NULL; i++)
    write_cell(scores, i, scores->columns[i].title, file);
  fprintf(file, "%s\n", has_colour ? TERMINAL_PLAIN : "");
  for (int i = 0; i < scores->row_count; i++) {
    fprintf(file, "%-*s", width, scores->rows[i].name);
    write_row(scores, &scores->rows[i], file);
  }
  fprintf(file, "\n%s\n", scores->remarks);
}

/* ---- JSON ---- */

static void set_number(json_t *object, const char *prefix, const char *key, bool is_known,
                       double value) {
  char name[64];
  snprintf(name, sizeof name, "%s%s", prefix, key);
  json_t *number = !is_known               ? json_null()
                   : value == round(value) ? json_integer(llround(value))
                                           : json_real(value);
  json_object_set_new(object, name, number);
}

static json_t *json_of_row(const struct scores *scores, const struct score_row *row) {
  bool has_failed = score_row_has_failed(row);
  json_t *object = json_pack("{ss ss ss ss?}", scores->kind, row->name, "note", row->note, "status",
                             row->status, "failure", has_failed ? row->failure : NULL);
  for (int i = 0; scores->columns[i].key != NULL; i++) {
    const char *key = scores->columns[i].key;
    const struct score *cell = &row->cells[i];
    bool is_known = cell->is_known && !has_failed;
    set_number(object, "", key, is_known, cell->value);
    if (scores->columns[i].has_spread) {
      set_number(object, "min_", key, is_known, cell->least);
      set_number(object, "max_", key, is_known, cell->most);
    }
  }
  return object;
}

void scores_write_json(const struct scores *scores, FILE *file) {
  json_t *rows = json_array();
  for (int i = 0; i < scores->row_count; i++)
    json_array_append_new(rows, json_of_row(scores, &scores->rows[i]));
  json_t *all = json_pack("{sb ss si ss}", "ok", scores->is_sound, "title", scores->title, "runs",
                          scores->runs, "remarks", scores->remarks);
  char plural[32];
  snprintf(plural, sizeof plural, "%ss", scores->kind);
  json_object_set_new(all, plural, rows);
  json_dumpf(all, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
  fputc('\n', file);
  json_decref(all);
}
