/* Reads the facts of a quiz out of a real trace. */
#include "labs/tool/quiz_facts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "labs/tool/files.h"
#include "variants/runner/child.h"
#include "viz/output.h"

static void name_task(char name[32], const struct replay_task *task) {
  snprintf(name, 32, "%.14s(%.14s)", task->func->name, task->stream->name);
}

static void add_task(struct quiz_tasks *tasks, const struct replay_task *task) {
  if (tasks->count < MOST_QUIZ_TASKS)
    name_task(tasks->at[tasks->count++], task);
}

static void begin_step(struct quiz_step *step, const struct replay *r) {
  name_task(step->task, r->running);
  step->stream = (int)r->running->stream->id;
  step->kind = r->running->kind;
  step->pushed_in = (int)r->running->push_step;
  add_task(&step->before, r->running);
  for (const struct replay_task *task = r->queue.first; task != NULL; task = task->next)
    add_task(&step->before, task);
}

static int receiver_of(const struct replay_edge *edge) {
  return edge != NULL ? (int)edge->receiver->id : -1;
}

static void read_file_run(struct quiz_facts *facts, struct replay *r) {
  while (replay_next(r) && r->event.kind != STRM_EV_LOOP_END && r->step <= MOST_QUIZ_STEPS) {
    struct quiz_step *step = &facts->at[facts->steps = (int)r->step];
    if (r->event.kind == STRM_EV_EXEC)
      begin_step(step, r);
    if (r->event.kind == STRM_EV_PUSH)
      add_task(&step->pushes, r->event.task);
    step->emits |= r->event.kind == STRM_EV_EMIT;
    step->closes |= r->event.kind == STRM_EV_CLOSE;
    step->is_nowait |= r->event.kind == STRM_EV_NOWAIT;
  }
  for (size_t i = 0; i < r->stream_count && i < MOST_QUIZ_STREAMS; i++) {
    const struct replay_stream *stream = r->streams[i];
    facts->dst[i] = receiver_of(stream->receivers.first);
    facts->nextd[i] = receiver_of(stream->sources != NULL ? stream->sources->next : NULL);
  }
}

static void read_pipe_run(struct quiz_facts *facts, struct replay *r) {
  while (replay_next(r) && r->event.kind != STRM_EV_SLEEP)
    continue;
  facts->slept_after = (int)r->step - facts->steps;
  facts->waits = r->waits.count;
  while (replay_next(r) && r->event.kind != STRM_EV_PUSH)
    continue;
  if (r->event.kind == STRM_EV_PUSH) {
    name_task(facts->woken_for, r->event.task);
    facts->woken_by = r->event.task->cause;
  }
}

static int record(uint64_t seed, const char *trace) {
  struct path self, number = path_of("%" PRIu64, seed), setting = path_of("STRM_TRACE=%s", trace);
  struct child run = {.argv = (char *[]){realpath("/proc/self/exe", self.text), "quiz-run",
                                         "--seed", number.text, NULL},
                      .environment =
                          (const char *[]){setting.text, "STRM_TRACE_LIMIT", "STRM_ENGINE",
                                           "STRM_SEED", "ASAN_OPTIONS=detect_leaks=0", NULL},
                      .seconds = 20};
  if (run.argv[0] == NULL)
    return complain("cannot find the strm command itself");
  struct child_result result = child_run(&run);
  return child_succeeded(&result)
             ? 0
             : complain("the quiz's pipeline %s", child_describe(&run, &result).text);
}

int quiz_find_facts(struct quiz_facts *facts, uint64_t seed) {
  struct scratch scratch;
  if (scratch_make(&scratch) != 0)
    return -1;
  struct path trace = path_of("%s/quiz.trace", scratch.text);
  struct replay *r = record(seed, trace.text) == 0 ? replay_open(trace.text) : NULL;
  int status = r != NULL ? 0 : -1;
  if (r != NULL) {
    read_file_run(facts, r);
    read_pipe_run(facts, r);
    if (r->partial != NULL)
      status = complain("the quiz's trace is partial: %s", r->partial);
    else if (strcmp(facts->at[1].task, "stdio_read(in)") != 0)
      status = complain("the quiz needs the names of callbacks, so strm must not be stripped");
  }
  status |= replay_close(r);
  scratch_remove(&scratch);
  return status;
}
