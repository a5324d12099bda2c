/* Builds one function: hands out registers, and gathers instructions into basic blocks. */
#ifndef STRM_LANG_BUILDER_H
#define STRM_LANG_BUILDER_H

#include "lang/program.h"

/* The start of a basic block, which jumps may name before it is placed. */
struct label {
  uint32_t block;
  int is_used;
};

struct builder {
  struct program *program;
  struct function *function;
  strm_buffer code;
  uint32_t block;
  int is_reachable; /* if not, instructions go to `unused` */
  struct instruction unused;
  strm_buffer spare[2]; /* temporaries that are free again; the second has the scalar ones */
  uint32_t temporaries;
  struct list registers;
};

void builder_start(struct builder *b, struct program *program, const struct place *place);

/* Links the jumps, and gives a slot to each register whose value crosses basic blocks. */
struct function *builder_finish(struct builder *b);

struct reg *new_register(struct builder *b, enum reg_kind kind, const char *name);

/* A register that outlasts all calls. It takes the value. */
struct reg *new_lasting(struct builder *b, enum reg_kind kind, strm_value value);

struct reg *new_temporary(struct builder *b, int is_scalar);

/* Frees a register for other uses if it is a temporary. It may be NULL. */
void release(struct builder *b, struct reg *reg);

struct label *new_label(struct builder *b);

/* Begins the label's basic block. The one before goes on to it, if that has not ended. */
void place_label(struct builder *b, struct label *label);

/* Appends an instruction, and releases its operands. The pointer lasts until the next is added. */
struct instruction *add(struct builder *b, struct instruction instruction);

/* The same, for one that puts its result in a new temporary, which it returns. */
struct reg *add_value(struct builder *b, struct instruction instruction, int is_scalar);

/* The last instruction, if that is what has put the value in this temporary; else NULL. */
struct instruction *maker_of(const struct builder *b, const struct reg *value);

void add_jump(struct builder *b, struct label *label);

/* Makes `from` arrive in `to`: by a move, or by having the last instruction put it there. */
void add_move(struct builder *b, struct reg *to, struct reg *from);

#endif
