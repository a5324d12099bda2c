/* What the operators do. The machine does the plainest cases itself, and asks these about
 * everything else. Those that can fail return 0 if they have thrown. */
#ifndef STRM_LANG_OPERATORS_H
#define STRM_LANG_OPERATORS_H

#include "lang/machine/code.h"

/* Puts `a op b` in `*to`, for an opcode from OP_ADD to OP_REMAINDER. */
int calculate(enum opcode op, const strm_value *a, const strm_value *b, strm_value *to);

int negate(const strm_value *a, strm_value *to);

/* For an opcode from OP_EQUAL to OP_AT_LEAST. Returns 1 or 0, or -1 if it has thrown. */
int compare(enum opcode op, const strm_value *a, const strm_value *b);

/* Throws the error for what order_values() could not order. */
int throw_unordered(const strm_value *const culprits[2]);

/* Sets `*at` to the place that `index` means among `length` items; -1 is the last. */
int find_index(const strm_value *index, size_t length, size_t *at);

/* The same for an OP_CALL of something that is not a block, and so must be an array. */
int find_item(const struct instruction *call, size_t *at);

/* The operator as a program spells it, for an opcode from OP_ADD to OP_NOT. */
const char *operator_sign(enum opcode op);

#endif
