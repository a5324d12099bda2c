/* Starts, suspends and resumes a stack. */
#include "variants/styles/fiber.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct strm_fiber *strm_running_fiber;

#ifdef __x86_64__
/* Makes a new stack look as if it had switched away just before `entry`. A function expects to
 * find a return address on top of a stack that was aligned to 16 bytes; a null one ends backtraces.
 * The floating-point control words begin as the caller's. */
static void *lay_first_frame(char *low, size_t size, void (*entry)(void)) {
  void **no_caller = (void **)(low + size) - 1;
  *no_caller = NULL;
  struct strm_saved_registers *saved = (struct strm_saved_registers *)no_caller - 1;
  *saved = (struct strm_saved_registers){.return_address = entry};
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(saved->mxcsr), "=m"(saved->x87_control));
  return saved;
}

static const struct strm_switch_ops x86_64 = {"x86-64", lay_first_frame, strm_switch_x86_64};
const struct strm_switch_ops *strm_switch = &x86_64;
#else
const struct strm_switch_ops *strm_switch = &strm_switch_ucontext;
#endif

/* Leaves the resumer's stack for the fiber's. */
static void switch_in(struct strm_fiber *fiber) {
  strm_switch->jump(&fiber->resumer_place, fiber->place);
}

/* Leaves the fiber's stack for the resumer's. */
static void switch_out(struct strm_fiber *fiber) {
  strm_switch->jump(&fiber->place, fiber->resumer_place);
}

/* ---- The same, with the bookkeeping around it ---- */

void strm_fiber_resume(struct strm_fiber *fiber) {
  struct strm_fiber *resumer = strm_running_fiber;
  strm_running_fiber = fiber;
  announce_departure(&fiber->outside, &fiber->inside, false);
  switch_in(fiber);
  announce_arrival(&fiber->inside, &fiber->outside);
  strm_running_fiber = resumer;
}

void strm_fiber_suspend(struct strm_fiber *fiber) {
  announce_departure(&fiber->inside, &fiber->outside, fiber->is_done);
  switch_out(fiber);
  announce_arrival(&fiber->outside, &fiber->inside);
}

void strm_fiber_exit(struct strm_fiber *fiber) {
  fiber->is_done = true;
  strm_fiber_suspend(fiber);
  abort(); /* nobody resumes a fiber that is done */
}

/* The first function on every stack. It has no caller to return to. */
static void fiber_main(void) {
  struct strm_fiber *fiber = strm_running_fiber;
  announce_arrival(&fiber->outside, &fiber->inside);
  fiber->body(fiber);
  strm_fiber_exit(fiber);
}

bool strm_fiber_init(struct strm_fiber *fiber, void (*body)(struct strm_fiber *), size_t size) {
  *fiber = (struct strm_fiber){.body = body};
  if (!strm_stack_acquire(&fiber->stack, size))
    return false;
  announce_side(&fiber->inside, fiber->stack.low, fiber->stack.size);
  fiber->place = strm_switch->first_place(fiber->stack.low, fiber->stack.size, fiber_main);
  return true;
}

void strm_fiber_destroy(struct strm_fiber *fiber) {
  announce_side_gone(&fiber->inside);
  strm_stack_release(&fiber->stack);
}

__attribute__((constructor(101))) static void choose_switch(void) {
  const char *name = getenv("STRM_SWITCH");
  if (name == NULL || *name == '\0' || strcmp(name, strm_switch->name) == 0)
    return;
  if (strcmp(name, strm_switch_ucontext.name) != 0) {
    fprintf(stderr, "strm: STRM_SWITCH: unknown switch; leave it unset for %s, or use ucontext\n",
            strm_switch->name);
    exit(2);
  }
  strm_switch = &strm_switch_ucontext;
}
