/* Makes, finds and resets workspaces. Nothing here overwrites a student's work. */
#include "labs/tool/workspace.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "labs/tool/starter.h"
#include "viz/output.h"

#define STATE_FILE ".strm-lab.json"
#define FORMAT 1

/* ---- Making one ---- */

static const char *filling; /* the workspace that nftw() is copying headers into */
static int files_added;

static int add_file(const char *path, const strm_buffer *text) {
  int cause = file_create(path, text->bytes, text->length);
  files_added += cause == 0;
  return cause == 0 || cause == EEXIST ? 0 : complain("cannot write %s: %s", path, strerror(cause));
}

static int add_text(const char *folder, const char *name, const char *text) {
  return add_file(path_of("%s/%s", folder, name).text,
                  &(strm_buffer){.bytes = (char *)text, .length = strlen(text)});
}

static int add_copy(const char *to, const char *from) {
  strm_buffer text = {0};
  const char *cause = file_read(from, LARGEST_SOURCE, &text);
  int status = cause != NULL ? complain("cannot read %s: %s", from, cause) : add_file(to, &text);
  strm_buffer_free(&text);
  return status;
}

static int add_header(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status;
  const char *dot = strrchr(path + place->base, '.');
  if (kind != FTW_F || dot == NULL || strcmp(dot, ".h") != 0)
    return 0;
  bool is_public = strncmp(path + place->base, "strm", 4) == 0;
  const char *name = path + (is_public ? (size_t)place->base : strlen(course_source("./").text));
  return add_copy(path_of("%s/include/%s", filling, name).text, path);
}

static int add_lab(const char *folder, const struct lab *lab) {
  static const char *const handout[] = {"README.md", "picture.png"};
  int status = 0;
  for (size_t i = 0; status == 0 && i < sizeof handout / sizeof *handout; i++)
    status = add_copy(path_of("%s/%s/%s", folder, lab->name, handout[i]).text,
                      lab_source(lab, handout[i]).text);
  for (size_t i = 0; status == 0 && i < json_array_size(lab->files); i++) {
    const json_t *file = json_array_get(lab->files, i);
    strm_buffer text = {0};
    if ((status = starter_make(file, &text)) == 0)
      status = add_file(path_of("%s/%s/%s", folder, lab->name, lab_file_name(file)).text, &text);
    strm_buffer_free(&text);
  }
  return status;
}

int workspace_init(const char *folder) {
  bool was_there = path_exists(path_of("%s/" STATE_FILE, folder).text);
  int status =
      add_copy(path_of("%s/README.md", folder).text, course_source("labs/course/README.md").text);
  for (size_t i = 0; status == 0 && i < course.count; i++)
    status = add_lab(folder, &course.labs[i]);
  filling = folder;
  if (status != 0 || nftw(course_source(".").text, add_header, 8, 0) != 0 ||
      add_text(folder, "compile_flags.txt",
               "-std=gnu11\n-D_GNU_SOURCE\n-includestdbool.h\n-Iinclude\n") != 0 ||
      add_text(folder, STATE_FILE, "{\"format\": 1, \"labs\": {}}\n") != 0)
    return -1;
  if (was_there)
    printf("The workspace was there already. Added %d missing files, and changed none.\n",
           files_added);
  else
    printf("Made a workspace of %zu labs. Go there, read README.md, and run `strm lab watch`.\n",
           course.count);
  return 0;
}

/* ---- Finding one ---- */

/* Goes up from `start`. `below` gets the name of the folder that it came from last. */
static bool find_top(const char *start, struct path *top, struct path *below) {
  below->text[0] = '\0';
  if (realpath(start, top->text) == NULL)
    return false;
  while (!path_exists(path_of("%s/" STATE_FILE, top->text).text)) {
    char *slash = strrchr(top->text, '/');
    if (slash == NULL)
      return false;
    *below = path_of("%s", slash + 1);
    *slash = '\0';
  }
  return true;
}

bool is_in_workspace(const char *start) {
  struct path top, below;
  return find_top(start, &top, &below);
}

