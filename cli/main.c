/* The `strm` command: finds the subcommand that the first words name, and runs it. */
#include "cli/command.h"
#include "queue/memory.h"
#include "viz/output.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Returns how many of `words` spell the command's name, or 0 if they do not. */
static int words_matched(const struct command *command, char **words) {
  size_t first = strcspn(command->name, " ");
  if (strlen(words[0]) != first || strncmp(command->name, words[0], first) != 0)
    return 0;
  if (command->name[first] == '\0')
    return 1;
  return words[1] != NULL && strcmp(command->name + first + 1, words[1]) == 0 ? 2 : 0;
}

/* Returns 1 for a command such as "lab check", if `family` is "lab". */
static int is_in_family(const struct command *command, const char *family) {
  size_t length = strlen(family);
  return strncmp(command->name, family, length) == 0 && command->name[length] == ' ';
}

static int is_family(const char *word) {
  for (const struct command *command = commands; command != NULL; command = command->next)
    if (is_in_family(command, word))
      return 1;
  return 0;
}

static int is_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

/* Lists every command, or only those of `family` if that is not NULL. */
static void list_commands(FILE *to, const char *family) {
  enum command_group group = GROUP_HIDDEN;
  fprintf(to, "Usage: strm %s%sCOMMAND [OPTION...] [OPERAND...]\n", family ? family : "",
          family ? " " : "");
  if (family == NULL)
    fputs("An event loop that shows its own work: run a program, record it, and draw it.\n", to);
  for (const struct command *command = commands; command != NULL; command = command->next) {
    if (command->group == GROUP_HIDDEN || (family != NULL && !is_in_family(command, family)))
      continue;
    if (command->group != group)
      fprintf(to, "\n%s:\n", group_titles[command->group]);
    group = command->group;
    fprintf(to, "  %-13s %s\n", command->name, command->summary);
  }
  if (family == NULL)
    fputs("\nExample:\n"
          "  echo hello | strm run --trace run.trace -e 'stdin | stdout'\n"
          "  strm log --queue run.trace\n"
          "\nSTRM_TRACE=FILE records any C program that links the library.",
          to);
  fputs("\n`strm COMMAND --help` describes one command.\n", to);
}

/* Names the commands that there are: those of the family, or the first word of each. */
static int unknown_command(const char *word, const char *family) {
  char known[512] = "";
  const char *last = "";
  for (const struct command *command = commands; command != NULL; command = command->next) {
    if (command->group == GROUP_HIDDEN || (family != NULL && !is_in_family(command, family)))
      continue;
    const char *name = command->name + (family != NULL ? strlen(family) + 1 : 0);
    size_t length = strcspn(name, " "), used = strlen(known);
    if (strcspn(last, " ") != length || strncmp(last, name, length) != 0)
      snprintf(known + used, sizeof known - used, "%s%.*s", used ? ", " : "", (int)length, name);
    last = name;
  }
  complain("unknown %s '%s'; the commands are %s", word[0] == '-' ? "option" : "command", word,
           known);
  return EXIT_USAGE;
}

static int dispatch(int count, char **words) {
  const struct command *best = NULL;
  int taken = 0;
  for (const struct command *command = commands; command != NULL; command = command->next) {
    int matched = words_matched(command, words);
    if (matched > taken) {
      best = command;
      taken = matched;
    }
  }
  if (best != NULL)
    return command_run(best, count - taken + 1, words + taken - 1);
  if (!is_family(words[0]))
    return unknown_command(words[0], NULL);
  if (count > 1 && !is_help(words[1]))
    return unknown_command(words[1], words[0]);
  list_commands(count > 1 ? stdout : stderr, words[0]);
  return count > 1 ? finish_help() : EXIT_USAGE;
}

/* If it got NULL, Jansson would leave a value out and go on. */
static void *allocate_for_json(size_t size) {
  return strm_or_exit(malloc(size));
}

int main(int argc, char **argv) {
  json_set_alloc_funcs(allocate_for_json, free);
  if (argc < 2) {
    list_commands(stderr, NULL);
    return EXIT_USAGE;
  }
  if (strcmp(argv[1], "--version") == 0) {
    puts("strm " STRM_VERSION);
    return finish_help();
  }
  if (!is_help(argv[1]))
    return dispatch(argc - 1, argv + 1);
  if (argc == 2) {
    list_commands(stdout, NULL);
    return finish_help();
  }
  /* `strm help lab check` is `strm lab check --help`. */
  memmove(argv + 1, argv + 2, (size_t)(argc - 2) * sizeof *argv);
  argv[argc - 1] = "--help";
  return dispatch(argc - 1, argv + 1);
}
