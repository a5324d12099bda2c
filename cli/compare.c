/* strm compare: one program under every engine. */
#include <stdlib.h>
#include <string.h>

#include "cli/reports/engines.h"
#include "cli/scores.h"
#include "cli/styles.h"
#include "cli/subject.h"
#include "strm_buffer.h"

enum {
  DEFAULT_RUNS = 5,
  DEFAULT_SECONDS = 30,
  TITLE_BYTES = 90,
};

static void set_title(struct scores *scores, const struct arguments *args,
                      const struct invocation *invocation) {
  strm_buffer words = {0};
  char *const *word = args->program != NULL ? args->program : &invocation->own_argv[3];
  for (; *word != NULL; word++)
    strm_buffer_printf(&words, "%s%s", words.length > 0 ? " " : "", *word);
  text_safe(scores->title, TITLE_BYTES, words.bytes, words.length);
  strm_buffer_free(&words);
}

static int run(const struct arguments *args) {
  int runs = (int)option_number(args, "runs", 1, 10000, DEFAULT_RUNS);
  if (option_text(args, "styles") != NULL)
    return run_compare_styles(args, runs, DEFAULT_SECONDS);
  if (option_text(args, "engine") != NULL)
    usage_error(args, "--engine goes with --styles; a program is run on every engine");
  struct invocation invocation;
  int status = read_invocation(args, DEFAULT_SECONDS, &invocation);
  if (status != 0)
    return status;
  struct output out;
  if (open_scores_output(args, &out) != 0)
    return EXIT_FAILURE;

  struct subject subject;
  struct scores scores;
  bool has_scores = subject_open(&subject, invocation.argv, invocation.seconds, complain) &&
                    compare_engines(&subject, runs, args->program != NULL, &scores);
  subject_close(&subject);
  set_title(&scores, args, &invocation);
  return show_scores(args, &out, has_scores ? &scores : NULL);
}

static const struct command_option options[] = {
    {"eval", 'e', "PROGRAM", "run this text, in place of a file"},
    {"runs", 0, "N", "time N runs on each engine (default 5)"},
    {"timeout", 0, "SECONDS", "call a run hung after this long (default 30)"},
    {"styles", 0, NULL, "compare the four ways to wait, in place of a program"},
    {"engine", 0, "NAME", "with --styles, the engine to use (default fast)"},
    OPTION_OUTPUT,
    OPTION_FORMAT(SCORES_FORMATS),
    {0},
};

COMMAND(.name = "compare", .summary = "check and time a program on every engine",
        .operands = SUBJECT_OPERANDS, .most = 1, .takes_program = 1, .group = GROUP_RUN,
        .options = options,
        .details = "Every run gets the same standard input. A first run on each engine checks the "
                   "output, and counts the runtime's tasks, allocations, lock takes and system "
                   "calls. The timed runs write to /dev/null, and are never traced or seeded.\n\n"
                   "The status is 1 if a run fails or hangs, or if the outputs differ in more than "
                   "the order of their lines.\n\n"
                   "With --styles it runs one job of its own as callbacks, go blocks, coroutines "
                   "and futures, and gives the time for each hop, the memory for each waiting "
                   "stage, and the allocations.",
        .example = "strm compare -e 'stdin | {x -> x.toupper()} | stdout' < big.txt\n"
                   "strm compare -o ladder.png -- ./upper < big.txt\n"
                   "strm compare --styles -o styles.png",
        .run = run)
