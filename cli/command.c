/* The list of commands, and the parsing of one command's arguments from its table. */
#include "cli/command.h"

#include "queue/memory.h"
#include "viz/output.h"
#include "viz/text.h"

#include <argp.h>
#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* argp knows an option by its letter, or else by a number that is no letter. */
#define FIRST_KEY 256

struct command *commands;

const char *const group_titles[GROUP_HIDDEN] = {
    [GROUP_SHOW] = "Look at a trace",
    [GROUP_RUN] = "Run a program",
    [GROUP_LEARN] = "Take the course",
};

static int comes_before(const struct command *a, const struct command *b) {
  return a->group != b->group ? a->group < b->group : strcmp(a->name, b->name) < 0;
}

void command_register(struct command *command) {
  static const struct command_option none[] = {{0}};
  struct command **place = &commands;
  while (*place != NULL && comes_before(*place, command))
    place = &(*place)->next;
  if (command->options == NULL)
    command->options = none;
  command->next = *place;
  *place = command;
}

void usage_error(const struct arguments *args, const char *format, ...) {
  char message[512], safe[TEXT_ROOM(sizeof message)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "strm %s: %s (see `strm %s --help`)\n", args->command->name,
          text_safe(safe, sizeof safe, message, strlen(message)), args->command->name);
  exit(EXIT_USAGE);
}

int finish_help(void) {
  struct output out = {.file = stdout, .name = "standard output"};
  return output_close(&out, 0) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* ---- Reading options ---- */

const struct command_option *option_named(const struct command *command, const char *name) {
  for (const struct command_option *option = command->options; option->name != NULL; option++)
    if (strcmp(option->name, name) == 0)
      return option;
  return NULL;
}

const char *option_text(const struct arguments *args, const char *name) {
  const struct command_option *option = option_named(args->command, name);
  return option != NULL ? args->values[option - args->command->options] : NULL;
}

uint64_t option_number(const struct arguments *args, const char *name, uint64_t least,
                       uint64_t most, uint64_t fallback) {
  const char *text = option_text(args, name);
  if (text == NULL)
    return fallback;
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)text[0]) || *end != '\0')
    usage_error(args, "--%s needs a whole number, not '%s'", name, text);
  if (errno != 0 || number < least || number > most)
    usage_error(args, "--%s must be from %" PRIu64 " to %" PRIu64 ", not %s", name, least, most,
                text);
  return number;
}

int choice_index(const char *choices, const char *word) {
  for (int index = 0;; index++) {
    size_t length = strcspn(choices, "|");
    if (strlen(word) == length && strncmp(choices, word, length) == 0)
      return index;
    if (choices[length] == '\0')
      return -1;
    choices += length + 1;
  }
}

int option_choice(const struct arguments *args, const char *name) {
  const char *text = option_text(args, name);
  return text != NULL ? choice_index(option_named(args->command, name)->value, text) : 0;
}

/* ---- Parsing ---- */

static int key_of(const struct command *command, int index) {
  char letter = command->options[index].letter;
  return letter != 0 ? letter : FIRST_KEY + index;
}

static void set_option(struct arguments *args, int index, const char *value) {
  const struct command_option *option = &args->command->options[index];
  if (value != NULL && strchr(option->value, '|') && choice_index(option->value, value) < 0)
    usage_error(args, "--%s is one of %s, not '%s'", option->name, option->value, value);
  args->values[index] = value != NULL ? value : "";
}

/* Leaves out argp's note on mandatory arguments, which tells a beginner nothing. */
static char *filter_help(int key, const char *text, void *input) {
  (void)input;
  return key == ARGP_KEY_HELP_DUP_ARGS_NOTE ? NULL : (char *)text;
}

static void print_help(const struct command *command, const struct argp_state *state) {
  argp_state_help(state, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC | ARGP_HELP_LONG);
  puts("\nExample:");
  for (const char *line = command->example; *line != '\0'; line += *line == '\n') {
    int length = (int)strcspn(line, "\n");
    printf("  %.*s\n", length, line);
    line += length;
  }
}

static error_t parse_option(int key, char *value, struct argp_state *state) {
  struct arguments *args = state->input;
  for (int index = 0; args->command->options[index].name != NULL; index++) {
    if (key == key_of(args->command, index)) {
      set_option(args, index, value);
      return 0;
    }
  }
  if (key == ARGP_KEY_ARG) {
    args->operands[args->count++] = value;
    return 0;
  }
  if (key == 'h') {
    print_help(args->command, state);
    exit(finish_help());
  }
  /* getopt has already named a wrong option in one line; this stops argp from adding a second. */
  if (key == ARGP_KEY_INIT)
    state->err_stream = NULL;
  return ARGP_ERR_UNKNOWN;
}

/* The operands are gathered at the front of argv, over words that have been read. */
static void parse_words(struct arguments *args, int argc, char **argv) {
  const struct command *command = args->command;
  struct argp_option options[MAX_OPTIONS + 2] = {{"help", 'h', NULL, 0, "show this help", -1}};
  for (int index = 0; command->options[index].name != NULL; index++) {
    const struct command_option *option = &command->options[index];
    assert(index < MAX_OPTIONS);
    options[index + 1] = (struct argp_option){
        option->name, key_of(command, index), option->value, 0, option->help, 1};
  }
  char doc[4096];
  snprintf(doc, sizeof doc, "%c%s.\v%s", toupper(command->summary[0]), command->summary + 1,
           command->details != NULL ? command->details : "");
  struct argp argp = {.options = options,
                      .parser = parse_option,
                      .args_doc = command->operands,
                      .doc = doc,
                      .help_filter = filter_help};
  args->operands = argv + 1;
  error_t error = argp_parse(&argp, argc, argv, ARGP_NO_HELP | ARGP_IN_ORDER, NULL, args);
  if (error == ENOMEM)
    strm_or_exit(NULL);
  if (error != 0)
    exit(EXIT_USAGE);
  args->operands[args->count] = NULL;
}

/* Ends the arguments at "--", and returns how many stand before it. */
static int split_off_program(struct arguments *args, int argc, char **argv) {
  for (int index = 1; index < argc; index++) {
    if (strcmp(argv[index], "--") != 0)
      continue;
    if (index + 1 == argc)
      usage_error(args, "a command must follow --");
    argv[index] = NULL;
    args->program = argv + index + 1;
    return index;
  }
  return argc;
}

int command_run(const struct command *command, int argc, char **argv) {
  static char name[64];
  struct arguments args = {.command = command};
  snprintf(name, sizeof name, "strm %s", command->name);
  argv[0] = name;
  if (command->takes_program)
    argc = split_off_program(&args, argc, argv);
  parse_words(&args, argc, argv);
  if (args.count < command->least)
    usage_error(&args, "expected %s", command->operands);
  if (args.count > command->most)
    usage_error(&args, "unexpected operand '%s'", args.operands[command->most]);
  return command->run(&args);
}
