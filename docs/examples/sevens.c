/* One stage, which keeps the lines that have a 7, written four ways. Each lets the engines do more:
 *
 *   seq 100000 | strm compare -- ./sevens plain      (or fusible, value, batch) */
#include "strm_stage.h"

static void keep_plain(strm_stream *strm, void *line) {
  if (strchr(line, '7') != NULL)
    strm_emit(strm, line, NULL);
  else
    free(line);
}

static int has_seven(const strm_value *line) {
  return memchr(strm_string_bytes(line), '7', strm_string_length(line)) != NULL;
}

static void keep_value(strm_stream *strm, void *line) {
  if (has_seven(line))
    strm_emit_value(strm, line, NULL);
}

static void keep_batch(strm_stream *strm, strm_value *lines, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (has_seven(&lines[i]))
      lines[kept++] = strm_value_move(&lines[i]);
    else
      strm_value_drop(&lines[i]);
  strm_emit_values(strm, lines, kept);
}

static strm_stream *plain_stage(int is_fusible) {
  strm_stream *stage = strm_alloc_stream(strm_task_filt, keep_plain, NULL, NULL);
  if (is_fusible)
    stage->traits |= STRM_FUSIBLE; /* it does not rely on emit running nothing */
  return stage;
}

static strm_stream *value_stage(int takes_batches) {
  static const struct strm_stage batches = {.take_batch = keep_batch};
  strm_stream *stage = strm_value_stream(strm_task_filt, keep_value, NULL, NULL);
  if (takes_batches)
    stage->stage = &batches;
  return stage;
}

static strm_stream *make_stage(const char *way) {
  if (strcmp(way, "plain") == 0 || strcmp(way, "fusible") == 0)
    return plain_stage(strcmp(way, "fusible") == 0);
  if (strcmp(way, "value") == 0 || strcmp(way, "batch") == 0)
    return value_stage(strcmp(way, "batch") == 0);
  return NULL;
}

int main(int argc, char **argv) {
  strm_stream *stage = argc == 2 ? make_stage(argv[1]) : NULL;
  if (stage == NULL) {
    fputs("usage: sevens plain|fusible|value|batch\n", stderr);
    return 2;
  }
  strm_connect(strm_readio(0), stage);
  strm_connect(stage, strm_writeio(1));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
