/* strm compare --styles, and the hidden command that it times. */
#include "cli/styles.h"

#include <stdlib.h>

#include "cli/reports/styles.h"
#include "cli/scores.h"
#include "cli/subject.h"
#include "lang/lang.h"
#include "variants/engines/engines.h"
#include "variants/runner/rally.h"

int run_compare_styles(const struct arguments *args, int runs, double default_seconds) {
  if (args->count > 0 || args->program != NULL || option_text(args, "eval") != NULL)
    usage_error(args, "--styles runs a job of its own, and takes no program");
  struct arguments own = *args;
  own.program = (char *[]){"/proc/self/exe", NULL};
  struct invocation self;
  read_invocation(&own, default_seconds, &self);
  const char *engine = option_text(args, "engine");
  struct style_trial trial = {self.argv[0], engine != NULL ? engine : "fast", runs, self.seconds};
  const char *complaint = strm_use_engine(trial.engine);
  if (complaint != NULL)
    usage_error(args, "%s", complaint);

  struct output out;
  if (open_scores_output(args, &out) != 0)
    return EXIT_FAILURE;
  struct scores scores;
  return show_scores(args, &out, compare_styles(&trial, &scores) ? &scores : NULL);
}

static int run_go_blocks(uint64_t stages, uint64_t hops) {
  strm_buffer text = {0};
  rally_write_program(&text, stages, hops);
  struct program *program = program_compile("rally", text.bytes, text.length);
  int succeeded = program_run(program, NULL);
  program_free(program);
  strm_buffer_free(&text);
  return succeeded;
}

static int run_rally(const struct arguments *args) {
  enum strm_style style = option_choice(args, "style");
  uint64_t stages = option_number(args, "stages", 2, 10000000, 2);
  uint64_t hops = option_number(args, "hops", 0, INT64_MAX, 10);
  int succeeded =
      style == STRM_STYLE_MACHINE ? run_go_blocks(stages, hops) : rally_run(style, stages, hops);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct command_option options[] = {
    {"style", 0, "callback|machine|coroutine|waker", "how each stage waits"},
    {"stages", 0, "N", "how many stand in the ring (default 2)"},
    {"hops", 0, "N", "how often the number is passed on (default 10)"},
    {0},
};

COMMAND(.name = "rally", .summary = "run the job that compare --styles measures",
        .group = GROUP_HIDDEN, .options = options,
        .example = "STRM_TRACE=- strm rally --style coroutine --hops 3", .run = run_rally)
