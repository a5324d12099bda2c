/* Runs a command between two files in memory, and checks the form of its output. */
#include "tests/fuzz/drive.h"

#include <assert.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unistr.h>

#include "cli/command.h"
#include "viz/tool.h"

/* Coverage of the checks would only slow the search down. */
#ifdef __clang__
#define CHECK __attribute__((no_sanitize("coverage", "address", "undefined")))
#else
#define CHECK
#endif

static struct {
  const char *word;
  int fd;
  char path[32];
} inputs[] = {[INPUT] = {.word = "INPUT"}, [OTHER] = {.word = "OTHER"}};

__attribute__((constructor)) static void open_files(void) {
  for (int which = INPUT; which <= OTHER; which++) {
    inputs[which].fd = memfd_create(inputs[which].word, 0);
    snprintf(inputs[which].path, sizeof inputs[which].path, "/proc/self/fd/%d", inputs[which].fd);
  }
  int output = dup2(memfd_create("output", 0), STDOUT_FILENO);
  assert(output >= 0);
}

void set_input(enum input which, const void *bytes, size_t size) {
  int fd = inputs[which].fd;
  int is_set = ftruncate(fd, 0) == 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size;
  assert(is_set);
}

/* The linker sends each call of tool_run() here. */
int __wrap_tool_run(const char *const *argv, const char *package, FILE *script, FILE *result);
int __wrap_tool_run(const char *const *argv, const char *package, FILE *script, FILE *result) {
  (void)argv, (void)package;
  int status = tool_copy(script, result);
  fclose(script);
  return status;
}

CHECK static void check_text(const char *text, size_t length) {
  assert(u8_check((const uint8_t *)text, length) == NULL);
  for (size_t at = 0; at < length; at++)
    assert(text[at] == '\n' || ((unsigned char)text[at] >= ' ' && text[at] != 0x7f));
}

static void check_json(const char *text, size_t length) {
  const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
  json_error_t error;
  for (size_t at = 0; at + 1 < length; at += (size_t)error.position) {
    json_t *value = json_loadb(text + at, length - at, flags | JSON_REJECT_DUPLICATES, &error);
    assert(value != NULL);
    json_decref(value);
  }
}

static void check_page(const char *text, size_t length) {
  const char *end = text + length, *tag = memmem(text, length, "application/json", 16);
  assert(tag != NULL);
  const char *data = (const char *)memchr(tag, '>', (size_t)(end - tag)) + 1;
  const char *markup = memchr(data, '<', (size_t)(end - data));
  assert(markup != NULL && strncmp(markup, "</script>", 9) == 0);
  check_json(data, (size_t)(markup - data));
}

static void check_output(enum form form) {
  size_t length = (size_t)lseek(STDOUT_FILENO, 0, SEEK_END);
  char *text = malloc(length + 1);
  int is_read = text != NULL && pread(STDOUT_FILENO, text, length, 0) == (ssize_t)length;
  assert(is_read);
  text[length] = '\0';
  check_text(text, length);
  if (form == FORM_JSON)
    check_json(text, length);
  else if (form == FORM_PAGE)
    check_page(text, length);
  free(text);
}

/* A sanitizer writes to the descriptor, so its reports are still seen. */
static int run_with_messages_checked(const struct command *command, int count, char **words) {
  char *text;
  size_t length;
  FILE *earlier = stderr;
  stderr = open_memstream(&text, &length);
  int status = command_run(command, count, words);
  fclose(stderr);
  stderr = earlier;
  check_text(text, length);
  assert(status == 0 || length > 0 || strcmp(command->name, "diff") == 0);
  free(text);
  return status;
}

int drive(const char *line, enum form form) {
  char copy[256], *words[16], *rest = copy;
  int count = 0;
  snprintf(copy, sizeof copy, "%s", line);
  while ((words[count] = strsep(&rest, " ")) != NULL) {
    for (int which = INPUT; which <= OTHER; which++)
      if (strcmp(words[count], inputs[which].word) == 0)
        words[count] = inputs[which].path;
    count++;
  }
  const struct command *command = commands;
  while (strcmp(command->name, copy) != 0)
    command = command->next;

  rewind(stdout);
  int is_empty = ftruncate(STDOUT_FILENO, 0) == 0;
  assert(is_empty);
  int status = run_with_messages_checked(command, count, words);
  if (status == 0)
    check_output(form);
  return status;
}
