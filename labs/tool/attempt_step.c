/* Runs one step of an attempt, and says what went wrong. A step passes only if the check itself
 * writes a password to a file and then exits, so neither printing nor an early exit earns it. */
#include "labs/tool/attempt.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "variants/runner/child.h"

/* The check notices a hang or an endless loop by itself, at once. These limits are for the rest. */
enum {
  MOST_SECONDS = 20,
  MOST_MEMORY = 512 * 1024 * 1024,
  MOST_OUTPUT = 256 * 1024,
};

struct path attempt_trace(const struct attempt *attempt) {
  return path_of("%s/check.trace", attempt->scratch.text);
}

static bool names_students_file(const struct lab *lab, const char *line) {
  for (size_t i = 0; i < json_array_size(lab->files); i++)
    if (strstr(line, path_of("/%s:", lab_file_name(json_array_get(lab->files, i))).text) != NULL)
      return true;
  return false;
}

/* A sanitizer's report is pages long. What a student needs is its kind, and their own lines. */
static void add_memory_error(strm_buffer *report, const struct lab *lab, char *error) {
  int shown = 0;
  const char *heading = ""; /* of the next stack, if that has a line to show */
  strm_buffer_printf(report, "expected: no misuse of memory\nhappened: %.*s\n",
                     (int)strspn(error, "abcdefghijklmnopqrstuvwxyz-SEGV"), error);
  if (strstr(error, "points to the zero page") != NULL)
    strm_buffer_printf(report, "          a NULL pointer was followed\n");
  for (char *rest, *line = strtok_r(error, "\n", &rest); line != NULL && shown < 8;
       line = strtok_r(NULL, "\n", &rest)) {
    char function[64];
    if (strstr(line, "freed by thread") != NULL)
      heading = "          the memory had been freed\n";
    else if (strstr(line, "allocated by thread") != NULL)
      heading = "          the memory had been allocated\n";
    else if (names_students_file(lab, line) && sscanf(line, " #%*d %*s in %63s", function) == 1) {
      strm_buffer_printf(report, "%s", heading);
      heading = "";
      add_lines(report, "            in ",
                path_of("%s, %.99s", function, strrchr(line, '/') + 1).text, 1);
      shown++;
    }
  }
}

static void add_ending(strm_buffer *report, const struct child *check,
                       const struct child_result *result) {
  strm_buffer_printf(report, "expected: the check runs to its end\n");
  if (result->ending == CHILD_EXITED)
    strm_buffer_printf(report, "happened: the program exited early, with status %d\n",
                       result->code);
  else
    strm_buffer_printf(report, "happened: the program %s\n", child_describe(check, result).text);
}

static void add_reason(strm_buffer *report, const struct lab *lab, const struct child *check,
                       const struct child_result *result, const char *verdict) {
  static const char asan_says[] = "ERROR: AddressSanitizer: ";
  strm_buffer *printed = check->output.context;
  char *text = printed->bytes != NULL ? printed->bytes : "";
  char *memory_error = strstr(text, asan_says), *undefined = strstr(text, ": runtime error: ");
  if (memory_error != NULL) {
    add_memory_error(report, lab, memory_error + strlen(asan_says));
    return;
  }
  if (undefined != NULL) {
    while (undefined > text && undefined[-1] != '\n')
      undefined--;
    strm_buffer_printf(report, "expected: no undefined behaviour\n");
    add_lines(report, "happened: ", strtok(undefined, "\n"), 1);
    return;
  }
  if (verdict != NULL && strncmp(verdict, "expected: ", strlen("expected: ")) == 0)
    add_lines(report, "", verdict, 20);
  else
    add_ending(report, check, result);
  if (*text != '\0') {
    strm_buffer_printf(report, "it printed:\n");
    add_lines(report, "  | ", text, 10);
  }
}

bool attempt_step(const struct attempt *attempt, size_t step, bool is_traced, strm_buffer *report) {
  unsigned long long secret = 0;
  getentropy(&secret, sizeof secret);
  struct path password = path_of("%llx", secret);
  struct path verdict_path = path_of("%s/verdict", attempt->scratch.text);
  unlink(verdict_path.text);
  unlink(attempt_trace(attempt).text);

  const char *name = text_at(json_array_get(attempt->lab->steps, step), "check");
  strm_buffer printed = {0}, verdict = {0};
  struct child check = {
      .argv = (char *[]){"./check", (char *)name, verdict_path.text, password.text, NULL},
      .directory = attempt->scratch.text,
      .environment = (const char *[]){is_traced ? "STRM_TRACE=check.trace" : "STRM_TRACE",
                                      "STRM_TRACE_LIMIT", "STRM_TRACE_ITEMS", "STRM_ENGINE",
                                      "STRM_SEED", "STRM_SWITCH", "STRM_STACK_REPORT",
                                      "ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS", NULL},
      .output = {child_keep, &printed},
      .errors = {child_keep, &printed},
      .seconds = MOST_SECONDS,
      .most_memory = MOST_MEMORY,
      .most_output = MOST_OUTPUT};
  struct child_result result = child_run(&check);
  bool passed = file_read(verdict_path.text, MOST_OUTPUT, &verdict) == NULL &&
                strcmp(verdict.bytes, password.text) == 0 && child_succeeded(&result);
  if (!passed)
    add_reason(report, attempt->lab, &check, &result, verdict.bytes);
  strm_buffer_free(&printed);
  strm_buffer_free(&verdict);
  return passed;
}
