/* The reactor. Most tests poll by hand between runs of the loop, with a waker that only counts. */
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>

#include "strm_future.h"
#include "suite.h"

struct counts {
  int clones, wakes, drops;
};

static const strm_waker_table counting;

static strm_waker count_clone(void *counts) {
  ((struct counts *)counts)->clones++;
  return (strm_waker){counts, &counting};
}

static void count_wake_by_ref(void *counts) {
  ((struct counts *)counts)->wakes++;
}

static void count_drop(void *counts) {
  ((struct counts *)counts)->drops++;
}

static void count_wake(void *counts) {
  count_wake_by_ref(counts);
  count_drop(counts);
}

static const strm_waker_table counting = {count_clone, count_wake, count_wake_by_ref, count_drop};

static strm_stream nobody;
#define CONTEXT(counts) (&(strm_context){&nobody, &(strm_waker){(counts), &counting}})

/* Returns one end of a pair of sockets. */
static strm_async *open_pair(int *other_end) {
  int fds[2];
  CU_ASSERT_FATAL(socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0);
  *other_end = fds[1];
  return strm_async_new(fds[0]);
}

static ssize_t read_byte(strm_async *async, struct counts *counts) {
  char byte;
  ssize_t result;
  strm_poll poll = strm_poll_read(CONTEXT(counts), async, &byte, 1, &result);
  CU_ASSERT_EQUAL(poll == STRM_PENDING, result == -EAGAIN);
  return result;
}

static void write_byte(int fd) {
  CU_ASSERT_EQUAL(write(fd, "x", 1), 1);
}

static void registers_only_on_eagain(void) {
  struct counts counts = {0};
  int peer;
  strm_async *async = open_pair(&peer);
  write_byte(peer);
  CU_ASSERT(read_byte(async, &counts) == 1 && counts.clones == 0);
  CU_ASSERT(read_byte(async, &counts) == -EAGAIN && counts.clones == 1);
  close(peer);
  CU_ASSERT(strm_loop());
  CU_ASSERT(counts.wakes == 1 && read_byte(async, &counts) == 0);
  strm_async_free(async);
}

static void keeps_an_equal_waker_and_wakes_a_replaced_one(void) {
  struct counts first = {0}, second = {0};
  int peer;
  strm_async *async = open_pair(&peer);
  read_byte(async, &first);
  read_byte(async, &first);
  CU_ASSERT(first.clones == 1 && first.wakes == 0);
  read_byte(async, &second);
  CU_ASSERT(first.wakes == 1 && first.drops == 1 && second.wakes == 0);
  write_byte(peer);
  CU_ASSERT(strm_loop());
  CU_ASSERT(first.wakes == 1 && second.wakes == 1 && second.drops == 1);
  strm_async_free(async);
  close(peer);
}

static void has_a_waker_for_each_direction(void) {
  struct counts reader = {0}, writer = {0};
  int peer;
  strm_async *async = open_pair(&peer);
  read_byte(async, &reader);
  CU_ASSERT_EQUAL(strm_poll_writable(CONTEXT(&writer), async), STRM_PENDING);
  CU_ASSERT(reader.wakes == 0 && writer.wakes == 0);
  write_byte(peer);
  CU_ASSERT(strm_loop());
  CU_ASSERT(reader.wakes == 1 && writer.wakes == 1);
  CU_ASSERT_EQUAL(strm_poll_writable(CONTEXT(&writer), async), STRM_READY);
  strm_async_free(async);
  close(peer);
}

/* The descriptor's one report is asked for by a wait that has ended by the time that it arrives. */
static void a_stale_report_is_not_ready(void) {
  struct counts counts = {0};
  int peer;
  strm_async *async = open_pair(&peer);
  CU_ASSERT_EQUAL(read_byte(async, &counts), -EAGAIN);
  write_byte(peer);
  CU_ASSERT_EQUAL(read_byte(async, &counts), 1);
  CU_ASSERT_EQUAL(strm_poll_readable(CONTEXT(&counts), async), STRM_PENDING);
  write_byte(peer);
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(counts.wakes, 1);
  CU_ASSERT_EQUAL(strm_poll_readable(CONTEXT(&counts), async), STRM_PENDING);

  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(strm_poll_readable(CONTEXT(&counts), async), STRM_READY);
  CU_ASSERT_EQUAL(strm_poll_readable(CONTEXT(&counts), async), STRM_PENDING); /* it is used up */
  strm_async_free(async);
  CU_ASSERT_EQUAL(counts.clones, counts.drops);
  CU_ASSERT(strm_loop());
  close(peer);
}

