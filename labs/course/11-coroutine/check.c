/* Lab 11. */
#include <fenv.h>
#include <signal.h>

#include "labs/harness/lab.h"
#include "strm_coroutine.h"
#include "variants/styles/fiber.h"

static void entry(void) {
}

STEP(lays_frame) {
  static _Alignas(16) char stack[4096];
  memset(stack, 0x55, sizeof stack);
  fesetround(FE_UPWARD);
  char *place = strm_switch->first_place(stack, sizeof stack, entry);
  expect(place >= stack + sizeof stack / 2 && place < stack + sizeof stack,
         "the place is near the top of the stack, at low + size",
         "it is not. A stack grows downwards, so it needs its room below the first frame.");
#ifdef __x86_64__
  struct strm_saved_registers saved;
  char *after = place + sizeof saved; /* the stack pointer, once the switch has popped it all */
  expect(after + sizeof(void *) <= stack + sizeof stack,
         "the saved registers, and one word for entry's caller, lie inside the stack",
         "they reach past its top");
  memcpy(&saved, place, sizeof saved);
  expect(saved.return_address == entry, "return_address is `entry`", "it is not");
  expect((uintptr_t)after % 16 == 8, "entry starts with the stack pointer 8 past a multiple of 16",
         "it would be %d past one, and printf would crash.\n"
         "A call pushes 8 bytes on an aligned stack, so leave one word above the registers.",
         (int)((uintptr_t)after % 16));
  uint32_t mxcsr;
  uint16_t x87_control;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mxcsr), "=m"(x87_control));
  expect(saved.mxcsr >> 6 == mxcsr >> 6 && saved.x87_control == x87_control,
         "the floating-point control words are the caller's",
         "they are not. With zeroes there, the first inexact sum would raise SIGFPE.");
#endif
}

static void report_crash(int signal) {
  (void)signal;
  fail("a switch lands where the other side left off",
       "it crashed.\njump(&from, to) saves this side's place in `from`, and goes on at `to`.\n"
       "The fiber's place is `place`; the other side's is `resumer_place`.");
}

/* A wrong switch leaves the stack pointer anywhere, so the handler needs a stack of its own. */
static void explain_crashes(void) {
  static char stack[128 * 1024];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGILL, &action, NULL);
  sigaction(SIGBUS, &action, NULL);
  sigaction(SIGABRT, &action, NULL);
  if_endless("Each side must save its own place, or it starts again from an old one.");
}

static void take_turns(struct strm_fiber *self) {
  note("fiber-1");
  strm_fiber_suspend(self);
  note("fiber-2");
  strm_fiber_suspend(self);
}

STEP(switches) {
  struct strm_fiber fiber;
  strm_fiber_init(&fiber, take_turns, STRM_DEFAULT_STACK);
  explain_crashes();
  for (int turn = 1; turn <= 3; turn++) {
    note("main-%d", turn);
    strm_fiber_resume(&fiber);
  }
  expect_text("the turns go", notes(), "main-1 fiber-1 main-2 fiber-2 main-3",
              "switch_in saves resumer_place and goes to place; switch_out does the opposite.");
  expect(fiber.is_done, "the third resume ends the fiber", "it did not");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int descend(struct strm_fiber *self, int depth) {
  volatile int mine = depth;
  if (depth == 0)
    strm_fiber_suspend(self);
  return depth == 0 ? 0 : descend(self, depth - 1) + mine;
}

static void go_deep(struct strm_fiber *self) {
  fesetround(FE_DOWNWARD);
  int sum = descend(self, 100);
  note("%d:%s:%.1f", sum, fegetround() == FE_DOWNWARD ? "down" : "changed", sum / 100.0);
}

STEP(keeps_its_place) {
  struct strm_fiber fibers[2];
  for (int i = 0; i < 2; i++)
    strm_fiber_init(&fibers[i], go_deep, STRM_DEFAULT_STACK);
  explain_crashes();
  for (int i = 0; i < 4; i++) {
    strm_fiber_resume(&fibers[i % 2]);
    note("%s", fegetround() == FE_TONEAREST ? "main" : "main:changed");
  }
  expect_text("two fibers, suspended 100 calls deep, give", notes(),
              "main main 5050:down:50.5 main 5050:down:50.5 main",
              "Each fiber has its own two places: keep none in a static or a global.");
}

static void every_other(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  strm_value first, second;
  while (strm_co_recv(&first) && strm_co_recv(&second))
    strm_co_emit(&second);
}

STEP(is_a_stage) {
  strm_stream *words = word_source((const char *[]){"a", "b", "c", "d", NULL});
  strm_stream *stage = named("every_other", strm_coroutine(strm_task_filt, every_other, NULL, 0));
  explain_crashes();
  then(then(words, stage), noting_sink("got"));
  strm_loop();
  expect_text("the sink gets", notes(), "got:b got:d got:closed",
              "Each recv is a switch out and in.");
}
