/* Lab 05. */
#include <errno.h>
#include <fcntl.h>

#include "io/descriptor.h"
#include "labs/harness/lab.h"

static int closes_by_reader;

static void see_close(const struct strm_event *event) {
  closes_by_reader += event->kind == STRM_EV_CLOSE && event->reason == STRM_CLOSED_DIRECTLY;
}

static int read_all(int fd) {
  then(strm_readio(fd), noting_sink("got"));
  return strm_loop();
}

STEP(ends) {
  on_event = see_close;
  if_endless("A read that returns 0 is the end of the input: do not ask for another.");
  read_all(file_with(""));
  expect(count_of(STRM_EV_READ) == 1, "read_cb calls read_some once", "it made %u reads",
         count_of(STRM_EV_READ));
  expect(closes_by_reader == 1, "at the end of the input, read_cb calls strm_io_stop",
         "the reader stayed open until the loop ran dry");
  expect_text("an empty file gives", notes(), "got:closed", "It has no line, not an empty one.");
}

STEP(emits_lines) {
  if_endless("emit_line moves `beg` on. Is a read that returns 0 still the end?");
  read_all(file_with("a\nb\n"));
  expect_text("the receiver gets", notes(), "got:a\n got:b\n got:closed",
              "Add the count to buffer->end. After a line, come back by naming readline_cb as cb.");
  expect_text("the tasks run for streams", exec_order(), "0 0 1 0 1 0 0 1",
              "One line a task, and no `while`. read_cb calls readline_cb directly, but the next\n"
              "read_cb is pushed. Otherwise a long file would fill the queue, or the stack.");
}

STEP(refills) {
  strm_buffer text = {0};
  for (int line = 0; line < 60; line++)
    strm_buffer_printf(&text, "%0*d\n", line == 30 ? 5000 : 1 + line * 7 % 90, line);
  strm_buffer_printf(&text, "no newline");
  then(strm_readio(file_with(text.bytes)), strm_writeio(output_file()));
  strm_loop();
  size_t got = strlen(output());
  expect(got != text.length - strlen("no newline"), "the last line arrives, newline or not",
         "it is lost. At the end of the input, emit what lies from beg to end, with no cb.");
  expect(strcmp(output(), text.bytes) == 0, "a long file arrives whole",
         "%zu of %zu bytes arrived.\nBefore each further read, call strm_make_room: a read into a "
         "full buffer returns 0.",
         got, text.length);
}

static unsigned refusals;

static void count_refusals(const struct strm_event *event) {
  refusals += event->kind == STRM_EV_NOWAIT;
}

STEP(waits) {
  if_stuck("A read on an empty pipe blocks the whole loop.\n"
           "Without STRM_IO_NOWAIT, ask for read_cb through strm_io_start_read.");
  read_all(pipe_fed_while_asleep((const char *[]){"a", "b\nc", "\n", NULL}));
  expect_text("the receiver gets", notes(), "got:ab\n got:c\n got:closed",
              "A wait ends after one callback, so ask again each time.");
  on_event = count_refusals;
  read_all(file_with("a\n"));
  expect(refusals == 1, "epoll is asked about a file only once",
         "it was asked %u times. With STRM_IO_NOWAIT set, push read_cb yourself.", refusals);
}

static ssize_t read_with_hiccups(const struct strm_descriptor *from, void *bytes, size_t size) {
  static int calls;
  errno = ++calls == 1 ? EINTR : EAGAIN;
  return calls <= 2 ? -1 : read(from->fd, bytes, size);
}

STEP(survives_errors) {
  if_endless("Only EINTR and EAGAIN are worth another try.");
  strm_system_ops.read = read_with_hiccups;
  read_all(file_with("a\n"));
  expect_text("after EINTR and EAGAIN, the receiver gets", notes(), "got:a\n got:closed",
              "Those two are neither the end nor a failure: ask for read_cb again.");
  expect(read_all(open(".", O_RDONLY)) == 0, "reading a directory makes strm_loop return 0",
         "it returned 1, as if the input were empty. Call strm_fail.");
}
