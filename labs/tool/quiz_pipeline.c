/* Generates the quiz's pipeline from a seed, and runs it on the real runtime. */
#include "labs/tool/quiz_pipeline.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "strm.h"
#include "strm_trace.h"

/* SplitMix64. */
uint32_t quiz_random(uint64_t *state, uint32_t limit) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return (uint32_t)((bits ^ (bits >> 31)) % limit);
}

/* ---- The filters ---- */

static void pass(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void twice(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
  strm_emit(strm, item, NULL);
}

static void *str_toupper(strm_stream *strm, void *item) {
  (void)strm;
  *(char *)item = (char)toupper(*(unsigned char *)item);
  return item;
}

static void map_recv(strm_stream *strm, void *item) {
  strm_emit(strm, ((strm_map_func)strm->data)(strm, item), NULL);
}

/* As a close_func it gets NULL, and so emits the last item. */
static void delay(strm_stream *strm, void *item) {
  if (strm->data != NULL)
    strm_emit(strm, strm->data, NULL);
  strm->data = item;
}

static const struct {
  const char *name, *description;
  strm_func start_func, close_func;
  strm_map_func data;
} roles[] = {
    [QUIZ_READER] = {.name = "in", .description = "strm_readio() on that file"},
    [QUIZ_PASS] = {"relay", "start_func `pass` emits its item", pass, NULL, NULL},
    [QUIZ_TWICE] = {"echo", "start_func `twice` emits its item two times", twice, NULL, NULL},
    [QUIZ_MAP] = {"upper", "strm_funcmap(str_toupper): start_func `map_recv` emits one result",
                  map_recv, NULL, str_toupper},
    [QUIZ_DELAY] = {"late", "start_func `delay` emits the item before; close_func emits the last",
                    delay, delay, NULL},
    [QUIZ_WRITER] = {.name = "out", .description = "strm_writeio()"},
};

const char *quiz_describe(enum quiz_role role) {
  return roles[role].description;
}

/* ---- The plan ---- */

static int add_stream(struct quiz_plan *plan, enum quiz_role role, int source) {
  int namesakes = 0, index = plan->count++;
  for (int i = 0; i < index; i++)
    namesakes += plan->streams[i].role == role;
  plan->streams[index].role = role;
  plan->streams[index].source = source;
  snprintf(plan->streams[index].name, sizeof plan->streams[index].name, "%s%.*d", roles[role].name,
           0, namesakes > 0 ? namesakes + 1 : 0);
  return index;
}

/* A chain with the map somewhere in it, and one branch off the chain. */
struct quiz_plan quiz_plan_for(uint64_t seed) {
  static const char *const words[] = {"ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen"};
  static const enum quiz_role others[] = {QUIZ_PASS, QUIZ_TWICE, QUIZ_DELAY};
  struct quiz_plan plan = {0};
  uint32_t first_word = quiz_random(&seed, 8), lines = 2 + quiz_random(&seed, 2);
  for (uint32_t i = 0; i < lines; i++)
    snprintf(plan.input + 4 * i, 5, "%s\n", words[(first_word + i) % 8]);

  int last = add_stream(&plan, QUIZ_READER, -1);
  uint32_t filters = 1 + quiz_random(&seed, 2), map_at = quiz_random(&seed, filters);
  for (uint32_t i = 0; i < filters; i++)
    last = add_stream(&plan, i == map_at ? QUIZ_MAP : others[quiz_random(&seed, 3)], last);
  add_stream(&plan, QUIZ_WRITER, last);

  int fork = (int)quiz_random(&seed, filters + 1);
  add_stream(&plan, QUIZ_WRITER, add_stream(&plan, others[quiz_random(&seed, 3)], fork));
  return plan;
}

/* ---- The runs ---- */

static strm_stream *named(strm_stream *strm, const char *name) {
  strm_set_name(strm, name);
  return strm;
}

static strm_stream *new_stream(const struct quiz_plan *plan, enum quiz_role role) {
  if (role == QUIZ_WRITER)
    return strm_writeio(STDOUT_FILENO);
  if (role != QUIZ_READER)
    return strm_alloc_stream(strm_task_filt, roles[role].start_func, roles[role].close_func,
                             (void *)roles[role].data);
  int file = memfd_create("quiz", MFD_CLOEXEC);
  return strm_readio(pwrite(file, plan->input, strlen(plan->input), 0) > 0 ? file : -1);
}

static void (*recorder)(const struct strm_event *);
static int pipe_ends[2];

/* The line comes only once the loop sleeps, and the end of the input once it sleeps again. */
static void feed_when_asleep(const struct strm_event *event) {
  static int sleeps;
  if (recorder != NULL)
    recorder(event);
  if (event->kind == STRM_EV_SLEEP && (++sleeps > 1 || write(pipe_ends[1], "hi\n", 3) < 0))
    close(pipe_ends[1]);
}

int quiz_run(uint64_t seed) {
  struct quiz_plan plan = quiz_plan_for(seed);
  strm_stream *streams[MOST_QUIZ_STREAMS];
  for (int i = 0; i < plan.count; i++) {
    streams[i] = named(new_stream(&plan, plan.streams[i].role), plan.streams[i].name);
    if (i > 0)
      strm_connect(streams[plan.streams[i].source], streams[i]);
  }
  if (!strm_loop() || pipe2(pipe_ends, O_CLOEXEC) < 0)
    return EXIT_FAILURE;

  recorder = strm_trace_hook;
  strm_trace_hook = feed_when_asleep;
  strm_stream *reader = named(strm_readio(pipe_ends[0]), "pipe");
  strm_connect(reader, named(strm_writeio(STDOUT_FILENO), "screen"));
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