struct end {
  strm_async *async;
  long bytes;
};

enum {
  A_LOT = 1 << 20
};

static strm_poll write_a_lot(void *state, const strm_context *cx) {
  struct end *end = state;
  static const char bytes[A_LOT];
  for (ssize_t count; end->bytes < A_LOT; end->bytes += count)
    if (strm_poll_write(cx, end->async, bytes, A_LOT - end->bytes, &count) == STRM_PENDING)
      return STRM_PENDING;
  return STRM_READY;
}

static strm_poll read_all(void *state, const strm_context *cx) {
  struct end *end = state;
  char bytes[4096];
  for (ssize_t count; strm_poll_read(cx, end->async, bytes, sizeof bytes, &count);) {
    if (count <= 0)
      return STRM_READY;
    end->bytes += count;
  }
  return STRM_PENDING;
}

static void drop_end(void *state) {
  strm_async_free(((struct end *)state)->async);
}

static void two_futures_share_a_pipe(void) {
  int fds[2];
  CU_ASSERT_FATAL(pipe(fds) == 0);
  struct end reader = {strm_async_new(fds[0]), 0}, writer = {strm_async_new(fds[1]), 0};
  strm_future_stream(strm_task_cons, (strm_future){read_all, drop_end, &reader});
  strm_future_stream(strm_task_cons, (strm_future){write_a_lot, drop_end, &writer});
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(reader.bytes, A_LOT);
  CU_ASSERT(fcntl(fds[0], F_GETFL) < 0 && fcntl(fds[1], F_GETFL) < 0);
}

static void a_second_reader_fails_and_does_not_hang(void) {
  struct counts counts = {0};
  int fds[2];
  CU_ASSERT_FATAL(pipe(fds) == 0);
  strm_async *first = strm_async_new(fds[0]);
  read_byte(first, &counts);
  struct end second = {strm_async_new(fds[0]), 0};
  strm_stream *late =
      strm_future_stream(strm_task_filt, (strm_future){read_all, drop_end, &second});
  strm_connect(late, strm_writeio(fds[1])); /* which ends the first wait, by closing the pipe */
  CU_ASSERT_FALSE(strm_loop());
  CU_ASSERT((late->flags & STRM_FAILED) && counts.wakes == 1);
  strm_async_free(first);
}

static void gives_the_flags_back(void) {
  int fds[2];
  CU_ASSERT_FATAL(pipe(fds) == 0);
  strm_async *async = strm_async_new(dup(fds[0]));
  CU_ASSERT(fcntl(fds[0], F_GETFL) & O_NONBLOCK);
  strm_async_free(async);
  CU_ASSERT_FALSE(fcntl(fds[0], F_GETFL) & O_NONBLOCK);
  close(fds[0]);
  close(fds[1]);
  CU_ASSERT(strm_async_new(fds[0]) == NULL && errno == EBADF);
}

static void the_last_user_of_an_open_file_gives_the_flags_back(void) {
  int fds[2];
  CU_ASSERT_FATAL(pipe2(fds, O_NONBLOCK) == 0 && fcntl(fds[0], F_SETFL, 0) == 0);
  int fd = dup(fds[0]);
  strm_async *users[] = {strm_async_new(fd), strm_async_new(fd), strm_async_new(dup(fd))};
  strm_async *other_end = strm_async_new(dup(fds[1]));
  for (int i = 0; i < 3; i++) {
    CU_ASSERT(fcntl(fds[0], F_GETFL) & O_NONBLOCK);
    strm_async_free(users[i]);
  }
  strm_async_free(other_end);
  CU_ASSERT_FALSE(fcntl(fds[0], F_GETFL) & O_NONBLOCK);
  CU_ASSERT(fcntl(fds[1], F_GETFL) & O_NONBLOCK);
  close(fds[0]);
  close(fds[1]);
}

int main(void) {
  return RUN_SUITE("reactor", TEST(registers_only_on_eagain),
                   TEST(keeps_an_equal_waker_and_wakes_a_replaced_one),
                   TEST(has_a_waker_for_each_direction), TEST(a_stale_report_is_not_ready),
                   TEST(two_futures_share_a_pipe), TEST(a_second_reader_fails_and_does_not_hang),
                   TEST(gives_the_flags_back),
                   TEST(the_last_user_of_an_open_file_gives_the_flags_back));
}
