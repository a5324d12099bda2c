/* `strm lab check`, for one lab: a line for each step, and for a failed one the reason, the first
 * step at which its trace left the right one, and a player that opens there. */
#include "labs/tool/check.h"

#include <stdlib.h>
#include <unistd.h>

#include "labs/tool/attempt.h"
#include "viz/diff.h"
#include "viz/palette.h"
#include "viz/player/player.h"

#define INDENT "       "
#define LARGEST_TRACE (256 << 20)
#define PLAYER_REACH 300 /* steps; all of an endless run would take seconds to write */

enum outcome {
  PASSED,
  FAILED,
  NOT_TRIED,
};

static void print_step(const struct check *check, size_t step, enum outcome outcome) {
  static const char *const words[] = {"ok  ", "FAIL", "--  "};
  static const char *const colours[] = {"\033[32m", "\033[1;31m", TERMINAL_DIM};
  bool has_colour = wants_colour(stdout);
  if (!check->is_quiet)
    printf("  %s%s%s %zu. %s\n", has_colour ? colours[outcome] : "", words[outcome],
           has_colour ? TERMINAL_PLAIN : "", step + 1,
           text_at(json_array_get(check->lab->steps, step), "title"));
}

static void print_indented(const char *text) {
  strm_buffer lines = {0};
  add_lines(&lines, INDENT, text, 80);
  if (lines.bytes != NULL)
    printf("\n%s\n", lines.bytes);
  strm_buffer_free(&lines);
}

/* ---- The trace of a failed step ---- */

/* A check that calls the student's functions by itself runs no task, and leaves nothing to show. */
static bool has_steps(const char *trace) {
  struct replay *replay = path_exists(trace) ? replay_open(trace) : NULL;
  bool has_any = replay != NULL && replay->total.steps > 0;
  replay_close(replay);
  return has_any;
}

/* Says where the runs part, and returns that step. If they do not, it returns the last. Of runs
 * that agree it says nothing, as that would read like a pass. */
static uint64_t add_parting(strm_buffer *report, const char *yours, const char *right) {
  struct replay *a = replay_open(yours), *b = a != NULL ? replay_open(right) : NULL;
  struct diff diff = {0};
  char *text = NULL;
  size_t length;
  if (b != NULL && diff_traces(&diff, a, b) == 0 && (diff.step > 0 || diff.item_step > 0)) {
    struct output out = {.file = open_memstream(&text, &length)};
    if (out.file != NULL) {
      diff_write_parting(&diff, (const char *const[]){"your run", "the right run"}, &out);
      fclose(out.file);
      strm_buffer_printf(report, "\n%s", text);
    }
  }
  free(text);
  replay_close(b);
  replay_close(a);
  return diff.step > 0 ? diff.step : REPLAY_LAST_STEP;
}

static uint64_t compare_with_solution(const struct attempt *attempt, size_t step,
                                      strm_buffer *report) {
  struct attempt solution;
  strm_buffer unused = {0};
  uint64_t parting = REPLAY_LAST_STEP;
  if (attempt_build(&solution, attempt->lab, NULL) != 0)
    return parting;
  if (solution.is_built && attempt_step(&solution, step, true, &unused) &&
      path_exists(attempt_trace(&solution).text))
    parting = add_parting(report, attempt_trace(attempt).text, attempt_trace(&solution).text);
  strm_buffer_free(&unused);
  attempt_end(&solution);
  return parting;
}

static struct path in_lab_folder(const struct check *check, const char *name) {
  return path_of("%s/%s", workspace_lab(check->workspace, check->lab).text, name);
}

/* A step that makes no stream and pushes no task has no trace. */
static void keep_trace(const struct check *check, const struct attempt *attempt) {
  strm_buffer trace = {0};
  if ((check->trace != NULL || check->workspace != NULL) &&
      file_read(attempt_trace(attempt).text, LARGEST_TRACE, &trace) == NULL)
    file_replace(check->trace != NULL ? check->trace : in_lab_folder(check, "check.trace").text,
                 trace.bytes, trace.length);
  strm_buffer_free(&trace);
}

static void explain_failure(const struct check *check, const struct attempt *attempt, size_t step,
                            strm_buffer *report) {
  if (attempt->compiler_said.length > 0)
    strm_buffer_printf(report, "\nThe compiler warns:\n%s", attempt->compiler_said.bytes);
  if (check->workspace != NULL && has_steps(attempt_trace(attempt).text)) {
    uint64_t parting = compare_with_solution(attempt, step, report);
    if (player_save(attempt_trace(attempt).text, in_lab_folder(check, "check.html").text, parting,
                    PLAYER_REACH) == 0)
      strm_buffer_printf(report, "\nOpen %s/check.html to step through your run.\n",
                         check->lab->name);
  }
  print_indented(report->bytes);
}

/* ---- The steps ---- */

static int run_steps(const struct check *check, const struct attempt *attempt) {
  size_t count = json_array_size(check->lab->steps), failed = count;
  for (size_t step = 0; step < count; step++) {
    if (check->only_step != 0 && check->only_step != step + 1)
      continue;
    if (failed < count) {
      print_step(check, step, NOT_TRIED);
      continue;
    }
    strm_buffer report = {0};
    if (!attempt_step(attempt, step, !check->is_quiet, &report))
      failed = step;
    print_step(check, step, failed == step ? FAILED : PASSED);
    if (failed == step && !check->is_quiet)
      explain_failure(check, attempt, step, &report);
    strm_buffer_free(&report);
  }
  keep_trace(check, attempt);
  return (int)failed;
}

static void note_progress(const struct check *check, int passed, json_int_t digest) {
  json_t *record = workspace_record(check->workspace, check->lab);
  json_object_set_new(record, "passed", json_integer(passed > 0 ? passed : 0));
  json_object_set_new(record, "digest", json_integer(digest));
  workspace_save(check->workspace);
}

int check_lab(const struct check *check) {
  const struct lab *lab = check->lab;
  struct attempt attempt;
  json_int_t digest = 0;
  if (!check->is_quiet)
    printf("%s: %s\n", lab->name, lab->title);
  if (check->workspace != NULL) {
    digest = workspace_digest(check->workspace, lab);
    if (!check->is_quiet) { /* they would show a run that is no longer the student's */
      unlink(in_lab_folder(check, "check.html").text);
      unlink(in_lab_folder(check, "check.trace").text);
    }
  }
  if (attempt_build(&attempt, lab,
                    check->workspace ? workspace_lab(check->workspace, lab).text : NULL) != 0)
    return CHECK_ERROR;

  int passed = attempt.is_built ? run_steps(check, &attempt) : CHECK_NOT_BUILT;
  if (!attempt.is_built) {
    printf("  FAIL It does not compile.\n");
    print_indented(attempt.compiler_said.bytes);
  }
  attempt_end(&attempt);
  if (check->workspace != NULL && check->only_step == 0)
    note_progress(check, passed, digest);
  return passed;
}