int workspace_open(struct workspace *workspace, const char *start) {
  struct path below;
  workspace->state = NULL;
  if (!find_top(start, &workspace->folder, &below))
    return complain("%s is not in a workspace: go to yours, or make one with `strm lab init DIR`",
                    strcmp(start, ".") == 0 ? "this folder" : start);
  workspace->here = lab_named(below.text);
  struct path path = path_of("%s/" STATE_FILE, workspace->folder.text);
  json_t *state = workspace->state = json_load_file(path.text, 0, NULL);
  if (json_integer_value(json_object_get(state, "format")) > FORMAT)
    return complain("%s was saved by a newer strm", path.text);
  if (!json_is_object(json_object_get(state, "labs"))) {
    complain("%s is damaged, so progress is counted afresh; your code is untouched", path.text);
    json_decref(state);
    workspace->state = json_pack("{s:i, s:{}}", "format", FORMAT, "labs");
  }
  return 0;
}

void workspace_close(struct workspace *workspace) {
  json_decref(workspace->state);
}

struct path workspace_lab(const struct workspace *workspace, const struct lab *lab) {
  return path_of("%s/%s", workspace->folder.text, lab->name);
}

/* ---- What it remembers ---- */

json_t *workspace_record(struct workspace *workspace, const struct lab *lab) {
  json_t *labs = json_object_get(workspace->state, "labs");
  if (!json_is_object(json_object_get(json_object_get(labs, lab->name), "hints")))
    json_object_set_new(labs, lab->name, json_pack("{s:{}}", "hints"));
  return json_object_get(labs, lab->name);
}

int workspace_save(const struct workspace *workspace) {
  char *text = json_dumps(workspace->state, JSON_INDENT(2));
  struct path path = path_of("%s/" STATE_FILE, workspace->folder.text);
  int status = text != NULL ? file_replace(path.text, text, strlen(text)) : -1;
  free(text);
  return status;
}

static struct path student_file(const struct workspace *workspace, const struct lab *lab,
                                size_t i) {
  return path_of("%s/%s", workspace_lab(workspace, lab).text,
                 lab_file_name(json_array_get(lab->files, i)));
}

json_int_t workspace_digest(const struct workspace *workspace, const struct lab *lab) {
  strm_buffer text = {0};
  for (size_t i = 0; i < json_array_size(lab->files); i++)
    file_read(student_file(workspace, lab, i).text, LARGEST_SOURCE, &text);
  /* 53 bits are exact in any JSON reader. */
  json_int_t digest = (json_int_t)(XXH3_64bits(text.bytes, text.length) >> 11);
  strm_buffer_free(&text);
  return digest;
}

/* ---- Resetting a lab ---- */

static bool is_unchanged(const char *path, const strm_buffer *starter) {
  strm_buffer text = {0};
  bool is_same = file_read(path, LARGEST_SOURCE, &text) == NULL && text.length == starter->length &&
                 memcmp(text.bytes, starter->bytes, text.length) == 0;
  strm_buffer_free(&text);
  return is_same;
}

static int move_to_backup(const char *path) {
  struct path backup;
  for (int number = 1; path_exists((backup = path_of("%s.%d.bak", path, number)).text);)
    number++;
  if (rename(path, backup.text) != 0)
    return errno == ENOENT ? 0 : complain("cannot back up %s: %s", path, strerror(errno));
  printf("Your %s is kept as %s.\n", strrchr(path, '/') + 1, strrchr(backup.text, '/') + 1);
  return 0;
}

int workspace_reset(struct workspace *workspace, const struct lab *lab) {
  int status = 0;
  for (size_t i = 0; status == 0 && i < json_array_size(lab->files); i++) {
    struct path path = student_file(workspace, lab, i);
    strm_buffer starter = {0};
    status = starter_make(json_array_get(lab->files, i), &starter);
    if (status == 0 && !is_unchanged(path.text, &starter) &&
        (status = move_to_backup(path.text)) == 0)
      status = add_file(path.text, &starter);
    strm_buffer_free(&starter);
  }
  if (status != 0)
    return -1;
  printf("%s is back at its start.\n", lab->name);
  json_object_del(json_object_get(workspace->state, "labs"), lab->name);
  return workspace_save(workspace);
}
