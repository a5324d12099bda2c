/* strm lab: the commands that a student uses in a workspace. */
#include <stdlib.h>

#include "cli/lab.h"
#include "labs/tool/study.h"

const struct lab *lab_argument(const struct arguments *args, const char *word) {
  struct path name = path_of("%s", word);
  for (size_t length = strlen(name.text); length > 0 && name.text[length - 1] == '/';)
    name.text[--length] = '\0';
  const char *slash = strrchr(name.text, '/');
  const struct lab *lab = lab_named(slash != NULL ? slash + 1 : name.text);
  if (lab == NULL)
    usage_error(args, "there is no lab '%s'; they go from %s to %s, and `strm lab list` shows them",
                word, course.labs[0].name, course.labs[course.count - 1].name);
  return lab;
}

/* Where to look for the workspace: -C, or else the lab's folder if the operand is a path to it. */
static const char *place_of(const struct arguments *args) {
  if (option_text(args, "workspace") != NULL)
    return option_text(args, "workspace");
  return args->count > 0 && is_in_workspace(args->operands[0]) ? args->operands[0] : ".";
}

/* Calls `action` with the workspace and the lab that is meant, which is NULL if none is. */
static int in_workspace(const struct arguments *args,
                        int (*action)(const struct arguments *, struct workspace *,
                                      const struct lab *)) {
  if (course_load() != 0)
    return EXIT_FAILURE;
  const struct lab *lab = args->count > 0 ? lab_argument(args, args->operands[0]) : NULL;
  struct workspace workspace;
  int status = workspace_open(&workspace, place_of(args)) != 0
                   ? EXIT_FAILURE
                   : action(args, &workspace, lab != NULL ? lab : workspace.here);
  workspace_close(&workspace);
  return status;
}

#define OPTION_WORKSPACE                                                                           \
  { "workspace", 'C', "DIR", "use the workspace in DIR, not the one around this folder" }
static const struct command_option workspace_options[] = {OPTION_WORKSPACE, {0}};

/* ---- init ---- */

static int run_init(const struct arguments *args) {
  if (*args->operands[0] == '\0')
    usage_error(args, "the folder's name is empty");
  return course_load() == 0 && workspace_init(args->operands[0]) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

COMMAND(.name = "lab init", .summary = "make a workspace of handouts and starters",
        .operands = "DIR", .least = 1, .most = 1, .group = GROUP_LEARN,
        .details = "It never changes a file that is there, so it also restores a deleted one.",
        .example = "strm lab init my-labs", .run = run_init)

/* ---- list ---- */

static int list(const struct arguments *args, struct workspace *workspace, const struct lab *lab) {
  (void)args, (void)lab;
  return study_list(workspace);
}

static int run_list(const struct arguments *args) {
  if (option_text(args, "workspace") != NULL || is_in_workspace("."))
    return in_workspace(args, list);
  return course_load() == 0 ? study_list(NULL) : EXIT_FAILURE;
}

COMMAND(.name = "lab list", .summary = "show the labs, and your progress", .group = GROUP_LEARN,
        .options = workspace_options, .example = "strm lab list", .run = run_list)

/* ---- check ---- */

static int check(const struct arguments *args, struct workspace *workspace, const struct lab *lab) {
  const char *trace = option_text(args, "trace"), *dot = trace != NULL ? strrchr(trace, '.') : NULL;
  if (lab == NULL && (option_text(args, "step") != NULL || trace != NULL))
    usage_error(args, "--step and --trace need a lab");
  if (trace != NULL && (dot == NULL || strcmp(dot, ".trace") != 0))
    usage_error(args, "the name after --trace must end in .trace, so that it is none of your code");
  size_t steps = lab != NULL ? json_array_size(lab->steps) : 0;
  return study_check((struct check){.lab = lab,
                                    .workspace = workspace,
                                    .only_step = option_number(args, "step", 1, steps, 0),
                                    .trace = trace});
}

static int run_check(const struct arguments *args) {
  if (option_text(args, "solution") == NULL)
    return in_workspace(args, check);
  if (course_load() != 0)
    return EXIT_FAILURE;
  return check(args, NULL, args->count > 0 ? lab_argument(args, args->operands[0]) : NULL);
}

static const struct command_option check_options[] = {
    OPTION_WORKSPACE,
    {"solution", 0, NULL, "check the real source, not your files"},
    {"step", 0, "N", "run only this step"},
    {"trace", 0, "FILE", "keep the trace of the last step run in FILE, not in LAB/check.trace"},
    {0}};

COMMAND(.name = "lab check", .summary = "build a lab and run its checks", .operands = "[LAB]",
        .most = 1, .group = GROUP_LEARN, .options = check_options,
        .details = "LAB is as 01-queue, 1 or queue. Without it, this checks the lab whose folder "
                   "you are in, or else each unfinished lab until one fails. The exit status is 0 "
                   "only if every step passes.",
        .example = "strm lab check 01", .run = run_check)

/* ---- watch, hint and reset ---- */

static int watch(const struct arguments *args, struct workspace *workspace, const struct lab *lab) {
  (void)args;
  return study_watch(workspace, lab);
}

static int run_watch(const struct arguments *args) {
  return in_workspace(args, watch);
}

COMMAND(.name = "lab watch", .summary = "check on every save, and move on when a lab passes",
        .operands = "[LAB]", .most = 1, .group = GROUP_LEARN, .options = workspace_options,
        .example = "strm lab watch", .run = run_watch)

static int hint(const struct arguments *args, struct workspace *workspace, const struct lab *lab) {
  (void)args;
  return study_hint(workspace, lab);
}

static int run_hint(const struct arguments *args) {
  return in_workspace(args, hint);
}

COMMAND(.name = "lab hint", .summary = "give the next of three hints for the failing step",
        .operands = "[LAB]", .most = 1, .group = GROUP_LEARN, .options = workspace_options,
        .example = "strm lab hint 01", .run = run_hint)

static int reset(const struct arguments *args, struct workspace *workspace, const struct lab *lab) {
  (void)args;
  return workspace_reset(workspace, lab) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_reset(const struct arguments *args) {
  return in_workspace(args, reset);
}

COMMAND(.name = "lab reset", .summary = "restore a lab's starter, and keep your file as a backup",
        .operands = "LAB", .least = 1, .most = 1, .group = GROUP_LEARN,
        .options = workspace_options, .example = "strm lab reset 01", .run = run_reset)
