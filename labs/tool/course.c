/* Finds the course beside the command, and reads its labs. */
#include "labs/tool/course.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "viz/output.h"

struct course course;

struct path course_source(const char *relative) {
  return path_of("%s/source/%s", course.folder.text, relative);
}

struct path lab_source(const struct lab *lab, const char *name) {
  return course_source(path_of("labs/course/%s/%s", lab->name, name).text);
}

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text != NULL ? text : "";
}

const char *lab_file_name(const json_t *file) {
  const char *name = *text_at(file, "starter") ? text_at(file, "starter") : text_at(file, "source");
  const char *slash = strrchr(name, '/');
  return slash != NULL ? slash + 1 : name;
}

/* In a checkout the course is beside the command; an installed one is under share/. */
static int find_folder(void) {
  const char *chosen = getenv("STRM_COURSE");
  struct path self = {""}, folder;
  if (chosen != NULL && *chosen != '\0') {
    folder = path_of("%s", chosen);
  } else {
    const char *bin = realpath("/proc/self/exe", self.text) != NULL ? dirname(self.text) : ".";
    folder = path_of("%s/course", bin);
    if (!path_exists(path_of("%s/runtime", folder.text).text))
      folder = path_of("%s/../share/strm/course", bin);
  }
  if (!path_exists(path_of("%s/runtime", folder.text).text) ||
      realpath(folder.text, course.folder.text) == NULL)
    return complain("the course is not in %s; `make install` puts it there", folder.text);
  return 0;
}

static int load_lab(struct lab *lab, const char *name) {
  snprintf(lab->name, sizeof lab->name, "%.63s", name);
  struct path path = lab_source(lab, "lab.json");
  json_error_t error;
  int is_sanitized = true;
  lab->manifest = json_load_file(path.text, 0, &error);
  if (lab->manifest == NULL ||
      json_unpack_ex(lab->manifest, &error, 0, "{s:s, s:o, s:o, s?o, s?b}", "title", &lab->title,
                     "files", &lab->files, "steps", &lab->steps, "watch", &lab->watch, "sanitize",
                     &is_sanitized) != 0)
    return complain("%s:%d: %s", path.text, error.line, error.text);
  lab->is_sanitized = is_sanitized;
  return 0;
}

static int is_lab_folder(const struct dirent *entry) {
  return entry->d_name[0] >= '0' && entry->d_name[0] <= '9';
}

int course_load(void) {
  struct dirent **entries;
  if (find_folder() != 0)
    return -1;
  int count = scandir(course_source("labs/course").text, &entries, is_lab_folder, alphasort);
  if (count <= 0)
    return complain("the course in %s has no labs", course.folder.text);
  int status = count <= MOST_LABS ? 0 : complain("a course has at most %d labs", MOST_LABS);
  for (int i = 0; i < count; i++) {
    if (status == 0)
      status = load_lab(&course.labs[course.count++], entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  return status;
}

const struct lab *lab_named(const char *word) {
  char *end;
  long number = strtol(word, &end, 10);
  for (const struct lab *lab = course.labs; lab < course.labs + course.count; lab++) {
    char *rest;
    bool has_number = strtol(lab->name, &rest, 10) == number && end != word;
    if (has_number ? *end == '\0' || strcmp(end, rest) == 0
                   : *rest == '-' && strcmp(word, rest + 1) == 0)
      return lab;
  }
  return NULL;
}
