/* `strm lab check`, `list`, `hint` and `watch`. */
#include "labs/tool/study.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "viz/output.h"

/* An editor may save in several steps, so a check waits until it has been still for this long. */
enum {
  SETTLE_MS = 30
};

/* What the last check found, or -1 if there has been none of the files as they are now. */
static json_int_t steps_passed(struct workspace *workspace, const struct lab *lab) {
  const json_t *record = workspace_record(workspace, lab);
  if (json_integer_value(json_object_get(record, "digest")) != workspace_digest(workspace, lab))
    return -1;
  return json_integer_value(json_object_get(record, "passed"));
}

/* The first from `start` on, and then from the beginning. NULL if the course is done. */
static const struct lab *next_unfinished(struct workspace *workspace, const struct lab *start) {
  for (size_t i = 0; i < course.count; i++) {
    const struct lab *lab = &course.labs[(start - course.labs + i) % course.count];
    if (!is_whole_lab(lab, steps_passed(workspace, lab)))
      return lab;
  }
  return NULL;
}

/* ---- check ---- */

static bool check_and_advise(const struct check *check) {
  int passed = check_lab(check);
  if (check->workspace == NULL || check->only_step != 0)
    return is_whole_lab(check->lab, passed);
  if (is_whole_lab(check->lab, passed))
    printf("Every step passes. See \"Afterwards\" in %s/README.md.\n\n", check->lab->name);
  else if (passed >= 0)
    printf("Read step %d in %s/README.md. For a hint: strm lab hint %.2s\n", passed + 1,
           check->lab->name, check->lab->name);
  return is_whole_lab(check->lab, passed);
}

/* Checks check->lab, and moves on for as long as labs pass. It is left at the one that fails. */
static bool check_onward(struct check *check) {
  for (; check->lab != NULL; check->lab = next_unfinished(check->workspace, check->lab))
    if (!check_and_advise(check))
      return false;
  printf("All %zu labs pass.\n", course.count);
  return true;
}

int study_check(struct check check) {
  bool passed = true;
  if (check.lab != NULL) {
    passed = check_and_advise(&check);
  } else if (check.workspace != NULL) {
    check.lab = next_unfinished(check.workspace, course.labs);
    passed = check_onward(&check);
  } else {
    for (check.lab = course.labs; check.lab < course.labs + course.count; check.lab++)
      passed &= check_and_advise(&check);
  }
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* ---- list ---- */

int study_list(struct workspace *workspace) {
  size_t done = 0;
  for (const struct lab *lab = course.labs; lab < course.labs + course.count; lab++) {
    struct path progress = {""};
    json_int_t passed = workspace != NULL ? steps_passed(workspace, lab) : -1;
    done += is_whole_lab(lab, passed);
    if (is_whole_lab(lab, passed))
      progress = path_of("done");
    else if (passed >= 0)
      progress = path_of("%d of %zu steps", (int)passed, json_array_size(lab->steps));
    else if (workspace != NULL)
      progress = path_of(json_object_get(workspace_record(workspace, lab), "digest") != NULL
                             ? "changed"
                             : "not checked");
    printf("%-18s %-*s%s\n", lab->name, workspace != NULL ? 15 : 0, progress.text, lab->title);
  }
  if (workspace != NULL)
    printf("\n%zu of %zu labs done.\n", done, course.count);
  return EXIT_SUCCESS;
}

/* ---- hint ---- */

static int give_hint(struct workspace *workspace, const struct lab *lab, int index) {
  const json_t *step = json_array_get(lab->steps, index), *hints = json_object_get(step, "hints");
  json_t *given = json_object_get(workspace_record(workspace, lab), "hints");
  size_t count = (size_t)json_integer_value(json_object_get(given, text_at(step, "check")));
  count = count < json_array_size(hints) ? count + 1 : json_array_size(hints);
  printf("%s, step %d: %s\n", lab->name, index + 1, text_at(step, "title"));
  for (size_t i = 0; i < count; i++)
    printf("\nHint %zu of %zu: %s\n", i + 1, json_array_size(hints),
           json_string_value(json_array_get(hints, i)));
  json_object_set_new(given, text_at(step, "check"), json_integer((json_int_t)count));
  return workspace_save(workspace) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int study_hint(struct workspace *workspace, const struct lab *chosen) {
  struct check check = {.workspace = workspace, .is_quiet = true};
  for (check.lab = chosen ? chosen : next_unfinished(workspace, course.labs); check.lab != NULL;
       check.lab = chosen ? NULL : next_unfinished(workspace, check.lab)) {
    int passed = check_lab(&check);
    if (passed < 0)
      return EXIT_FAILURE;
    if (!is_whole_lab(check.lab, passed))
      return give_hint(workspace, check.lab, passed);
  }
  puts("Every step passes, so there is nothing to hint at.");
  return EXIT_SUCCESS;
}

/* ---- watch ---- */

/* Waits for a change to some lab's source files, and returns that lab; NULL after a message. */
static const struct lab *await_save(int watcher, struct workspace *workspace, json_int_t *digests) {
  for (;;) {
    char events[sizeof(struct inotify_event) + PATH_MAX];
    do {
      if (read(watcher, events, sizeof events) < 0 && errno != EINTR) {
        complain("cannot watch the workspace: %s", strerror(errno));
        return NULL;
      }
    } while (poll(&(struct pollfd){.fd = watcher, .events = POLLIN}, 1, SETTLE_MS) > 0);
    const struct lab *saved = NULL;
    for (size_t i = course.count; i-- > 0;) {
      json_int_t digest = workspace_digest(workspace, &course.labs[i]);
      if (digest != digests[i])
        saved = &course.labs[i];
      digests[i] = digest;
    }
    if (saved != NULL)
      return saved;
  }
}

/* The state is read afresh each time, since `strm lab hint` may have run beside the watch. */
static bool watch_round(struct check *check) {
  struct path folder = check->workspace->folder;
  workspace_close(check->workspace);
  if (workspace_open(check->workspace, folder.text) != 0)
    exit(EXIT_FAILURE);
  if (isatty(STDOUT_FILENO))
    fputs("\033[H\033[2J", stdout);
  bool is_done = check_onward(check);
  if (!is_done)
    puts("\nWatching: save a file to check again, or press Ctrl-C to stop.");
  fflush(stdout);
  return is_done;
}

int study_watch(struct workspace *workspace, const struct lab *chosen) {
  json_int_t digests[MOST_LABS] = {0};
  int watcher = inotify_init1(IN_CLOEXEC);
  for (size_t i = 0; i < course.count; i++) {
    struct path folder = workspace_lab(workspace, &course.labs[i]);
    if (watcher < 0 || (inotify_add_watch(watcher, folder.text, IN_CLOSE_WRITE | IN_MOVED_TO) < 0 &&
                        errno != ENOENT)) {
      complain("cannot watch %s: %s", folder.text, strerror(errno));
      return EXIT_FAILURE;
    }
    digests[i] = workspace_digest(workspace, &course.labs[i]);
  }
  struct check check = {.lab = chosen ? chosen : next_unfinished(workspace, course.labs),
                        .workspace = workspace};
  while (!watch_round(&check))
    if ((check.lab = await_save(watcher, workspace, digests)) == NULL)
      return EXIT_FAILURE;
  return EXIT_SUCCESS;
}
