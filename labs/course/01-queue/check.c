/* Lab 01. The first steps look at the list itself, after each operation. */
#include "labs/harness/lab.h"
#include "queue/queue.h"

static int blocks; /* that the student's file has allocated, and not freed */

void *lab_malloc(size_t size);
void *lab_malloc(size_t size) {
  blocks++;
  return malloc(size);
}

void *lab_calloc(size_t count, size_t size);
void *lab_calloc(size_t count, size_t size) {
  blocks++;
  return calloc(count, size);
}

void lab_free(void *memory);
void lab_free(void *memory) {
  blocks -= memory != NULL;
  free(memory);
}

static void put(strm_queue *q, const char *label) {
  static strm_task stray = {.data = "stray"};
  strm_queue_put(q, &(strm_task){.data = (void *)label, .next = &stray});
}

static void expect_list(const strm_queue *q, const char *wanted, const char *advice) {
  char got[64] = "";
  const strm_task *last = NULL;
  for (const strm_task *at = q->fo; at != NULL && strlen(got) < 40; last = at, at = at->next)
    snprintf(got + strlen(got), 12, "%s%s", last != NULL ? " " : "", (char *)at->data);
  expect(strstr(got, "stray") == NULL, "the newest entry's next is NULL",
         "it still holds what malloc left there, so the list has no end");
  expect_text("from fo, along next, the list is", got, wanted, advice);
  expect(q->fi == last, last != NULL ? "fi points to the newest entry" : "fi is NULL",
         last != NULL ? "with \"%s\" in the list, it does not"
                      : "the list is empty%s, but fi still points to the entry that was removed",
         got);
}

STEP(appends) {
  strm_queue *q = strm_queue_alloc();
  put(q, "a");
  expect_list(q, "a", "In an empty list, the new entry is the oldest too, so fo must point to it.");
  put(q, "b");
  expect_list(q, "a b", "The new entry goes after the one at fi, and fo stays.");
  put(q, "c");
  expect_list(q, "a b c", "The new entry goes after the one at fi.");
}

static const char *take(strm_queue *q) {
  strm_task task;
  return strm_queue_take(q, &task) ? task.data : "nothing";
}

STEP(removes) {
  strm_queue *q = strm_queue_alloc();
  expect_text("an empty list gives", take(q), "nothing", "Return NULL if fo is NULL.");
  put(q, "a");
  put(q, "b");
  expect_text("the first to come out is", take(q), "a", "The oldest entry is at fo.");
  expect_list(q, "b", "fo moves on to the next entry.");
  expect_text("the second to come out is", take(q), "b", "The oldest entry is at fo.");
  expect_list(q, "", "fo moves on to the next entry, which is NULL.");
  put(q, "c");
  expect_list(q, "c", "A list that has been emptied must be as good as new.");
}

static strm_queue *shared;
static strm_stream stream = {.data = "strm->data"};

static void record(strm_stream *strm, void *data) {
  note("%s(%s)", strm == &stream ? "call" : "call-with-wrong-stream", data ? (char *)data : "NULL");
}

static void push_another(strm_stream *strm, void *data) {
  strm_queue_push(shared, strm, record, "c");
  record(strm, data);
}

static void never(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  fail("exec calls the task's func", "it called the stream's start_func");
}

static bool is_push_due;

/* Plays another thread, which pushes once the student's code has gone to sleep. */
int lab_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex);
int lab_pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
  if (!is_push_due)
    return pthread_cond_wait(cond, mutex);
  is_push_due = false;
  pthread_mutex_unlock(mutex);
  strm_queue_push(shared, &stream, record, "d");
  return pthread_mutex_lock(mutex);
}

static void expect_sleep_while_empty(void) {
  const char *advice = "While the queue is empty, call strm_queue_sleep, and then take again.";
  if_endless(advice);
  is_push_due = true;
  strm_queue_exec(shared);
  expect_text("after one more exec, which waits for a push, the calls made are", notes(),
              "call(a) call(b) call(c) call(d)", advice);
}

STEP(calls) {
  shared = strm_queue_alloc();
  stream.start_func = never;
  strm_queue_push(shared, &stream, push_another, "a");
  strm_queue_push(shared, &stream, record, "b");
  expect_text("after two pushes, the calls made are", notes(), "", "A push only stores the call.");
  expect_list(shared, "a b", "strm_queue_push puts one task in the queue: strm, func and data.");
  if_stuck("strm_queue_exec sleeps only if the queue is empty, and runs just one task.");
  int result = strm_queue_exec(shared);
  expect_text("after one exec, the calls made are", notes(), "call(a)",
              "Take one task, and call its func with its strm and the task's own data.");
  expect(result == 1, "strm_queue_exec returns 1", "it returned %d", result);
  strm_queue_exec(shared);
  strm_queue_exec(shared);
  expect_text("the calls made are", notes(), "call(a) call(b) call(c)", "First in, first out.");
  expect(blocks == 1, "a task that has run leaves no memory behind",
         "%d blocks are not freed. strm_queue_put and strm_queue_take copy the task, so yours\n"
         "can be a local variable.",
         blocks - 1);
  expect_sleep_while_empty();
}

STEP(frees_all) {
  strm_queue *q = strm_queue_alloc();
  strm_queue_free(NULL);
  for (int i = 0; i < 3; i++)
    strm_queue_push(q, &stream, record, "a");
  strm_queue_free(q);
  expect_text("the calls made are", notes(), "", "Tasks that are left are forgotten, not run.");
  expect(blocks == 0, "four blocks are freed: three entries, and the queue", "it freed %d",
         4 - blocks);
}

STEP(carries_pipeline) {
  then(strm_readio(file_with("a\nb\n")), strm_writeio(output_file()));
  strm_loop();
  expect_text("the output is", output(), "a\nb\n", "The loop's own queue is one of yours.");
}
