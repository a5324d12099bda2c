/* Two ways to switch stacks. In both, a suspended stack's "place" is one pointer, to the registers
 * that were saved on that stack. */
#ifndef STRM_SWITCH_H
#define STRM_SWITCH_H

#include <stddef.h>
#include <stdint.h>

struct strm_switch_ops {
  const char *name;
  /* Returns a place on the unused stack of `size` bytes at `low`. A switch to it calls `entry`,
   * which must never return. */
  void *(*first_place)(char *low, size_t size, void (*entry)(void));
  /* Stores the caller's place in `*from`, and goes on at `to`. Returns when someone switches to
   * the place in `*from`. */
  void (*jump)(void **from, void *to);
};

/* The portable one. It makes a system call at every switch, to set the signal mask. */
extern const struct strm_switch_ops strm_switch_ucontext;

#ifdef __x86_64__
/* What strm_switch_x86_64() leaves on a stack, from the lowest address. */
struct strm_saved_registers {
  uint32_t mxcsr;
  uint16_t x87_control;
  uint64_t r15, r14, r13, r12, rbx, rbp;
  void (*return_address)(void);
};

void strm_switch_x86_64(void **from, void *to);
#endif

#endif
