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
  enum {
    TOTAL = USER_START
  };
  if (slots[STATE] == 1) {
    slots[STATE] = 2;
    return RECV;
  }
  if (slots[VALUE] == NIL)
    return DONE;
  slots[TOTAL] += slots[VALUE];
  slots[VALUE] = slots[TOTAL];
  slots[STATE] = 1;
  return EMIT;
}

/* go {
 *   while (n = recv()) {
 *     sum = 0
 *     while (n > 0 && (x = recv())) { sum = sum + x; n = n - 1 }
 *     emit sum
 *   }
 * } */
enum terminator group_sums(int64_t *slots) {
  enum {
    N = USER_START,
    SUM
  };
  switch (slots[STATE]) {
  case 1:
    slots[STATE] = 2;
    return RECV;
  case 2:
    if (slots[VALUE] == NIL)
      return DONE;
    slots[N] = slots[VALUE];
    slots[SUM] = 0;
    slots[STATE] = 3;
    return JUMP;
  case 3:
    slots[STATE] = slots[N] > 0 ? 4 : 5;
    return slots[N] > 0 ? RECV : JUMP;
  case 4:
    slots[STATE] = 5;
    if (slots[VALUE] == NIL)
      return JUMP;
    slots[SUM] += slots[VALUE];
    slots[N]--;
    slots[STATE] = 3;
    return JUMP;
  default:
    slots[VALUE] = slots[SUM];
    slots[STATE] = 1;
    return EMIT;
  }
}
