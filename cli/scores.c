/* Sends a table of measurements to the file and the format that the arguments name. */
#include "cli/scores.h"

#include <stdlib.h>
#include <string.h>

#include "strm_buffer.h"

static bool is_chart_format(const char *format) {
  return choice_index("svg|png|pdf|gp", format) >= 0;
}

/* With `--format json -o chart.png`, the format is that of standard output. */
static bool is_format_for_table(const struct arguments *args) {
  const char *format = option_text(args, "format"), *path = option_text(args, "output");
  const char *dot = path != NULL ? strrchr(path, '.') : NULL;
  return format != NULL && !is_chart_format(format) && dot != NULL && is_chart_format(dot + 1);
}

int open_scores_output(const struct arguments *args, struct output *out) {
  char **words = args->program != NULL ? args->program : args->operands;
  size_t count = 0;
  while (words[count] != NULL)
    count++;
  struct arguments own = *args;
  own.operands = strm_allocate((count + 2) * sizeof *words);
  memcpy(own.operands, words, count * sizeof *words);
  own.operands[count] = "/dev/stdin";
  if (is_format_for_table(args))
    own.values[option_named(args->command, "format") - args->command->options] = NULL;
  int status = open_output(&own, out);
  free(own.operands);
  return status;
}

static int write_and_close(const struct scores *scores, struct output *out) {
  if (is_chart_format(out->format))
    return output_close(out, scores_draw(scores, out));
  if (output_is(out, "json"))
    scores_write_json(scores, out->file);
  else
    scores_write_text(scores, out->file, out->has_colour);
  return output_close(out, 0);
}

int show_scores(const struct arguments *args, struct output *out, const struct scores *scores) {
  if (scores == NULL) {
    output_close(out, -1);
    return EXIT_FAILURE;
  }
  bool is_table_due = is_chart_format(out->format) && out->file != stdout;
  int status = write_and_close(scores, out);
  if (is_table_due && output_open(out, NULL, (char *[]){NULL}) == 0) {
    snprintf(out->format, sizeof out->format, "%s",
             is_format_for_table(args) ? option_text(args, "format") : "text");
    status |= write_and_close(scores, out);
  }
  return status == 0 && scores->is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
