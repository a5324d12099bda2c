/* The SIGSEGV handler that reports a stack overflow. The program cannot go on after one: the fault
 * may have come in the middle of malloc(), or of any other update. */
#include "variants/styles/overflow.h"

#include <signal.h>

static const strm_stream *(*owner_of)(const struct strm_fiber *);
static struct sigaction earlier;

/* The handler cannot run on the stack that has just run out. */
static char handler_stack[256 * 1024];

/* A signal handler may call write(), but not printf(). */
static void say(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0)
    _exit(EXIT_FAILURE);
}

static void say_number(size_t number) {
  char digits[24] = {0};
  char *first = &digits[sizeof digits - 1];
  do
    *--first = (char)('0' + number % 10);
  while ((number /= 10) > 0);
  say(first);
}

static _Noreturn void report_overflow(const struct strm_fiber *fiber) {
  const strm_stream *strm = owner_of(fiber);
  say("strm: ");
  say(strm->name != NULL ? strm->name : "stream ");
  if (strm->name == NULL)
    say_number(strm->id);
  say(": the coroutine has overflowed its stack of ");
  say_number(fiber->stack.size / 1024);
  say(" KiB; give strm_coroutine() a larger size\n");
  _exit(EXIT_FAILURE);
}

static bool is_in_guard(const struct strm_fiber *fiber, const void *address) {
  uintptr_t low = (uintptr_t)fiber->stack.low;
  return (uintptr_t)address < low && (uintptr_t)address >= low - STRM_GUARD_SIZE;
}

static void pass_on(int number, siginfo_t *info, void *context) {
  bool is_fault = info->si_code > 0; /* and not sent by kill() */
  if (earlier.sa_handler == SIG_IGN && !is_fault)
    return;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    if (!is_fault) /* a fault comes again by itself, when its instruction is tried again */
      raise(number);
  } else if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
}

static void on_segv(int number, siginfo_t *info, void *context) {
  const struct strm_fiber *fiber = strm_running_fiber;
  if (fiber != NULL && info->si_code > 0 && is_in_guard(fiber, info->si_addr))
    report_overflow(fiber);
  pass_on(number, info, context);
}

static void give_thread_a_handler_stack(void) {
  stack_t present;
  if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
}

/* The earlier handler's mask and flags stay, as it may count on them. */
static void install_handler(void) {
  sigaction(SIGSEGV, NULL, &earlier);
  struct sigaction ours = earlier;
  ours.sa_sigaction = on_segv;
  ours.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &ours, NULL);
}

void strm_watch_for_overflow(const strm_stream *(*stream_of)(const struct strm_fiber *)) {
  static _Thread_local bool is_watching;
  if (is_watching)
    return;
  is_watching = true;
  give_thread_a_handler_stack();
  if (owner_of == NULL)
    install_handler();
  owner_of = stream_of;
}
