/* Lab 10. Each machine runs as a stage on the real loop. */
#include "labs/course/10-machine/machine.h"

#include "labs/harness/lab.h"
#include "trace/hook.h"

struct machine {
  enum terminator (*run_block)(int64_t *slots);
  int64_t slots[SLOT_COUNT];
  bool has_input_ended;
};

/* Runs blocks until the machine parks or is done. */
static void run_machine(strm_stream *strm, void *unused) {
  (void)unused;
  struct machine *machine = strm->data;
  for (int blocks = 0; blocks < 1000; blocks++) {
    enum terminator terminator = machine->run_block(machine->slots);
    strm_value item = strm_int(machine->slots[VALUE]);
    if (terminator == EMIT) {
      strm_emit_value(strm, &item, NULL);
    } else if (terminator == RECV && machine->has_input_ended) {
      machine->slots[VALUE] = NIL;
    } else if (terminator == RECV) {
      TRACE(SUSPEND, .stream = strm->id, .style = STRM_STYLE_MACHINE,
            .state = machine->slots[STATE], .text = "an item", .length = strlen("an item"));
      return;
    } else if (terminator == DONE) {
      strm_close(strm);
      return;
    }
  }
  fail("the machine parks or ends", "it ran 1,000 blocks in a row, and is in block %d.\n%s",
       (int)machine->slots[STATE],
       machine->has_input_ended ? "The input has ended: after a RECV, test VALUE for NIL."
                                : "Set STATE before you return.");
}

static void resume_with(strm_stream *strm, int64_t value) {
  struct machine *machine = strm->data;
  TRACE(RESUME, .stream = strm->id, .style = STRM_STYLE_MACHINE, .state = machine->slots[STATE]);
  machine->slots[VALUE] = value;
  machine->has_input_ended = value == NIL;
  run_machine(strm, NULL);
}

static void take_item(strm_stream *strm, void *item) {
  resume_with(strm, strtoll(((strm_value *)item)->as.plain, NULL, 10));
}

static void take_end(strm_stream *strm) {
  resume_with(strm, NIL);
}

static void note_number(strm_stream *strm, void *item) {
  note("%s%lld", (char *)strm->data, (long long)((strm_value *)item)->as.integer);
}

static void add_pipeline(enum terminator (*run_block)(int64_t *), const char *const *input,
                         const char *mark) {
  static const struct strm_stage stage = {.end = take_end};
  struct machine *machine = strm_allocate(sizeof *machine);
  *machine = (struct machine){.run_block = run_block, .slots[STATE] = 1};
  strm_stream *strm = named("machine", strm_value_stream(strm_task_filt, take_item, NULL, machine));
  strm->stage = &stage;
  strm_task_push(strm, run_machine, NULL);
  then(then(word_source(input), strm),
       named("sink", strm_value_stream(strm_task_cons, note_number, NULL, (void *)mark)));
}

STEP(totals) {
  add_pipeline(running_total, (const char *[]){"5", "0", "2", NULL}, "");
  strm_loop();
  expect_text("for 5 0 2 it emits", notes(), "5 5 7",
              "A C local is gone when the block returns, so `total` needs a slot.\n"
              "Only NIL ends the loop; 0 is an item.");
}

STEP(sums_groups) {
  add_pipeline(group_sums, (const char *[]){"2", "10", "20", "1", "7", NULL}, "");
  strm_loop();
  expect_text("for 2 10 20 1 7 it emits", notes(), "30 7",
              "n and sum both cross a recv(), and sum begins again for each group.");
}

STEP(meets_edges) {
  add_pipeline(group_sums, (const char *[]){"0", "3", "0", "4", NULL}, "");
  strm_loop();
  expect_text(
      "for 0 3 0 4 it emits", notes(), "0 4",
      "Test n > 0 before the recv(). If the input ends in a group, the sum still goes out.");
}

STEP(runs_two_at_once) {
  add_pipeline(group_sums, (const char *[]){"2", "1", "2", NULL}, "a");
  add_pipeline(group_sums, (const char *[]){"3", "10", "20", "30", NULL}, "b");
  add_pipeline(running_total, (const char *[]){"1", NULL}, "c");
  add_pipeline(running_total, (const char *[]){"2", NULL}, "d");
  strm_loop();
  expect_text(
      "four machines emit", notes(), "c1 d2 a3 b60",
      "They share whatever is static or global. All of a machine's state goes in its slots.");
}
