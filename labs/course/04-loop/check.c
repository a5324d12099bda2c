/* Lab 04. */
#include "labs/harness/lab.h"

static void say(strm_stream *strm, void *word) {
  (void)strm;
  note("%s", (char *)word);
}

static void say_and_push(strm_stream *strm, void *word) {
  say(strm, word);
  strm_task_push(strm, say, "c");
}

STEP(runs_tasks) {
  strm_task_push(NULL, say_and_push, "a");
  strm_task_push(NULL, say, "b");
  if_stuck("With nothing queued and nothing waited for, nobody will push again: return.");
  if_endless("With nothing queued and nothing waited for, nobody will push again: return.");
  strm_loop();
  expect_text("the tasks that run are", notes(), "a b c",
              "Call strm_task_exec() until it says that there was none.");
}

static void say_goodbye(strm_stream *strm, void *unused) {
  (void)unused;
  note("close_func");
  strm_emit(strm, "bye", NULL);
}

static void count_down(strm_stream *strm, void *unused) {
  (void)unused;
  char *digit = strm->data;
  if (*digit != '\0') {
    strm->data = digit + 1;
    strm_emit(strm, digit, count_down);
  }
}

STEP(closes) {
  strm_stream *strm = strm_alloc_stream(strm_task_filt, say, say_goodbye, NULL);
  strm_task_push(strm, say, "task-after-close");
  strm_close(strm);
  expect_text("strm_close calls", notes(), "close_func", "It runs at once, by call_close_func.");
  strm_close(strm);
  expect_text("a second strm_close leaves it at", notes(), "close_func",
              "finish_closing marks the stream as closed.");
  strm_loop();
  expect_text("all that runs is", notes(), "close_func",
              "Tasks that were queued before the close must be dropped, by drop_tasks.");

  strm = strm_alloc_stream(strm_task_filt, say, count_down, "321");
  strm_close(strm);
  strm_loop();
  expect(*(char *)strm->data == '\0', "a callback loop that close_func starts runs to its end",
         "it was cut short.\nDrop the tasks before close_func, and finish only if own_tasks is 0.");
  strm = strm_alloc_stream(strm_task_filt, say, count_down, "321");
  unsigned closes = count_of(STRM_EV_CLOSE);
  strm_close(strm);
  strm_close(strm);
  expect(count_of(STRM_EV_CLOSE) == closes + 1, "close_func runs once",
         "it ran again, for a stream that was in its last callback loop. Ask strm_is_open.");
}

STEP(tells_receivers) {
  strm_stream *src = named("src", strm_alloc_stream(strm_task_filt, say, say_goodbye, NULL));
  strm_stream *other = named("other", strm_alloc_stream(strm_task_filt, say, NULL, NULL));
  then(src, noting_sink("a"));
  then(other, then(src, noting_sink("shared")));
  then(src, noting_sink("b"));
  unsigned before = count_of(STRM_EV_PUSH);
  strm_close(src);
  expect_text(
      "strm_close runs", notes(), "close_func",
      "A receiver is closed by a task of its own, behind the items that it has yet to get.");
  expect(count_of(STRM_EV_PUSH) - before == 5, "5 pushes: three items, and a close for a and b",
         "there were %u.\nFor each receiver, take 1 from open_sources and call strm_tell_closed.",
         count_of(STRM_EV_PUSH) - before);
  strm_close(other);
  strm_loop();
  expect_text("the order is", notes(),
              "close_func a:bye shared:bye b:bye a:closed b:closed shared:closed",
              "close_func runs before the receivers are told. A node's stream is node->receiver.");
}

STEP(waits) {
  then(strm_readio(pipe_fed_while_asleep((const char *[]){"a\n", "b\n", NULL})),
       strm_writeio(output_file()));
  if_endless("While a descriptor is waited for, sleep: strm_queue_ops.sleep().");
  if_stuck("Sleep only while strm_io_waiting(), and ask again after every task.");
  strm_loop();
  expect_text("the output is", output(), "a\nb\n",
              "An empty queue is not the end while strm_io_waiting(): the I/O thread will push.");
}

static void emit_once(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit(strm, "x", NULL);
}

STEP(runs_dry) {
  then(strm_alloc_stream(strm_task_prod, emit_once, say_goodbye, NULL), noting_sink("a"));
  then(strm_alloc_stream(strm_task_prod, emit_once, NULL, NULL), noting_sink("b"));
  if_endless("strm_close_when_dry() returns false once every stream has closed.");
  strm_loop();
  expect_text("the order is", notes(), "a:x b:x close_func a:bye a:closed b:closed",
              "These producers just stop. With nothing to run or wait for, call\n"
              "strm_close_when_dry(), and then run what it has pushed before you call it again.");
}
