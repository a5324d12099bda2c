/* Programs for the tests of seeded runs. The first argument names one. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>

#include "strm_net.h"

enum {
  AN_HOUR_IN_MS = 3600 * 1000,
  ROUNDS = 200,
};

static void copy_stdin(void) {
  strm_connect(strm_read_lines(0), strm_write_lines(1));
}

static void pass_five(strm_stream *strm, void *item) {
  static int count;
  strm_emit_value(strm, item, NULL);
  if (++count == 5)
    strm_close(strm);
}

/* Five hours of ticks race with the input. */
static void ticks(void) {
  strm_stream *five = strm_value_stream(strm_task_filt, pass_five, NULL, NULL);
  strm_connect(strm_tick(AN_HOUR_IN_MS), five);
  strm_connect(five, strm_write_lines(1));
  copy_stdin();
}

static void echo(strm_stream *strm, void *connection) {
  (void)strm;
  strm_connect(strm_connection_source(connection), strm_connection_sink(connection));
}

/* The input comes first, so that it may be waited for before the server has had a turn. */
static void server(int port) {
  copy_stdin();
  strm_connect(strm_tcp_server("127.0.0.1", port),
               strm_value_stream(strm_task_cons, echo, NULL, NULL));
}

/* ---- Another thread wakes the loop, many times, while a timer keeps it alive ---- */

static pthread_t waker;
static int turns[2];

static void time_out(strm_stream *strm, void *unused) {
  (void)unused;
  strm_fail(strm, "timed out");
}

static void woken(strm_stream *strm, void *unused) {
  static int count;
  (void)unused;
  if (write(turns[1], "", 1) == 1 && ++count < ROUNDS)
    return;
  pthread_join(waker, NULL);
  dprintf(1, "woken %d times\n", count);
  strm_close(strm);
}

static void *wake(void *strm) {
  char turn;
  for (int i = 0; i < ROUNDS; i++) {
    strm_task_push(strm, woken, NULL);
    if (read(turns[0], &turn, 1) != 1)
      break;
  }
  return NULL;
}

static void thread(void) {
  strm_stream *sleeper = strm_alloc_stream(strm_task_prod, NULL, NULL, NULL);
  strm_timer_start(sleeper, AN_HOUR_IN_MS, time_out);
  if (pipe(turns) < 0 || pthread_create(&waker, NULL, wake, sleeper) != 0)
    exit(EXIT_FAILURE);
  copy_stdin();
}

/* ---- The input goes through a pipe whose both ends are in the loop ---- */

static void own_pipe(void) {
  int ends[2];
  if (pipe2(ends, O_NONBLOCK) < 0)
    exit(EXIT_FAILURE);
  strm_connect(strm_read_lines(ends[0]), strm_write_lines(1));
  strm_connect(strm_read_lines(0), strm_write_lines(ends[1]));
}

/* ---- A reader that trusts every wake-up, and takes EAGAIN for the end ---- */

static int trusted[2];

static void trust(strm_stream *strm, void *unused) {
  char byte;
  (void)unused;
  dprintf(1, read(trusted[0], &byte, 1) == 1 ? "got it\n" : "got nothing\n");
  strm_close(strm);
}

static void send_byte(strm_stream *strm, void *unused) {
  (void)unused;
  if (write(trusted[1], "", 1) != 1)
    strm_fail(strm, "%s", strerror(errno));
}

static void trusting(void) {
  if (pipe2(trusted, O_NONBLOCK) < 0)
    exit(EXIT_FAILURE);
  strm_io_start_read(strm_alloc_stream(strm_task_prod, NULL, NULL, NULL), trusted[0], trust);
  strm_timer_start(strm_alloc_stream(strm_task_prod, NULL, NULL, NULL), 1, send_byte);
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  if (strcmp(name, "ticks") == 0)
    ticks();
  else if (strcmp(name, "server") == 0 && argc > 2)
    server(atoi(argv[2]));
  else if (strcmp(name, "thread") == 0)
    thread();
  else if (strcmp(name, "own-pipe") == 0)
    own_pipe();
  else if (strcmp(name, "trusting") == 0)
    trusting();
  else
    return 2;
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
