/* strm lab grade: grades many workspaces. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/lab.h"
#include "labs/tool/grade.h"
#include "viz/output.h"

static void choose_labs(const struct arguments *args, const struct lab **labs) {
  const char *names = option_text(args, "labs");
  bool is_chosen[MOST_LABS] = {false};
  for (const char *name = names; name != NULL;
       name = strchr(name, ',') ? strchr(name, ',') + 1 : NULL)
    is_chosen[lab_argument(args, path_of("%.*s", (int)strcspn(name, ","), name).text) -
              course.labs] = true;
  for (size_t i = 0; i < course.count; i++)
    if (names == NULL || is_chosen[i])
      *labs++ = &course.labs[i];
}

/* A mistyped path gets no points, as an empty workspace does, but it must not pass for one. */
static int find_strays(const struct arguments *args) {
  int status = 0;
  for (int i = 0; i < args->count; i++) {
    struct stat folder;
    if (stat(path_of("%s/.", args->operands[i]).text, &folder) != 0)
      status = complain("%s: %s; it gets no points", args->operands[i], strerror(errno));
  }
  return status;
}

static enum grade_format format_of(const struct arguments *args, const char *file) {
  const char *dot = file != NULL ? strrchr(file, '.') : NULL;
  if (option_text(args, "format") != NULL || dot == NULL)
    return option_choice(args, "format");
  int format = choice_index("txt|csv|xml|json", dot + 1);
  if (format < 0)
    usage_error(args, "cannot tell the format of %s: use .txt, .csv, .xml, .json or --format",
                file);
  return format;
}

static int run(const struct arguments *args) {
  const struct lab *labs[MOST_LABS + 1] = {NULL};
  const char *file = option_text(args, "output");
  enum grade_format format = format_of(args, file);
  if (format == GRADE_GRADESCOPE && args->count > 1)
    usage_error(args, "Gradescope's results.json holds one workspace");
  if (file != NULL && strlen(file) > 2 && strcmp(file + strlen(file) - 2, ".c") == 0)
    usage_error(args, "%s may be a student's work", file);
  struct output out;
  if (course_load() != 0)
    return EXIT_FAILURE;
  choose_labs(args, labs);
  if (output_open(&out, file, args->operands) != 0)
    return EXIT_FAILURE;
  int strays = find_strays(args);
  json_t *grades = grade_workspaces(args->operands, args->count, labs);
  if (grades != NULL)
    grade_write(grades, format, out.file);
  int status = output_close(&out, grades != NULL ? 0 : -1);
  json_decref(grades);
  return status == 0 && strays == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct command_option options[] = {
    {"format", 0, "text|csv|junit|gradescope", "write this format, whatever the file is called"},
    {"labs", 0, "LIST", "grade only these labs, as 0,1,2"},
    {"output", 'o', "FILE", "write to FILE: .txt, .csv, .xml (JUnit) or .json (Gradescope)"},
    {0}};

COMMAND(.name = "lab grade", .summary = "grade workspaces", .operands = "DIR...", .least = 1,
        .most = INT_MAX, .group = GROUP_LEARN, .options = options,
        .details = "Each step is worth one point. Grading runs the students' code with your "
                   "rights: it is not a sandbox. The exit status is 0 if every workspace could be "
                   "graded, whatever the grades.",
        .example = "strm lab grade --labs 0,1,2 -o week1.csv submissions/*", .run = run)
