/* Writes grades as text, CSV, JUnit XML or Gradescope's results.json. */
#include "labs/tool/grade.h"

/* Gives each element of the array at `key` of `object`, and counts them in NAME_index. */
#define FOR_EACH_IN(name, object, key)                                                             \
  for (size_t name##_index = 0;                                                                    \
       ((name) = json_array_get(json_object_get(object, key), name##_index)) != NULL;              \
       name##_index++)

static int number_at(const json_t *object, const char *key) {
  return (int)json_integer_value(json_object_get(object, key));
}

static int missed(const json_t *object) {
  return number_at(object, "max_score") - number_at(object, "score");
}

static void write_text(const json_t *workspace, FILE *to) {
  const json_t *lab, *step;
  fprintf(to, "%s: %d of %d\n", text_at(workspace, "workspace"), number_at(workspace, "score"),
          number_at(workspace, "max_score"));
  FOR_EACH_IN (lab, workspace, "labs") {
    fprintf(to, "  %-18s %d of %d\n", text_at(lab, "lab"), number_at(lab, "score"),
            number_at(lab, "max_score"));
    FOR_EACH_IN (step, lab, "steps") {
      if (number_at(step, "score") > 0)
        continue;
      strm_buffer reason = {0};
      strm_buffer_printf(&reason, "    FAIL %zu. %s\n", step_index + 1, text_at(step, "title"));
      add_lines(&reason, "         ", text_at(step, "output"), 4);
      fputs(reason.bytes, to);
      strm_buffer_free(&reason);
    }
  }
}

/* ---- CSV ---- */

/* A spreadsheet takes a cell that begins with one of these for a formula, even in quotes. */
static void write_cell(const char *text, FILE *to) {
  const char *first = text + strspn(text, " ");
  fputs(*first != '\0' && strchr("=+-@", *first) != NULL ? "\"'" : "\"", to);
  for (; *text != '\0'; text++)
    fputs(*text == '"' ? "\"\"" : (char[]){*text, '\0'}, to);
  fputc('"', to);
}

static void write_csv(const json_t *workspace, bool is_first, FILE *to) {
  const json_t *lab;
  if (is_first) {
    fputs("workspace", to);
    FOR_EACH_IN (lab, workspace, "labs") {
      fprintf(to, ",%s", text_at(lab, "lab"));
    }
    fputs(",score,max_score\n", to);
  }
  write_cell(text_at(workspace, "workspace"), to);
  FOR_EACH_IN (lab, workspace, "labs") {
    fprintf(to, ",%d", number_at(lab, "score"));
  }
  fprintf(to, ",%d,%d\n", number_at(workspace, "score"), number_at(workspace, "max_score"));
}

/* ---- JUnit ---- */

static void write_xml(const char *before, const char *text, const char *after, FILE *to) {
  fputs(before, to);
  for (; *text != '\0'; text++) {
    if (strchr("<>&\"'", *text) != NULL)
      fprintf(to, "&#%d;", *text);
    else
      fputc(*text, to);
  }
  fputs(after, to);
}

static void write_junit(const json_t *workspace, FILE *to) {
  const json_t *lab, *step;
  write_xml("  <testsuite name=\"", text_at(workspace, "workspace"), "\"", to);
  fprintf(to, " tests=\"%d\" failures=\"%d\">\n", number_at(workspace, "max_score"),
          missed(workspace));
  FOR_EACH_IN (lab, workspace, "labs") {
    FOR_EACH_IN (step, lab, "steps") {
      write_xml("    <testcase classname=\"", text_at(lab, "lab"), "\"", to);
      write_xml(" name=\"", text_at(step, "title"), "\">", to);
      if (number_at(step, "score") == 0)
        write_xml("<failure message=\"failed\">", text_at(step, "output"), "</failure>", to);
      fputs("</testcase>\n", to);
    }
  }
  fputs("  </testsuite>\n", to);
}

/* ---- Gradescope ---- */

/* The output holds what a student printed, so it is marked as plain text. */
static void write_gradescope(const json_t *workspace, FILE *to) {
  const json_t *lab, *step;
  json_t *tests = json_array();
  FOR_EACH_IN (lab, workspace, "labs") {
    FOR_EACH_IN (step, lab, "steps") {
      struct path name =
          path_of("%s, step %zu: %s", text_at(lab, "lab"), step_index + 1, text_at(step, "title"));
      int score = number_at(step, "score");
      json_array_append_new(tests, json_pack("{s:s, s:i, s:i, s:s, s:s, s:s}", "name", name.text,
                                             "score", score, "max_score", 1, "status",
                                             score > 0 ? "passed" : "failed", "output",
                                             text_at(step, "output"), "output_format", "text"));
    }
  }
  json_t *results = json_pack("{s:i, s:o}", "score", number_at(workspace, "score"), "tests", tests);
  json_dumpf(results, to, JSON_INDENT(2));
  fputc('\n', to);
  json_decref(results);
}

void grade_write(const json_t *grades, enum grade_format format, FILE *to) {
  if (format == GRADE_JUNIT)
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", to);
  for (size_t i = 0; i < json_array_size(grades); i++) {
    const json_t *workspace = json_array_get(grades, i);
    if (format == GRADE_TEXT)
      write_text(workspace, to);
    else if (format == GRADE_CSV)
      write_csv(workspace, i == 0, to);
    else if (format == GRADE_JUNIT)
      write_junit(workspace, to);
    else if (i == 0)
      write_gradescope(workspace, to);
  }
  if (format == GRADE_JUNIT)
    fputs("</testsuites>\n", to);
}
