/* Lab 10: go blocks, compiled by hand. */
#include "labs/course/10-machine/machine.h"

/* go { while (x = recv()) { emit x * 2 } } */
enum terminator doubler(int64_t *slots) {
  switch (slots[STATE]) {
  case 1:
    slots[STATE] = 2;
    return RECV;
  case 2:
    if (slots[VALUE] == NIL)
      return DONE;
    slots[VALUE] *= 2;
    slots[STATE] = 1;
    return EMIT;
  default:
    return DONE;
  }
}

/* go { total = 0; while (x = recv()) { total = total + x; emit total } } */
enum terminator running_total(int64_t *slots) {
  /* TODO, step 1 */
  (void)slots;
  return DONE;
}

/* go {
 *   while (n = recv()) {
 *     sum = 0
 *     while (n > 0 && (x = recv())) { sum = sum + x; n = n - 1 }
 *     emit sum
 *   }
 * } */
enum terminator group_sums(int64_t *slots) {
  /* TODO, steps 2 and 3 */
  (void)slots;
  return DONE;
}
