/* Hidden commands that write the man page and the bash completion from the commands' tables. */
#include "cli/view.h"
#include "variants/engines/engines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const variables[][2] = {
    {"STRM_TRACE", "Record any program that links the library to this file. The value - prints the "
                   "events to standard error as they happen."},
    {"STRM_TRACE_LIMIT", "The size at which recording stops, as 50000, 64M or 2G. The default is "
                         "1G."},
    {"STRM_TRACE_ITEMS", "0 leaves the text of items, and the bytes written, out of the trace."},
    {"STRM_ENGINE", "The engine that runs the program. The default is reference."},
    {"STRM_SEED", "Run on the schedule that this number decides."},
    {"STRM_STACK_REPORT", "1 prints how much stack each coroutine has used, when it ends."},
    {"STRM_SWITCH", "ucontext has coroutines switch with the portable code."},
    {"NO_COLOR", "Show no colour, even on a terminal."},
};

/* ---- The man page ---- */

static void put_roff(FILE *file, const char *before, const char *text, const char *after) {
  fputs(before, file);
  for (const char *c = text; *c != '\0'; c++) {
    if (*c == '.' && (c == text || c[-1] == '\n'))
      fputs("\\&", file);
    const char *special = *c == '\\'   ? "\\e"
                          : *c == '-'  ? "\\-"
                          : *c == '\'' ? "\\(aq"
                          : *c == '`'  ? "\\(ga"
                                       : NULL;
    if (special != NULL)
      fputs(special, file);
    else
      fputc(*c, file);
  }
  fputs(after, file);
}

static void put_option(FILE *file, const struct command_option *option) {
  fputs(".TP\n", file);
  if (option->letter != 0)
    fprintf(file, "\\fB\\-%c\\fR, ", option->letter);
  put_roff(file, "\\fB\\-\\-", option->name, "\\fR");
  if (option->value != NULL)
    put_roff(file, " \\fI", option->value, "\\fR");
  put_roff(file, "\n", option->help, "\n");
}

static void put_command(FILE *file, const struct command *command) {
  put_roff(file, ".SS strm ", command->name, command->options[0].name ? " [OPTION...] " : " ");
  put_roff(file, "", command->operands != NULL ? command->operands : "", "\n");
  fprintf(file, "%c", toupper(command->summary[0]));
  put_roff(file, "", command->summary + 1, ".\n");
  if (command->details != NULL)
    put_roff(file, "", command->details, "\n");
  for (const struct command_option *option = command->options; option->name != NULL; option++)
    put_option(file, option);
  put_roff(file, ".PP\nExample:\n.RS\n.EX\n", command->example, "\n.EE\n.RE\n");
}

static void put_man_page(FILE *file) {
  enum command_group group = GROUP_HIDDEN;
  fputs(".\\\" -*- coding: UTF-8 -*-\n.TH STRM 1 \"\" \"strm " STRM_VERSION "\"\n"
        ".SH NAME\nstrm \\- an event loop that shows its own work\n"
        ".SH SYNOPSIS\n.B strm\n.I COMMAND\n[\\fIOPTION\\fR...] [\\fIOPERAND\\fR...]\n"
        ".SH DESCRIPTION\nRuns a pipeline, records every push and exec of its event loop, and "
        "turns the record into text and pictures.\nOptions may stand before or after operands.\n",
        file);
  for (const struct command *c = commands; c != NULL && c->group != GROUP_HIDDEN; c = c->next) {
    if (c->group != group)
      put_roff(file, ".SH ", group_titles[c->group], "\n");
    group = c->group;
    put_command(file, c);
  }
  fputs(".SH ENGINES\nEach changes one thing in the one before.\n", file);
  for (size_t i = 0; i < strm_ladder_height; i++) {
    put_roff(file, ".TP\n.B ", strm_ladder[i].name, "\n");
    put_roff(file, "", strm_ladder[i].change, "\n");
  }
  fputs(".SH ENVIRONMENT\n", file);
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    put_roff(file, ".TP\n.B ", variables[i][0], "\n");
    put_roff(file, "", variables[i][1], "\n");
  }
  fputs(".SH EXIT STATUS\n0 for success; 1 for a failed run, check or comparison; 2 for wrong "
        "usage or a program that does not compile.\n"
        ".SH SEE ALSO\nThe manual, with the pipeline notation, the C library and examples, is in\n"
        ".IR PREFIX /share/doc/strm.\n",
        file);
}

/* ---- The completion ---- */

static void put_choices(FILE *file, const struct command *command,
                        const struct command_option *option) {
  int is_engine = strcmp(option->name, "engine") == 0;
  if (!is_engine && (option->value == NULL || strchr(option->value, '|') == NULL))
    return;
  fprintf(file, "  '%s '*'--%s '*) [[ $before == --%s ]] && words='%s", command->name, option->name,
          option->name, is_engine ? "" : option->value);
  for (size_t i = 0; is_engine && i < strm_ladder_height; i++)
    fprintf(file, "|%s", strm_ladder[i].name);
  fputs("' ;;&\n", file);
}

/* Writes a branch of `case` for each option that has choices, and one for the options. */
static void put_cases(FILE *file, const struct command *command) {
  const struct command_option *option;
  for (option = command->options; option->name != NULL; option++)
    put_choices(file, command, option);
  fprintf(file, "  '%s '*) [[ $word == -* ]] && words='--help", command->name);
  for (option = command->options; option->name != NULL; option++)
    fprintf(file, "|--%s", option->name);
  fputs("' ;;&\n", file);
  const char *space = strchr(command->name, ' ');
  int family = (int)strcspn(command->name, " ");
  fprintf(file, "  '') words+='|%.*s' ;;&\n", family, command->name);
  if (space != NULL)
    fprintf(file, "  '%.*s ') words+='|%s' ;;&\n", family, command->name, space + 1);
}

static void put_completion(FILE *file) {
  fputs("# bash completion for strm. Where it has no words to offer, bash offers files.\n"
        "_strm() {\n"
        "  local word=$2 before=$3 words='' typed='' i\n"
        "  for ((i = 1; i < COMP_CWORD; i++)); do typed+=\"${COMP_WORDS[i]} \"; done\n"
        "  typed=${typed#help }\n"
        "  [[ $word == = ]] && word=\n"
        "  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "  case $typed in\n",
        file);
  for (const struct command *c = commands; c != NULL && c->group != GROUP_HIDDEN; c = c->next)
    put_cases(file, c);
  fputs("  esac\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$word\")\n"
        "}\n"
        "complete -o default -F _strm strm\n",
        file);
}

static int write_with(const struct arguments *args, void (*put)(FILE *file)) {
  struct output out;
  if (open_output(args, &out) != 0)
    return EXIT_FAILURE;
  put(out.file);
  return output_close(&out, 0) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_man_page(const struct arguments *args) {
  return write_with(args, put_man_page);
}

static int run_completion(const struct arguments *args) {
  return write_with(args, put_completion);
}

COMMAND(.name = "man-page", .summary = "print the man page", .group = GROUP_HIDDEN,
        .example = "strm man-page | man -l -", .run = run_man_page)

COMMAND(.name = "bash-completion", .summary = "print the completion for bash",
        .group = GROUP_HIDDEN, .example = "source <(strm bash-completion)", .run = run_completion)
