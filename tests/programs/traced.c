/* Programs that are hard on the recorder. The first argument picks one. */
#include "strm.h"
#include "strm_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#define THREADS 4
#define POSTS 3000

static const char *argument;
static long turns_left = 3;
static void (*at_last_turn)(void);
static off_t disk_size; /* 0 for no end */

/* Takes the place of the C library's, to stand for a disk that fills up. */
ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset) {
  if (disk_size == 0)
    return syscall(SYS_pwritev, fd, iovec, count, offset, 0);
  if (offset >= disk_size) {
    errno = ENOSPC;
    return -1;
  }
  size_t room = (size_t)(disk_size - offset);
  return pwrite(fd, iovec->iov_base, iovec->iov_len < room ? iovec->iov_len : room, offset);
}

/* One turn of the callback loop. */
static void take_turn(strm_stream *strm, void *unused) {
  (void)unused; /* a brace in a comment: } */
  if (--turns_left > 0)
    strm_emit(strm, "}\n", take_turn);
  else if (at_last_turn != NULL)
    at_last_turn();
}

static void ignore(strm_stream *strm, void *item) {
  (void)strm, (void)item;
}

static int run_turns(void) {
  strm_connect(strm_alloc_stream(strm_task_prod, take_turn, NULL, NULL),
               strm_alloc_stream(strm_task_cons, ignore, NULL, NULL));
  return strm_loop();
}

static int run_many_turns(void) {
  turns_left = atol(argument);
  return run_turns() && puts("done") > 0;
}

static int run_on_small_disk(void) {
  disk_size = 30000;
  return run_many_turns();
}

static void die(void) {
  raise(SIGKILL);
}

static int run_killed(void) {
  at_last_turn = die;
  return run_many_turns();
}

static void leave(void) {
  exit(3);
}

static int run_exit(void) {
  at_last_turn = leave;
  return run_turns();
}

static void fail_on(strm_stream *strm, void *item) {
  strm_fail(strm, "cannot use %s", (char *)item);
  free(item);
}

static int run_failing(void) {
  strm_connect(strm_readio(0), strm_alloc_stream(strm_task_cons, fail_on, NULL, NULL));
  return strm_loop();
}

/* As a daemon may, it closes descriptors that it does not know, and one number is used again. */
static int run_tidy(void) {
  strm_alloc_stream(strm_task_cons, ignore, NULL, NULL);
  closefrom(3);
  turns_left = 20000;
  return open(argument, O_RDWR) == 3 && run_turns();
}

static int run_twice(void) {
  int result = run_turns();
  turns_left = 3;
  return result && run_turns();
}

/* The child makes events of its own, and ends as a program normally does. */
static void fork_and_wait(void) {
  int status;
  if (fork() == 0) {
    for (int i = 0; i < 5000; i++)
      strm_alloc_stream(strm_task_cons, ignore, NULL, NULL);
    exit(0);
  }
  if (wait(&status) < 0 || status != 0)
    abort();
}

static int run_fork(void) {
  at_last_turn = fork_and_wait;
  return run_turns();
}

/* ---- Other threads push while the loop is busy ---- */

static int posts_run;

static void count_post(strm_stream *strm, void *unused) {
  (void)strm, (void)unused;
  posts_run++;
}

/* In the pauses the loop's thread gets the recorder's lock biased, again and again. */
static void *post(void *strm) {
  for (int i = 1; i <= POSTS; i++) {
    strm_task_push(strm, count_post, NULL);
    if (i % 100 == 0)
      usleep(1000);
  }
  return NULL;
}

static void spin(strm_stream *strm, void *unused) {
  static long spins;
  (void)unused;
  if (++spins > 30000)
    usleep(100);
  if (posts_run < THREADS * POSTS)
    strm_task_push(strm, spin, NULL);
}

static int run_threads(void) {
  pthread_t threads[THREADS];
  strm_stream *strm = strm_alloc_stream(strm_task_cons, ignore, NULL, NULL);
  strm_task_push(strm, spin, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, post, strm);
  int result = strm_loop();
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  return result;
}

/* ---- The rest ---- */

/* Copies standard input through streams that have the argument as their name. */
static int run_named(void) {
  strm_stream *in = strm_readio(0), *out = strm_writeio(1);
  strm_set_name(in, argument);
  strm_set_name(out, argument);
  strm_connect(in, out);
  return strm_loop();
}

static int run_with_future_event(void) {
  strm_trace_hook(&(struct strm_event){
      .kind = (enum strm_event_kind)99, .stream = 7, .first = -5, .text = "new", .length = 3});
  return run_turns();
}

static int run_without_stdio(void) {
  for (int fd = 0; fd <= 2; fd++)
    close(fd);
  int result = run_turns();
  for (int fd = 0; fd <= 2; fd++)
    result &= fcntl(fd, F_GETFD) < 0;
  return result;
}

static int run_started_by_call(void) {
  strm_trace_start(argument);
  return run_turns();
}

static void emit_burst(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 200; i++)
    strm_emit(strm, "x", NULL);
}

static void pass_on_tenfold(strm_stream *strm, void *item) {
  for (int i = 0; i < 10; i++)
    strm_emit(strm, item, NULL);
}

/* The consumer fills up, so tasks of the filter are set aside. */
static int run_crowded(void) {
  strm_stream *filter = strm_alloc_stream(strm_task_filt, pass_on_tenfold, NULL, NULL);
  strm_connect(strm_alloc_stream(strm_task_prod, emit_burst, NULL, NULL), filter);
  strm_connect(filter, strm_alloc_stream(strm_task_cons, ignore, NULL, NULL));
  return strm_loop();
}

static const struct {
  const char *name;
  int (*run)(void);
} programs[] = {
    {"turns", run_many_turns},
    {"small-disk", run_on_small_disk},
    {"kill", run_killed},
    {"exit", run_exit},
    {"twice", run_twice},
    {"fork", run_fork},
    {"threads", run_threads},
    {"named", run_named},
    {"future", run_with_future_event},
    {"no-stdio", run_without_stdio},
    {"start", run_started_by_call},
    {"crowded", run_crowded},
    {"fail", run_failing},
    {"tidy", run_tidy},
};

int main(int argc, char **argv) {
  argument = argc > 2 ? argv[2] : "3";
  for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++)
    if (strcmp(argv[1], programs[i].name) == 0)
      return programs[i].run() ? EXIT_SUCCESS : EXIT_FAILURE;
  return 2;
}
