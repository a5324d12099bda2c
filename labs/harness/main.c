/* A lab's check program: check STEP VERDICT_FILE PASSWORD. `strm lab` builds and runs it. */
#include <signal.h>

#include "labs/harness/lab.h"
#include "labs/harness/verdict.h"

enum {
  MOST_STEPS = 16
};

static struct {
  const char *name;
  void (*run)(void);
} steps[MOST_STEPS];
static int step_count;

void lab_add_step(const char *name, void (*step)(void)) {
  if (step_count < MOST_STEPS) {
    steps[step_count].name = name;
    steps[step_count++].run = step;
  }
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  setvbuf(stdout, NULL, _IONBF, 0); /* a student's printf must get out before a crash */
  signal(SIGPIPE, SIG_IGN);
  verdict_prepare(argv[2], argv[3]);
  for (int i = 0; i < step_count; i++) {
    if (strcmp(steps[i].name, argv[1]) == 0) {
      watch_start();
      steps[i].run();
      verdict_pass();
    }
  }
  fail("lab.json names steps of check.c", "check.c has no STEP(%s)", argv[1]);
}
