/* Measures the job of variants/runner/rally.h. Each figure is the difference between two whole
 * runs, of which one has more hops or more stages, so the cost of starting the program falls out.
 */
#include "cli/reports/styles.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "strm_buffer.h"
#include "strm_trace.h"
#include "variants/runner/subject.h"

enum {
  STYLES = STRM_STYLE_WAKER + 1,
  HOPS = 1000000,
  FEW = 2, /* stages */
  MANY = 100000,
  MANY_COROUTINES = 10000, /* the kernel limits the number of guarded stacks */
};

enum {
  HOP_TIME,
  STAGE_MEMORY,
  STAGE_ALLOCATIONS,
  HOP_ALLOCATIONS,
};

static const struct score_column columns[] = {
    [HOP_TIME] = {"hop_ns", "time a hop", SCORE_NS, .has_spread = true},
    [STAGE_MEMORY] = {"bytes_per_stage", "memory a stage", .unit = SCORE_BYTES},
    [STAGE_ALLOCATIONS] = {"allocations_per_stage", "allocations a stage", .unit = SCORE_COUNT},
    [HOP_ALLOCATIONS] = {"allocations_per_hop", "allocations a hop", .unit = SCORE_COUNT},
    {0},
};

static const struct {
  char *name;
  const char *note;
} styles[STYLES] = {
    [STRM_STYLE_CALLBACK] = {"callback", "keeps its place by hand"},
    [STRM_STYLE_MACHINE] = {"machine", "in the slots of a go block"},
    [STRM_STYLE_COROUTINE] = {"coroutine", "on a stack of its own"},
    [STRM_STYLE_WAKER] = {"waker", "in a future that is polled"},
};

struct session {
  const struct style_trial *trial;
  struct scores *scores;
  struct subject subject;
  char *argv[9];
  const char *style;
  char stages[24], hops[24];
};

static void choose_job(struct session *s, enum strm_style style, uint64_t stages, uint64_t hops) {
  s->style = s->argv[3] = styles[style].name;
  snprintf(s->stages, sizeof s->stages, "%" PRIu64, stages);
  snprintf(s->hops, sizeof s->hops, "%" PRIu64, hops);
}

static bool has_failed(struct session *s, const struct child_result *result,
                       const struct head *errors) {
  if (!child_succeeded(result))
    complain("the %s style %s%s%.*s", s->style, child_describe(&s->subject.child, result).text,
             errors->length > 0 ? ": " : "", (int)errors->length, errors->bytes);
  return !child_succeeded(result);
}

/* Runs the job with its work counted, and checks that the number has made every hop. */
static bool observe(struct session *s, enum strm_style style, uint64_t stages, uint64_t hops,
                    struct observation *seen) {
  choose_job(s, style, stages, hops);
  if (!subject_observe(&s->subject, s->trial->engine, NULL, seen) ||
      has_failed(s, &seen->result, &seen->errors))
    return false;
  struct head expected;
  expected.length = snprintf(expected.bytes, sizeof expected.bytes, "%s\n", s->hops);
  if (!head_equals(&seen->output, &expected))
    complain("the %s style did not count to %s", s->style, s->hops);
  return head_equals(&seen->output, &expected);
}

static struct score share_of(uint64_t more, uint64_t less, uint64_t count) {
  return score_of(round(fdim((double)more, (double)less) / (double)count));
}

static bool count_style(struct session *s, enum strm_style style) {
  struct score *cells = scores_add_row(s->scores, styles[style].name, styles[style].note)->cells;
  uint64_t many = style == STRM_STYLE_COROUTINE ? MANY_COROUTINES : MANY;
  struct observation idle, busy, crowded;
  if (!observe(s, style, FEW, 0, &idle) || !observe(s, style, FEW, HOPS / 10, &busy) ||
      !observe(s, style, FEW + many, 0, &crowded))
    return false;
  cells[STAGE_MEMORY] = share_of(crowded.result.peak_memory, idle.result.peak_memory, many);
  cells[STAGE_ALLOCATIONS] = share_of(crowded.counts.allocations, idle.counts.allocations, many);
  cells[HOP_ALLOCATIONS] = share_of(busy.counts.allocations, idle.counts.allocations, HOPS / 10);
  return true;
}

static bool time_hop(struct session *s, enum strm_style style, double *ns) {
  struct child_result results[2];
  for (int i = 0; i < 2; i++) {
    struct head errors;
    choose_job(s, style, FEW, i * HOPS);
    results[i] = subject_time(&s->subject, s->trial->engine, &errors);
    if (has_failed(s, &results[i], &errors))
      return false;
  }
  *ns = fdim((double)results[1].ns, (double)results[0].ns) / HOPS;
  return true;
}

/* The styles take turns, so that a slow spell of the machine falls on all alike. */
static bool time_styles(struct session *s) {
  int runs = s->trial->runs;
  double *times = strm_allocate(STYLES * runs * sizeof *times);
  bool is_well = true;
  for (int i = 0; i < STYLES * runs && is_well; i++) {
    show_progress(styles[i % STYLES].name, i, STYLES * runs);
    is_well = time_hop(s, i % STYLES, &times[i % STYLES * runs + i / STYLES]);
  }
  show_progress(NULL, 0, 0);
  for (int style = 0; style < STYLES; style++)
    s->scores->rows[style].cells[HOP_TIME] = score_of_samples(&times[style * runs], runs);
  free(times);
  return is_well;
}

bool compare_styles(const struct style_trial *trial, struct scores *scores) {
  *scores = (struct scores){
      .kind = "style",
      .columns = columns,
      .runs = trial->runs,
      .is_sound = true,
      .remarks = "A hop: one of two stages receives a number, and sends the next to the other.\n"
                 "Memory is resident memory, with 100,000 stages waiting (10,000 coroutines).\n"
                 "Every style wrote the same output."};
  snprintf(scores->title, sizeof scores->title, "Four ways to wait, on the %s engine",
           trial->engine);
  struct session s = {
      trial, scores,
      .argv = {trial->command, "rally", "--style", NULL, "--stages", s.stages, "--hops", s.hops}};
  if (freopen("/dev/null", "r", stdin) == NULL) /* or subject_open() would wait for its end */
    return complain("cannot open /dev/null: %s", strerror(errno)) == 0;
  bool is_well = subject_open(&s.subject, s.argv, trial->seconds, complain);
  for (int style = 0; style < STYLES && is_well; style++)
    is_well = count_style(&s, style);
  is_well = is_well && time_styles(&s);
  subject_close(&s.subject);
  return is_well;
}
