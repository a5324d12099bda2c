/* Lab 07. Each step meets one planted fault, and tells only the symptom. */
#include <errno.h>
#include <fcntl.h>

#include "io/descriptor.h"
#include "labs/harness/lab.h"

static int copy(const char *text, int to) {
  then(named("in", strm_readio(file_with(text))), named("out", strm_writeio(to)));
  return strm_loop();
}

STEP(missing_line) {
  if_endless("The last line goes out once, and then the reader stops.");
  copy("one\ntwo", output_file());
  expect_text("the output is", output(), "one\ntwo",
              "In the trace, compare the bytes that were read with those that were emitted.");
}

static ssize_t read_with_hiccups(const struct strm_descriptor *from, void *bytes, size_t size) {
  static int calls;
  errno = ++calls == 2 ? EINTR : EAGAIN;
  return calls == 2 || calls == 4 ? -1 : read(from->fd, bytes, size < 4 ? size : 4);
}

STEP(early_end) {
  if_endless("Some errors are worth another try, but not all.");
  strm_system_ops.read = read_with_hiccups;
  copy("one\ntwo\nsix\n", output_file());
  expect_text("the output is", output(), "one\ntwo\nsix\n",
              "In the trace, look at the result of the last read before the reader closed.");
  then(strm_readio(open(".", O_RDONLY)), strm_writeio(output_file()));
  expect(strm_loop() == 0, "a real error, as from reading a directory, is a failure",
         "strm_loop returned 1");
}

static ssize_t write_a_little(const struct strm_descriptor *to, const void *bytes, size_t size) {
  return write(to->fd, bytes, size < 5 ? size : 5);
}

STEP(torn_lines) {
  if_endless("Count what has gone out, or the same bytes go out for ever.");
  strm_system_ops.write = write_a_little;
  copy("a long first line\nok\n", output_file());
  expect_text("the output is", output(), "a long first line\nok\n",
              "In the trace, compare each item with the result of its write.");
}

STEP(silent_loss) {
  expect(
      copy("one\n", open("/dev/full", O_WRONLY)) == 0, "on a full disk, strm_loop returns 0",
      "it returned 1, though nothing was written.\nIn the trace, find the write and what follows.");
  int ends[2];
  expect(pipe(ends) == 0 && close(ends[0]) == 0, "room for a pipe", "none");
  expect(copy("one\n", ends[1]) == 1, "if the output's reader has gone, the writer closes quietly",
         "it failed. EPIPE is how `| head` says that it has had enough.");
}

static void count_to_two(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit(strm, "1", NULL);
  strm_emit(strm, "2", NULL);
}

STEP(double_vision) {
  strm_stream *source = strm_alloc_stream(strm_task_prod, count_to_two, NULL, NULL);
  then(source, noting_sink("a"));
  then(source, noting_sink("b"));
  strm_loop();
  expect_text("the sinks get", notes(), "a:1 b:1 a:2 b:2 a:closed b:closed",
              "In the trace, look at what is pushed before the loop starts.");
}
