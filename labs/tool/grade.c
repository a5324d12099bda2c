/* Grades workspaces, one worker process for each processor. */
#include "labs/tool/grade.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "labs/tool/attempt.h"
#include "viz/output.h"
#include "viz/text.h"

/* One lab of one workspace is a job. Job j is lab j % lab_count of folder j / lab_count. */
struct grading {
  char *const *folders;
  const struct lab *const *labs;
  size_t lab_count, job_count;
  struct scratch scratch; /* each worker leaves its result here, in a file named after its job */
};

static json_t *grade_step(const struct attempt *attempt, size_t step) {
  strm_buffer report = {0};
  bool passed = attempt->is_built && attempt_step(attempt, step, false, &report);
  if (!attempt->is_built)
    strm_buffer_printf(&report, "It does not compile.\n%s",
                       step == 0 && attempt->compiler_said.bytes ? attempt->compiler_said.bytes
                                                                 : "");
  json_t *grade = json_pack("{s:s, s:i, s:s}", "title",
                            text_at(json_array_get(attempt->lab->steps, step), "title"), "score",
                            passed, "output", report.bytes != NULL ? report.bytes : "");
  strm_buffer_free(&report);
  return grade;
}

/* Runs in a worker. Returns its exit status. */
static int do_job(const struct grading *grading, size_t job) {
  const struct lab *lab = grading->labs[job % grading->lab_count];
  struct path folder = path_of("%s/%s", grading->folders[job / grading->lab_count], lab->name);
  struct attempt attempt;
  if (attempt_build(&attempt, lab, folder.text) != 0)
    return EXIT_FAILURE;
  json_t *steps = json_array();
  for (size_t step = 0; step < json_array_size(lab->steps); step++)
    json_array_append_new(steps, grade_step(&attempt, step));
  attempt_end(&attempt);
  if (json_dump_file(steps, path_of("%s/%zu", grading->scratch.text, job).text, 0) == 0)
    return EXIT_SUCCESS;
  complain("cannot write in %s: %s", grading->scratch.text, strerror(errno));
  return EXIT_FAILURE;
}

static int start_job(const struct grading *grading, size_t job) {
  if (job % grading->lab_count == 0)
    fprintf(stderr, "grading %zu of %zu: %s\n", job / grading->lab_count + 1,
            grading->job_count / grading->lab_count,
            text_label(grading->folders[job / grading->lab_count]).text);
  pid_t worker = fork();
  if (worker == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(do_job(grading, job));
  }
  return worker > 0 ? 0 : complain("cannot start a worker: %s", strerror(errno));
}

static int await_job(void) {
  int status;
  if (wait(&status) < 0 || !WIFEXITED(status))
    return complain("a worker was killed, so no grades are given");
  return WEXITSTATUS(status) == EXIT_SUCCESS ? 0 : -1;
}

static int run_jobs(const struct grading *grading) {
  cpu_set_t processors;
  int most = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
  int status = 0, running = 0;
  for (size_t job = 0; running > 0 || (status == 0 && job < grading->job_count);) {
    if (running < most && status == 0 && job < grading->job_count) {
      status = start_job(grading, job++);
      running += status == 0;
    } else {
      status |= await_job();
      running--;
    }
  }
  return status;
}

/* Makes {KEY: name, score, max_score, PARTS_KEY: parts}, with the sums of the parts' scores. */
static json_t *total(const char *key, const char *name, const char *parts_key, json_t *parts) {
  json_int_t score = 0, max_score = 0;
  for (size_t i = 0; i < json_array_size(parts); i++) {
    const json_t *part = json_array_get(parts, i), *most = json_object_get(part, "max_score");
    score += json_integer_value(json_object_get(part, "score"));
    max_score += most != NULL ? json_integer_value(most) : 1;
  }
  char safe[TEXT_ROOM(PATH_MAX)];
  return json_pack("{s:s, s:I, s:I, s:o}", key, text_safe(safe, sizeof safe, name, strlen(name)),
                   "score", score, "max_score", max_score, parts_key, parts);
}

static json_t *collect(const struct grading *grading) {
  json_t *grades = json_array();
  for (size_t job = 0; job < grading->job_count;) {
    const char *folder = grading->folders[job / grading->lab_count];
    json_t *labs = json_array();
    for (size_t i = 0; i < grading->lab_count; i++, job++) {
      json_t *steps = json_load_file(path_of("%s/%zu", grading->scratch.text, job).text, 0, NULL);
      if (json_array_size(steps) != json_array_size(grading->labs[i]->steps)) {
        complain("the grades of %s were lost from %s", folder, grading->scratch.text);
        json_decref(steps);
        json_decref(labs);
        json_decref(grades);
        return NULL;
      }
      json_array_append_new(labs, total("lab", grading->labs[i]->name, "steps", steps));
    }
    json_array_append_new(grades, total("workspace", folder, "labs", labs));
  }
  return grades;
}

json_t *grade_workspaces(char *const *folders, size_t count, const struct lab *const *labs) {
  struct grading grading = {.folders = folders, .labs = labs};
  while (labs[grading.lab_count] != NULL)
    grading.lab_count++;
  grading.job_count = count * grading.lab_count;
  if (scratch_make(&grading.scratch) != 0)
    return NULL;
  json_t *grades = run_jobs(&grading) == 0 ? collect(&grading) : NULL;
  scratch_remove(&grading.scratch);
  return grades;
}
