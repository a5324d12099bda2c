/* The memory of a coroutine's stack. It grows down, towards a guard that may not be touched:
 *
 *     low - STRM_GUARD_SIZE     low                        low + size
 *      |  guard                  |  never used  <-  frames  |
 */
#ifndef STRM_STACK_H
#define STRM_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* One page would do for code built with -fstack-clash-protection. The C library may not be, and
 * has frames of several pages. A guard takes addresses only, and no memory. */
#define STRM_GUARD_SIZE ((size_t)64 * 1024)

struct strm_guarded_stack {
  char *low;
  size_t size;
  unsigned valgrind_id;
};

/* Gives a stack of at least `size` bytes, all zero. A page takes memory only once it is touched.
 * Returns false with errno set. */
bool strm_stack_acquire(struct strm_guarded_stack *stack, size_t size);

/* Gives the stack's memory back to the kernel, and keeps its addresses for the next coroutine. */
void strm_stack_release(const struct strm_guarded_stack *stack);

/* The most bytes that have been in use at once. */
size_t strm_stack_high_water(const struct strm_guarded_stack *stack);

#endif
