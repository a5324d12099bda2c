/* strm explore: one program under many seeds. */
#include <errno.h>
#include <limits.h>

#include "cli/program.h"
#include "cli/reports/outcomes.h"
#include "cli/reports/wording.h"
#include "cli/subject.h"
#include "cli/view.h"
#include "core/engine.h"
#include "variants/engines/engines.h"

enum {
  DEFAULT_RUNS = 200,
  MOST_RUNS = 100000,
  DEFAULT_SECONDS = 5,
};

static void add_words(strm_buffer *text, char *const *words) {
  for (; *words != NULL; words++) {
    strm_buffer_printf(text, " ");
    word_for_shell(text, *words);
  }
}

/* Returns false if the run had an input that no redirection would give again. */
static bool add_input(strm_buffer *text, const struct subject *subject) {
  char path[PATH_MAX];
  if (subject->input_size == 0) {
    strm_buffer_printf(text, " < /dev/null");
    return true;
  }
  if (subject->copied_input != NULL || subject->input_start != 0 ||
      realpath("/dev/stdin", path) == NULL)
    return false;
  strm_buffer_printf(text, " < ");
  word_for_shell(text, path);
  return true;
}

/* The engine goes unsaid if it is the default, both here and in the user's shell. */
static void word_command(strm_buffer *before, strm_buffer *after, const struct arguments *args,
                         const struct invocation *invocation) {
  const char *usual = getenv("STRM_ENGINE");
  bool names_engine = strcmp(strm_engine_name, "reference") != 0 ||
                      (usual != NULL && *usual != '\0' && strcmp(usual, "reference") != 0);
  if (args->program != NULL) {
    strm_buffer_printf(before, "STRM_SEED=");
    if (names_engine)
      strm_buffer_printf(after, " STRM_ENGINE=%s", strm_engine_name);
    add_words(after, args->program);
    return;
  }
  word_for_shell(before, program_invocation_name);
  strm_buffer_printf(before, " run --seed ");
  if (names_engine)
    strm_buffer_printf(after, " --engine %s", strm_engine_name);
  bool is_plain_file = args->count == 1 && args->operands[0][0] != '-';
  add_words(after, is_plain_file ? args->operands : &invocation->own_argv[2]);
}

static void report(const struct arguments *args, const struct invocation *invocation,
                   const struct exploration *exploration, struct output *out) {
  strm_buffer before = {0}, after = {0};
  word_command(&before, &after, args, invocation);
  bool has_input = add_input(&after, exploration->subject);
  struct replay_command replay = {before.bytes, after.bytes, .lacks_input = !has_input};
  if (output_is(out, "json"))
    exploration_write_json(exploration, &replay, out->file);
  else
    exploration_write_text(exploration, &replay, out->file);
  strm_buffer_free(&before);
  strm_buffer_free(&after);
}

static int run(const struct arguments *args) {
  const char *engine = option_text(args, "engine");
  const char *complaint = engine != NULL ? strm_use_engine(engine) : NULL;
  if (complaint != NULL)
    usage_error(args, "%s", complaint);
  struct subject subject;
  struct exploration exploration = {
      .subject = &subject,
      .engine = strm_engine_name,
      .first_seed = option_number(args, "seed", 0, INT64_MAX - MOST_RUNS, 1),
      .runs_wanted = option_number(args, "runs", 1, MOST_RUNS, DEFAULT_RUNS)};
  struct invocation invocation;
  int status = read_invocation(args, DEFAULT_SECONDS, &invocation);
  if (status != 0)
    return status;
  struct output out;
  if (open_output(args, &out) != 0)
    return EXIT_FAILURE;

  bool has_outcomes = subject_open(&subject, invocation.argv, invocation.seconds, complain) &&
                      explore_seeds(&exploration);
  if (has_outcomes)
    report(args, &invocation, &exploration, &out);
  subject_close(&subject);
  free(exploration.outcomes);
  status = output_close(&out, has_outcomes ? 0 : -1);
  return status == 0 && exploration_is_sound(&exploration) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct command_option options[] = {
    OPTION_PROGRAM,
    {"runs", 0, "N", "try N seeds (default 200)"},
    {"seed", 0, "N", "begin with this seed (default 1)"},
    {"engine", 0, "ENGINE", "run on this engine (default: STRM_ENGINE, or reference)"},
    {"timeout", 0, "SECONDS", "call a run hung after this long (default 5)"},
    OPTION_FORMAT("text|json"),
    {0},
};

COMMAND(.name = "explore", .summary = "look for schedules that change a program's result",
        .operands = SUBJECT_OPERANDS, .most = 1, .takes_program = 1, .group = GROUP_RUN,
        .options = options,
        .details = "Every run gets the same standard input and another seed. The seed decides when "
                   "descriptors are ready, how many bytes each read and write moves, and how fast "
                   "time passes. Each distinct outcome (an output, a failure, a crash or a hang) "
                   "is listed with a command that replays its shortest run.\n\n"
                   "The status is 0 only if there is one outcome, and it is a success.",
        .example = "strm explore -e 'stdin | stdout; seq(3) | stdout' < names.txt\n"
                   "strm explore --runs 1000 -- ./greet greeting.txt < names.txt",
        .run = run)
