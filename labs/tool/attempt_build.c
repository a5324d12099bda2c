/* Builds an attempt. Only copies of the lab's own files are compiled, in a scratch folder, so
 * nothing else in a workspace can have a say. */
#include "labs/tool/attempt.h"

#include <stdlib.h>

#include "variants/runner/child.h"
#include "viz/output.h"

#ifndef STRM_LAB_CC /* labs/rules.mk passes the real ones */
#define STRM_LAB_CC "cc"
#define STRM_LAB_LDFLAGS ""
#endif

#define FLAGS                                                                                      \
  "-std=gnu11 -D_GNU_SOURCE -g -pipe -no-pie -fstack-clash-protection -Wall -Wextra -Wno-unused "  \
  "-Wno-unused-parameter -Wno-missing-field-initializers -include stdbool.h "                      \
  "-Werror=implicit-function-declaration -Werror=return-type "                                     \
  "-Werror=int-conversion -Werror=incompatible-pointer-types -fdiagnostics-color=never"
#define SANITIZERS "-fsanitize=address,undefined -fno-sanitize-recover=all"

/* An argument vector that owns its words. */
struct words {
  char *at[512];
  size_t count;
};

static void add_word(struct words *words, const char *word) {
  if (words->count + 1 < sizeof words->at / sizeof *words->at)
    words->at[words->count++] = strdup(word);
}

static void add_words(struct words *words, const char *spaced) {
  struct path copy = path_of("%s", spaced);
  for (char *rest, *word = strtok_r(copy.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    add_word(words, word);
}

static bool is_replaced(const struct lab *lab, const char *stem) {
  for (size_t i = 0; i < json_array_size(lab->files); i++)
    if (strcmp(text_at(json_array_get(lab->files, i), "source"), path_of("%s.c", stem).text) == 0)
      return true;
  return false;
}

static void add_runtime(struct words *words, const struct lab *lab) {
  strm_buffer list = {0};
  if (file_read(path_of("%s/runtime", course.folder.text).text, LARGEST_SOURCE, &list) != NULL)
    return; /* the linker will say what is missing */
  strm_buffer_printf(&list, "labs/course/%s/check\n", lab->name);
  for (char *rest, *stem = strtok_r(list.bytes, "\n", &rest); stem != NULL;
       stem = strtok_r(NULL, "\n", &rest))
    if (!is_replaced(lab, stem))
      add_word(words, path_of("%s/objects/%s.o", course.folder.text, stem).text);
  strm_buffer_free(&list);
}

static void add_command(struct words *words, const struct lab *lab) {
  static const char *const folders[] = {".", "trace", "queue", "core", "io", "variants/styles"};
  add_words(words, STRM_LAB_CC " " FLAGS " -o check");
  if (lab->is_sanitized)
    add_words(words, SANITIZERS);
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    add_word(words, path_of("-iquote%s", course_source(folders[i]).text).text);
  for (size_t i = 0; i < json_array_size(lab->watch); i++) {
    const char *name = json_string_value(json_array_get(lab->watch, i));
    add_word(words, path_of("-D%s=lab_%s", name, name).text);
  }
  for (size_t i = 0; i < json_array_size(lab->files); i++)
    add_word(words, lab_file_name(json_array_get(lab->files, i)));
  add_runtime(words, lab);
  add_words(words, STRM_LAB_LDFLAGS);
}

/* Returns false, with the reason in compiler_said, if the file cannot be used. */
static bool copy_in(struct attempt *attempt, const json_t *file, const char *folder) {
  const char *name = lab_file_name(file);
  struct path from =
      folder != NULL ? path_of("%s/%s", folder, name) : course_source(text_at(file, "source"));
  strm_buffer text = {0};
  const char *cause = file_read(from.text, LARGEST_SOURCE, &text);
  if (cause == NULL && memchr(text.bytes, '\0', text.length) != NULL)
    cause = "it holds NUL bytes, as a file saved as UTF-16 does; save it as UTF-8";
  int error = cause != NULL ? 0
                            : file_create(path_of("%s/%s", attempt->scratch.text, name).text,
                                          text.bytes, text.length);
  if (cause != NULL || error != 0)
    strm_buffer_printf(&attempt->compiler_said, "cannot use %s/%s: %s\n", attempt->lab->name, name,
                       cause != NULL ? cause : strerror(error));
  strm_buffer_free(&text);
  return cause == NULL && error == 0;
}

static int compile(struct attempt *attempt) {
  struct words words = {0};
  strm_buffer said = {0};
  add_command(&words, attempt->lab);
  struct child compiler = {.argv = words.at,
                           .directory = attempt->scratch.text,
                           .environment = (const char *[]){"TMPDIR=.", NULL},
                           .errors = {child_keep, &said},
                           .seconds = 60,
                           .most_memory = 1 << 30,
                           .most_output = 1 << 20};
  struct child_result result = child_run(&compiler);
  attempt->is_built = child_succeeded(&result);
  add_lines(&attempt->compiler_said, "", said.bytes, 25);
  if (result.ending != CHILD_EXITED)
    strm_buffer_printf(&attempt->compiler_said, "the compiler %s\n",
                       child_describe(&compiler, &result).text);
  strm_buffer_free(&said);
  while (words.count > 0)
    free(words.at[--words.count]);
  if (result.ending == CHILD_NOT_STARTED)
    return complain("cannot run " STRM_LAB_CC ": %s; the labs need a C compiler (package gcc)",
                    strerror(result.code));
  return 0;
}

int attempt_build(struct attempt *attempt, const struct lab *lab, const char *folder) {
  *attempt = (struct attempt){.lab = lab};
  if (scratch_make(&attempt->scratch) != 0)
    return -1;
  for (size_t i = 0; i < json_array_size(lab->files); i++)
    if (!copy_in(attempt, json_array_get(lab->files, i), folder))
      return 0;
  if (compile(attempt) == 0)
    return 0;
  attempt_end(attempt);
  return -1;
}

void attempt_end(struct attempt *attempt) {
  scratch_remove(&attempt->scratch);
  strm_buffer_free(&attempt->compiler_said);
}
