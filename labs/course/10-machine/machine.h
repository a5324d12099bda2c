/* A go block as a state machine, cut down to integers. */
#ifndef LAB_MACHINE_H
#define LAB_MACHINE_H

#include <stdint.h>

#define NIL INT64_MIN /* what recv() gives at the end of the input; 0 is an item like any other */

enum slot {
  STATE,      /* the number of the block to run next; it begins as 1 */
  VALUE,      /* what recv() has given, or what is to be emitted */
  USER_START, /* from here on, one for each variable that must outlive a block; they begin as 0 */
  SLOT_COUNT = USER_START + 6,
};

/* How a basic block ends. The block has set STATE first, unless it is DONE. */
enum terminator {
  JUMP, /* go on at once */
  RECV, /* park until an item comes, and put it in VALUE */
  EMIT, /* emit VALUE, and perhaps park */
  DONE,
};

/* Each runs one basic block: the one that slots[STATE] names. */
enum terminator doubler(int64_t *slots);
enum terminator running_total(int64_t *slots);
enum terminator group_sums(int64_t *slots);

#endif
