/* Lab 00. The predictions are held against a real run. */
#include "labs/course/00-first-pipeline/pipeline.h"

#include <ctype.h>

#include "labs/harness/lab.h"

static void map_recv(strm_stream *strm, void *item) {
  strm_emit(strm, ((strm_map_func)strm->data)(strm, item), NULL);
}

strm_stream *strm_funcmap(strm_map_func func) {
  return strm_alloc_stream(strm_task_filt, map_recv, NULL, (void *)func);
}

void *str_toupper(strm_stream *strm, void *item) {
  (void)strm;
  for (char *p = item; *p != '\0'; p++)
    *p = (char)toupper((unsigned char)*p);
  return item;
}

STEP(connects) {
  build_pipeline(file_with("a\nb\n"), output_file());
  expect(count_of(STRM_EV_LOOP_START) == 0, "build_pipeline only builds", "it called strm_loop");
  expect(count_of(STRM_EV_NEW) == 3, "three streams", "it made %u", count_of(STRM_EV_NEW));
  expect(count_of(STRM_EV_CONNECT) == 2, "two connections",
         "it made %u.\nstrm_connect(src, dst) takes the source first, and refuses a producer as "
         "dst.",
         count_of(STRM_EV_CONNECT));
  strm_loop();
  expect_text(
      "the output is", output(), "A\nB\n",
      "Do the lines go from `in`, through the filter, to `out`? Those two are not 0 and 1.");
}

STEP(emits_twice) {
  strm_stream *source = word_source((const char *[]){"a", "b", NULL});
  strm_stream *filter = strm_alloc_stream(strm_task_filt, twice, NULL, "strm->data");
  then(then(source, filter), noting_sink("sink"));
  if_endless("The third argument of strm_emit is a callback to push again: pass NULL.");
  strm_loop();
  expect_text("the sink gets", notes(), "sink:a sink:a sink:b sink:b sink:closed",
              "Call strm_emit two times, with the filter's own stream and the `item` argument.");
}

/* ---- Predictions ---- */

static struct {
  const char *name;
  int pushed_in;
} tasks[16];
static int task_count;

static void see_push(const struct strm_event *event) {
  static strm_func read_cb;
  if (event->kind != STRM_EV_PUSH || task_count == 16)
    return;
  if (task_count == 1)
    read_cb = event->func;
  tasks[task_count].pushed_in = (int)count_of(STRM_EV_EXEC);
  tasks[task_count].name = event->task_kind == STRM_TASK_CLOSE ? "strm_close"
                           : event->stream == 1                ? "map_recv"
                           : event->stream == 2                ? "write_cb"
                           : task_count == 0                   ? "stdio_read"
                           : event->func == read_cb            ? "read_cb"
                                                               : "readline_cb";
  task_count++;
}

static void run_two_lines(void) {
  on_event = see_push;
  strm_stream *upper = then(strm_readio(file_with("a\nb\n")), strm_funcmap(str_toupper));
  then(upper, strm_writeio(output_file()));
  strm_loop();
}

/* Holds `prediction` against the tasks from `first` up to `end`, without giving the rest away. */
static void expect_prediction(const char *prediction, int first, int end, const char *advice) {
  for (int i = first;; i++) {
    prediction += strspn(prediction, " ,\t\n");
    int length = (int)strcspn(prediction, " ,\t\n");
    if (i == end) {
      expect(length == 0, "the list ends there", "after %d right names it goes on with %.*s.\n%s",
             end - first, length, prediction, advice);
      return;
    }
    expect(length > 0, "more names", "the list ends after %d.\n%s", i - first, advice);
    expect(strncmp(prediction, tasks[i].name, length) == 0 && tasks[i].name[length] == '\0',
           "the callbacks in the order of their pushes",
           "name %d is not %.*s, but the next one that step %d pushed.\n%s", i - first + 1, length,
           prediction, tasks[i].pushed_in, advice);
    prediction += length;
  }
}

STEP(predicts_queue) {
  run_two_lines();
  int end = 2;
  while (tasks[end].pushed_in == 2)
    end++;
  expect_prediction(queue_after_read_cb, 2, end,
                    "strm_emit runs nothing: it pushes the receiver, and then the callback.");
}

STEP(predicts_steps) {
  run_two_lines();
  expect_prediction(
      all_steps, 0, task_count,
      "A push goes to the back of the queue, so an item does not rush to the writer.");
}
