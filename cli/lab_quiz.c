/* strm lab quiz: questions about a generated pipeline. */
#include <time.h>
#include <unistd.h>

#include "cli/command.h"
#include "labs/tool/quiz.h"
#include "labs/tool/quiz_pipeline.h"

static uint64_t seed_of(const struct arguments *args) {
  uint64_t state = (uint64_t)time(NULL) << 22 ^ (uint64_t)getpid();
  return option_number(args, "seed", 0, UINT64_MAX, quiz_random(&state, 1000000));
}

static int run(const struct arguments *args) {
  return quiz_ask(seed_of(args), option_text(args, "answers") != NULL);
}

static const struct command_option options[] = {
    {"seed", 0, "N", "ask this quiz, not one chosen at random"},
    {"answers", 0, NULL, "print the questions with their answers, and ask nothing"},
    {0}};

COMMAND(.name = "lab quiz", .summary = "ask what is pushed, run or queued next",
        .group = GROUP_LEARN, .options = options,
        .details = "The answers come from a trace of a real run. Yours are read from standard "
                   "input, one letter a line. The exit status is 0 if all are right.",
        .example = "strm lab quiz --seed 42", .run = run)

static int run_pipeline(const struct arguments *args) {
  return quiz_run(seed_of(args));
}

COMMAND(.name = "quiz-run", .summary = "run a quiz's pipeline, so that it can be traced",
        .group = GROUP_HIDDEN, .options = options,
        .example = "STRM_TRACE=quiz.trace strm quiz-run --seed 42", .run = run_pipeline)
