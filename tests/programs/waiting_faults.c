/* Coroutines and futures that go wrong, each in the way that the one argument names. */
#include <alloca.h>
#include <signal.h>
#include <sys/mman.h>

#include "strm_coroutine.h"
#include "strm_future.h"

#define BODY(name)                                                                                 \
  static void name(__attribute__((unused)) strm_stream *strm, __attribute__((unused)) void *data)

static void start(strm_func body, const char *name) {
  strm_stream *strm = strm_coroutine(strm_task_cons, body, NULL, 0);
  if (name != NULL)
    strm_set_name(strm, name);
}

/* ---- Overflows ---- */

static volatile long bottom = -1;

__attribute__((noinline)) static long descend(long depth) {
  volatile long kept = depth;
  return depth == bottom ? 0 : descend(depth + 1) + kept;
}

BODY(recurse) {
  descend(0);
}

__attribute__((noinline)) static void touch(volatile char *byte) {
  *byte = 1;
}

BODY(one_huge_frame) {
  char bytes[4 * 1024 * 1024];
  touch(bytes);
}

/* Of two of these, the one with the higher stack makes a frame that ends in the other's stack.
 * Without probes that would pass over the guard, and fault nowhere. */
BODY(reach_for_neighbour) {
  static uintptr_t frames[2];
  static int count;
  int self = count++;
  frames[self] = (uintptr_t)__builtin_frame_address(0);
  strm_co_sleep(0);
  if (frames[self] > frames[!self]) {
    touch(alloca(frames[self] - frames[!self] + 8192));
    puts("wrote into the neighbour's stack");
  }
  strm_co_sleep(0);
}

/* ---- Other faults ---- */

static char *forbidden;

BODY(touch_forbidden) {
  touch(forbidden);
  if (write(STDOUT_FILENO, "went on\n", 8) == 8)
    descend(0);
}

static void allow_page(int number, siginfo_t *info, void *context) {
  (void)number, (void)context;
  if (info->si_addr != forbidden)
    _exit(3);
  mprotect(forbidden, 1, PROT_READ | PROT_WRITE); /* NOLINT: a bare system call */
}

BODY(raise_segv) {
  raise(SIGSEGV);
}

BODY(wait_for_item) {
  strm_value item;
  strm_co_recv(&item);
}

/* Makes coroutines, one a task, until one fails. */
BODY(add_coroutine) {
  static long count;
  if (data != NULL && !strm_is_open(data)) {
    printf("%ld\n", count - 1);
    return;
  }
  count++;
  strm_task_push(NULL, add_coroutine, strm_coroutine(strm_task_cons, wait_for_item, NULL, 0));
}

static strm_poll forget_waker(void *state, const strm_context *cx) {
  (void)state, (void)cx;
  return STRM_PENDING;
}

#define ASKED(name) (argc == 2 && strcmp(argv[1], name) == 0)

int main(int argc, char **argv) {
  forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (ASKED("recursion"))
    start(recurse, "deep");
  if (ASKED("unnamed"))
    start(recurse, NULL);
  if (ASKED("huge-frame"))
    start(one_huge_frame, "deep");
  for (int i = 0; i < 2 && ASKED("neighbour"); i++)
    start(reach_for_neighbour, "deep");
  if (ASKED("own-handler"))
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = allow_page, .sa_flags = SA_SIGINFO}, 0);
  if (ASKED("own-handler") || ASKED("bad-pointer"))
    start(touch_forbidden, "deep");
  if (ASKED("raise"))
    start(raise_segv, "deep");
  if (ASKED("too-many"))
    add_coroutine(NULL, NULL);
  if (ASKED("outside"))
    wait_for_item(NULL, NULL);
  if (ASKED("no-waker"))
    strm_set_name(strm_future_stream(strm_task_cons, strm_poll_fn(forget_waker, NULL)),
                  "forgetful");
  return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
