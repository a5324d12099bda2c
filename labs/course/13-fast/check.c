/* Lab 13. Speed is judged by counts of allocations and writes, and the clock stands still. */
#include "labs/harness/lab.h"
#include "variants/engines/engines.h"
#include "variants/engines/rungs.h"

static int allocations, frees;

void *lab_strm_allocate(size_t size);
void *lab_strm_allocate(size_t size) {
  allocations++;
  return strm_allocate(size);
}

void *lab_malloc(size_t size);
void *lab_malloc(size_t size) {
  return lab_strm_allocate(size);
}

void *lab_calloc(size_t count, size_t size);
void *lab_calloc(size_t count, size_t size) {
  return lab_strm_allocate(count * size);
}

void *lab_realloc(void *memory, size_t size);
void *lab_realloc(void *memory, size_t size) {
  allocations++;
  frees += memory != NULL;
  return realloc(memory, size);
}

void lab_free(void *memory);
void lab_free(void *memory) {
  frees += memory != NULL;
  free(memory);
}

/* ---- The ring ---- */

static uint32_t put_so_far, taken_so_far;

/* These tasks never run, so they stay out of the trace. */
static void put(int count) {
  strm_trace_hook = NULL;
  while (count-- > 0)
    strm_ring_put(&(strm_task){.stream_id = ++put_so_far});
}

static void take(int count, const char *advice) {
  for (strm_task task = {0}; count-- > 0;) {
    expect(strm_ring_take(&task), "a task comes out",
           "the ring says that it is empty, with %u in it", put_so_far - taken_so_far);
    expect(task.stream_id == ++taken_so_far, "tasks come out in the order they went in",
           "in place of task %u came task %u.\n%s", taken_so_far, task.stream_id, advice);
  }
}

STEP(wraps) {
  strm_task task;
  expect(!strm_ring_take(&task), "an empty ring gives no task", "it gave one");
  for (int round = 0; round < 100; round++) {
    put(5);
    take(5, "fo and fi only ever go up; slot() turns them into a place in the array.");
  }
  expect(!strm_ring_take(&task), "an emptied ring gives no task", "it gave one");
  expect(allocations == 1, "1 allocation for 500 tasks, 5 at a time",
         "there were %d. The ring is full when fi - fo is its capacity.", allocations);
}

STEP(grows) {
  put(40);
  take(30, "");
  put(20000);
  take(20010, "The ring had wrapped round when it grew, so each task must move to its new slot.");
  expect(allocations <= 20, "at most 20 allocations for 20,000 tasks",
         "there were %d. Double the capacity each time.", allocations);
  expect(frees == allocations - 1, "each old array is freed", "%d of %d were", frees,
         allocations - 1);
}

/* ---- Gathered writes ---- */

static uint64_t now;

static uint64_t read_still_clock(void) {
  return now;
}

static void use_buffered(void) {
  strm_use_engine("buffered");
  strm_rough_clock = read_still_clock;
}

static int64_t largest_write;

static void see_write(const struct strm_event *event) {
  if (event->kind == STRM_EV_WRITE && event->result > largest_write)
    largest_write = event->result;
}

STEP(gathers) {
  strm_buffer text = {0};
  for (int line = 0; line < 500; line++)
    strm_buffer_printf(&text, "%0499d\n", line);
  use_buffered();
  on_event = see_write;
  then(strm_readio(file_with(text.bytes)), strm_writeio(output_file()));
  strm_loop();
  expect(strcmp(output(), text.bytes) == 0, "the output equals the input", "it does not");
  expect(count_of(STRM_EV_WRITE) <= 6, "at most 6 writes for 500 lines",
         "there were %u. Return true, to leave the output in its buffer.", count_of(STRM_EV_WRITE));
  expect(largest_write <= 65536 + 500, "the buffer is written once it holds LARGE bytes",
         "it grew to %d. On endless input it would grow without end.", (int)largest_write);
}

static void (*feed)(const struct strm_event *event);

static void expect_answer_before_sleep(const struct strm_event *event) {
  if (event->kind == STRM_EV_SLEEP && count_of(STRM_EV_SLEEP) == 2)
    expect_text("when the loop sleeps, the output is", output(), "a\nb\nc\n",
                "Someone who types a line would wait for ever for the answer.\n"
                "Remember each writer that gathers, and flush them all in place of a sleep.");
  feed(event);
}

STEP(answers_at_once) {
  use_buffered();
  then(strm_readio(pipe_fed_while_asleep((const char *[]){"a\nb\nc\n", NULL})),
       strm_writeio(output_file()));
  feed = on_event;
  on_event = expect_answer_before_sleep;
  if_endless("With nothing gathered, flush_or_sleep must really sleep: below.sleep().");
  strm_loop();
  expect(count_of(STRM_EV_WRITE) <= 2, "at most 2 writes for the three lines", "there were %u",
         count_of(STRM_EV_WRITE));
}

static void write_for_long(strm_stream *strm, void *unused) {
  (void)unused;
  strm_value line = strm_string("a\n", 2);
  for (int i = 0; i < 3; i++)
    strm_write_now(strm, &line);
  expect(count_of(STRM_EV_WRITE) <= 1, "lines that come together are gathered", "each was written");
  now += MILLISECONDS(1000);
  strm_write_now(strm, &line);
  expect_text("a second later, the output is", output(), "a\na\na\na\n",
              "A busy loop never sleeps. In gather, flush the writers if is_overdue().");
}

STEP(is_never_late) {
  use_buffered();
  strm_task_push(strm_writeio(output_file()), write_for_long, NULL);
  strm_loop();
  expect(now > 0, "the task runs", "it did not: does the ring give it back?");
}
