/* The machine that runs compiled blocks.
 *
 * It never calls a receiver: what a block emits is gathered on a tray, which the stage sends on
 * once the machine has stopped. So only one call runs at a time, on every engine. A block that
 * fills the tray is parked, just as a go block is, and so an endless loop of `emit` takes no more
 * memory than a short one. */
#ifndef STRM_LANG_MACHINE_H
#define STRM_LANG_MACHINE_H

#include "lang/machine/code.h"

/* Why the machine, or a stage's turn, has stopped. */
enum outcome {
  RETURNED, /* with GIVE_BACK, the value is at tray->out, which has not moved past it */
  SKIPPED,
  THREW,  /* see throw.h */
  HALTED, /* there is no point in going on, and that is no error */
  /* After these the call is parked. */
  WANTS_ROOM,
  WANTS_ITEM,
  WANTS_TIME,
  WANTS_PARTNER, /* only from a stage: another will wake it */
};

/* What becomes of a block's value. With any but the first, the machine itself goes on to call the
 * block for the tray's next item, which saves leaving and entering it for each one. */
enum use {
  GIVE_BACK,
  SEND_VALUE,
  IGNORE_VALUE,
  SEND_ITEM_IF_TRUE,
};

/* A block, without the tables that make it a value. */
struct closure {
  struct function *function;
  struct object *bindings; /* may be NULL */
};

/* The slots of a parked call. */
struct parked {
  const struct instruction
      *next;               /* FN and STATE: the function, and the basic block to go on with */
  struct object *bindings; /* NULL for the tray's own block, which has them */
  struct parked *inner;    /* the call that this one is waiting for, or NULL */
  strm_value kept[];       /* the other slots: one for each of function->kept */
};

/* Frees a parked call, which may be NULL, and those inside it. */
void parked_free(struct parked *parked);

/* What passes between a stage and the machine. */
struct tray {
  strm_value *next, *end; /* the items that have yet to be used */
  strm_value *out, *full; /* where the next result goes; it is always before `full` */
  struct closure block;
  enum use use;
  struct parked **parked; /* where the stage keeps its parked call, or NULL */
  strm_value *received;   /* keeps the item that recv() gave last; NULL outside all stages */
  int has_ended;          /* no items will follow */
  double milliseconds;    /* after WANTS_TIME */
  const struct place *thrown_at;
};

enum outcome machine_run(struct tray *tray, const struct instruction *start);

/* Goes on with the parked call. */
enum outcome machine_resume(struct tray *tray);

/* Lends a block's cells to its code. */
ALWAYS_INLINE void bind_block(const struct function *function, const struct object *bindings) {
  for (uint32_t i = 0; UNLIKELY(i < function->bindings.count); i++)
    copy_bits(function->bindings.items[i], &bindings->items[i]);
}

/* Calls tray->block. It has no more parameters than there are arguments, and only borrows them. */
ALWAYS_INLINE enum outcome machine_call(struct tray *tray, const strm_value *first,
                                        const strm_value *second) {
  const struct function *function = tray->block.function;
  if (first != NULL)
    copy_bits(function->first_parameter, first);
  if (second != NULL)
    copy_bits(function->parameters.items[1], second);
  bind_block(function, tray->block.bindings);
  return machine_run(tray, function->code);
}

#endif
