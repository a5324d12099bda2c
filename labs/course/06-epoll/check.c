/* Lab 06. The first steps call the parts on one thread, so that nothing depends on timing. */
#include <errno.h>
#include <stdatomic.h>

#include "io/epoll.h"
#include "io/io_thread.h"
#include "labs/harness/lab.h"

static atomic_int last_timeout, polls_without_sleep;

int lab_epoll_wait(int epoll, struct epoll_event *reports, int capacity, int timeout);
int lab_epoll_wait(int epoll, struct epoll_event *reports, int capacity, int timeout) {
  last_timeout = timeout;
  polls_without_sleep += timeout == 0;
  return epoll_wait(epoll, reports, capacity, timeout);
}

static int pipe_with_input(void) {
  int ends[2];
  expect(pipe(ends) == 0 && write(ends[1], "x", 1) == 1, "room for a pipe", "none");
  return ends[0];
}

STEP(arms) {
  struct epoll_event reports[4];
  int fd = pipe_with_input();
  strm_epoll_open();
  errno = 0;
  expect(strm_epoll_arm(fd, EPOLLIN, 7), "arming a new descriptor returns true",
         "it returned false. %s",
         errno == ENOENT ? "EPOLL_CTL_MOD gives ENOENT for one that was never added."
                         : "Call epoll_ctl, which returns 0 if it succeeds.");
  expect(strm_epoll_wait(reports, 4, 0) == 1 && reports[0].data.u64 == 7,
         "one report, which carries the ticket in data.u64", "there was no such report");
  expect(strm_epoll_wait(reports, 4, 0) == 0, "no second report until it is armed again",
         "it is reported again, and would be until its callback had run. Add EPOLLONESHOT.");
  expect(strm_epoll_arm(fd, EPOLLIN, 8), "arming it again succeeds",
         "it failed. After its report it is still registered, so EPOLL_CTL_ADD gives EEXIST.");
  expect(strm_epoll_wait(reports, 4, 0) == 1 && reports[0].data.u64 == 8,
         "arming it again gives one more report, with the new ticket", "it gave none");
  expect(strm_epoll_arm(fd, EPOLLOUT, 9) && strm_epoll_wait(reports, 4, 0) == 0,
         "only `events` are asked for", "a report came for something else");
  expect(!strm_epoll_arm(file_with(""), EPOLLIN, 1) && errno == EPERM,
         "for a regular file it returns false, with errno EPERM", "it did not");
}

static void ready_cb(strm_stream *strm, void *unused) {
  (void)strm, (void)unused;
  note("ran");
}

static strm_stream *waiting_for(int fd) {
  strm_stream *strm = strm_alloc_stream(strm_task_prod, ready_cb, NULL, NULL);
  strm_io_start_read(strm, fd, ready_cb);
  return strm;
}

STEP(takes_eperm_well) {
  strm_stream *strm = waiting_for(pipe_with_input());
  expect(count_of(STRM_EV_ARM) == 1, "start_waiting calls io_push", "the pipe was not registered");
  expect(count_of(STRM_EV_PUSH) == 0 && strm->flags == 0,
         "for a pipe nothing is pushed and no flag is set: that is left to the I/O thread",
         "it was treated as a file");
  strm = waiting_for(file_with("x"));
  expect(!(strm->flags & STRM_FAILED), "EPERM is no failure",
         "the stream failed. epoll refuses a file only because a file is always ready.");
  expect(strm->flags & STRM_IO_NOWAIT, "after EPERM, STRM_IO_NOWAIT is set in flags", "it is not");
  expect(count_of(STRM_EV_PUSH) == 1 && *notes() == '\0', "after EPERM, cb is pushed at once",
         *notes() != '\0' ? "it was called, and not pushed" : "it is not, so it will never run");
  expect(waiting_for(999)->flags == STRM_FAILED, "any other refusal fails the stream",
         "a descriptor that is not open went unreported. Call strm_fail.");
}

STEP(polls) {
  if_stuck("With may_sleep false, the time-out is 0.");
  strm_epoll_open();
  strm_io_poll(false);
  waiting_for(pipe_with_input());
  waiting_for(pipe_with_input());
  strm_io_poll(true);
  expect(count_of(STRM_EV_PUSH) == 2, "two ready pipes give two pushes",
         "they gave %u. Hand every report to strm_io_ready.", count_of(STRM_EV_PUSH));
  expect(last_timeout == -1, "with may_sleep, the time-out is ms_to_next_timer()",
         "with no timer, it was %d and not -1", (int)last_timeout);
  strm_timer_start(strm_alloc_stream(strm_task_prod, ready_cb, NULL, NULL), 0, ready_cb);
  if_stuck("With may_sleep, the time-out is ms_to_next_timer().");
  strm_io_poll(true);
  expect(count_of(STRM_EV_PUSH) == 3, "a timer that is due is pushed",
         "it was not. Call strm_timers_fire, even if there was no report.");
}

STEP(wakes_the_loop) {
  then(strm_readio(pipe_fed_while_asleep((const char *[]){"a\n", "b\n", NULL})),
       strm_writeio(output_file()));
  if_stuck("Only the I/O thread's push can wake the loop, so it must poll again and again.\n"
           "And strm_loop joins it at the end, so it must return once should_stop is set.");
  if_endless("The I/O thread must sleep in epoll, and return once should_stop is set.");
  strm_loop();
  expect_text("the output is", output(), "a\nb\n", "Each line comes only while the loop sleeps.");
  expect(polls_without_sleep == 0, "the I/O thread sleeps in epoll",
         "it polled with a time-out of 0, which burns a processor. Pass true.");
}
