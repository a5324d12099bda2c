/* Opens the trace and the output that a command's arguments name. */
#include "cli/view.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct replay *open_trace(const struct arguments *args, int operand) {
  uint64_t from = option_number(args, "from", 0, UINT64_MAX, 0);
  uint64_t to = option_number(args, "to", 0, UINT64_MAX, REPLAY_LAST_STEP);
  if (option_text(args, "step") != NULL) {
    if (option_text(args, "from") != NULL || option_text(args, "to") != NULL)
      usage_error(args, "--step cannot go with --from or --to");
    from = to = option_number(args, "step", 0, UINT64_MAX, 0);
  }
  if (from > to)
    usage_error(args, "--from %" PRIu64 " comes after --to %" PRIu64, from, to);

  struct replay *r = replay_open(args->operands[operand]);
  if (r != NULL && replay_set_window(r, from, to) != 0) {
    replay_close(r);
    return NULL;
  }
  return r;
}

/* Copies the extension of `path` in lower case, with the usual other spellings made one. */
static void copy_extension(char *format, size_t size, const char *path) {
  static const char *const synonyms[][2] = {
      {"txt", "text"}, {"log", "text"}, {"jsonl", "json"}, {"gv", "dot"}, {"htm", "html"}};
  const char *dot = strrchr(basename(path), '.');
  snprintf(format, size, "%s", dot != NULL ? dot + 1 : "");
  for (char *c = format; *c != '\0'; c++)
    *c = (char)tolower((unsigned char)*c);
  for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
    if (strcmp(format, synonyms[i][0]) == 0)
      snprintf(format, size, "%s", synonyms[i][1]);
}

static void choose_format(const struct arguments *args, struct output *out) {
  const struct command_option *option = option_named(args->command, "format");
  const char *chosen = option_text(args, "format"), *path = option_text(args, "output");
  out->format[0] = '\0';
  if (option == NULL)
    return;
  if (chosen != NULL)
    snprintf(out->format, sizeof out->format, "%s", chosen);
  else if (path != NULL)
    copy_extension(out->format, sizeof out->format, path);
  if (out->format[0] == '\0')
    snprintf(out->format, sizeof out->format, "%.*s", (int)strcspn(option->value, "|"),
             option->value);
  if (choice_index(option->value, out->format) < 0)
    usage_error(args, "cannot tell a format from the name '%s'; the formats are %s",
                path != NULL ? path : "", option->value);
}

int open_output(const struct arguments *args, struct output *out) {
  choose_format(args, out);
  return output_open(out, option_text(args, "output"), args->operands);
}

int show_trace(const struct arguments *args,
               int (*show)(struct replay *r, struct output *out, const struct arguments *args)) {
  struct output out;
  struct replay *r = open_trace(args, 0);
  if (r == NULL)
    return EXIT_FAILURE;
  int status = open_output(args, &out);
  if (status == 0) {
    status = show(r, &out, args);
    status = output_close(&out, r->failed ? -1 : status);
  }
  replay_close(r);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
