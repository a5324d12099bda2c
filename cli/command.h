/* The frame of the `strm` command. Each subcommand is one file with one table:
 *
 *   COMMAND(.name = "log", .summary = "list the events of a trace", .operands = "TRACE",
 *           .least = 1, .most = 1, .options = options, .example = "strm log run.trace",
 *           .run = run)
 *
 * The parser, --help, the man page and the shell completion are all made from these tables. */
#ifndef STRM_COMMAND_H
#define STRM_COMMAND_H

#include <stdint.h>

/* Wrong usage, or a program that does not compile. The others are EXIT_SUCCESS and EXIT_FAILURE. */
#define EXIT_USAGE 2

#define MAX_OPTIONS 16

struct command_option {
  const char *name; /* without the dashes; NULL ends a table */
  char letter;      /* or 0 */
  /* NULL for a switch. Otherwise what to call its value, as "FILE", or the only values allowed,
   * as "step|time". */
  const char *value;
  const char *help;
};

struct arguments {
  const struct command *command;
  char **operands; /* ends with NULL */
  int count;
  char **program; /* with takes_program, what follows "--", ending with NULL; else NULL */
  const char *values[MAX_OPTIONS];
};

/* The headings that `strm --help` lists commands under. */
enum command_group {
  GROUP_SHOW,
  GROUP_RUN,
  GROUP_LEARN,
  GROUP_HIDDEN,
};

struct command {
  const char *name;     /* one word, or two as in "lab check" */
  const char *summary;  /* a few words in lower case, with no full stop */
  const char *operands; /* for the usage line, as "TRACE [TRACE]"; may be NULL */
  int least, most;      /* how many operands it takes */
  int takes_program;    /* "-- COMMAND..." goes to `program`, and not to the operands */
  enum command_group group;
  const struct command_option *options; /* may be NULL */
  const char *details;                  /* paragraphs for --help and the man page; may be NULL */
  const char *example;                  /* one command a line */
  int (*run)(const struct arguments *args); /* returns the exit status */
  struct command *next;                     /* by group, then by name */
};

extern struct command *commands;
extern const char *const group_titles[GROUP_HIDDEN];

void command_register(struct command *command);

/* Registers a command. A file may have several. */
#define COMMAND(...) COMMAND_NUMBERED(__COUNTER__, __VA_ARGS__)
#define COMMAND_NUMBERED(number, ...) COMMAND_DEFINE(number, __VA_ARGS__)
#define COMMAND_DEFINE(number, ...)                                                                \
  __attribute__((constructor)) static void register_##number(void) {                               \
    static struct command command = {__VA_ARGS__};                                                 \
    command_register(&command);                                                                    \
  }

/* Ends a run that only printed help. Returns the exit status, after a message if that is not 0. */
int finish_help(void);

/* Parses the words after the command's name, which is argv[0], and runs it. */
int command_run(const struct command *command, int argc, char **argv);

/* Prints "strm NAME: message" and where to find help, and exits with EXIT_USAGE. */
void usage_error(const struct arguments *args, const char *format, ...)
    __attribute__((format(printf, 2, 3), noreturn));

/* The option's value, "" for a switch that was given, or NULL if it was not given. */
const char *option_text(const struct arguments *args, const char *name);

/* A whole number from `least` to `most`, or `fallback` if the option was not given. */
uint64_t option_number(const struct arguments *args, const char *name, uint64_t least,
                       uint64_t most, uint64_t fallback);

/* Which of "a|b|c" was chosen, from 0. The first is the default. */
int option_choice(const struct arguments *args, const char *name);

/* The row of the command's table, or NULL. */
const struct command_option *option_named(const struct command *command, const char *name);

/* Where `word` stands in "a|b|c", from 0, or -1. */
int choice_index(const char *choices, const char *word);

#endif
