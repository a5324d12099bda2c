/* The stack of calls from block to block, and how it is unwound, parked and rebuilt. */
#ifndef STRM_LANG_CALLS_H
#define STRM_LANG_CALLS_H

#include "lang/machine/machine.h"

/* How many OP_CALLs have not returned. The tray's own block is not one of them. */
extern uint32_t call_depth;

ALWAYS_INLINE void clear_registers(const struct function *function) {
  for (uint32_t i = 0; i < function->owners.count; i++)
    clear(function->owners.items[i]);
}

/* Begins the call of a block. Returns its first instruction, or NULL if it has thrown. */
const struct instruction *call_enter(const struct tray *tray, const struct instruction *site);

/* Ends the innermost call at an OP_RETURN. Returns where its caller goes on. */
const struct instruction *call_return(const struct instruction *at);

void call_begin_try(const struct instruction *at);
void call_end_try(const struct instruction *at);

/* Ends calls until one has a `try` open, and returns its handler; or ends all and returns NULL. */
const struct instruction *call_catch(const struct instruction *at);

/* Ends all calls. */
void call_abandon(const struct instruction *at);

/* Moves all calls into tray->parked, to go on after the terminator `at`. */
void call_park(struct tray *tray, const struct instruction *at);

/* Rebuilds the calls, and returns the instruction to go on with. They borrow from tray->parked,
 * which must stay until they end or are parked again. */
const struct instruction *call_unpark(struct tray *tray);

#endif
