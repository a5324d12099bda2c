/* Compiled code: what the compiler makes and the machine runs.
 *
 * Each block of the program becomes a function: basic blocks, numbered from 1, each of which ends
 * with one terminator. An instruction points straight at its operands. Constants, variables and
 * temporaries are all registers with fixed addresses, so nothing is looked up at run time. The
 * price is paid only by a function that calls itself, which must save its registers first, and by
 * one that parks, which moves them into an array of slots. */
#ifndef STRM_LANG_CODE_H
#define STRM_LANG_CODE_H

#include "lang/syntax/source.h"

enum opcode {
  OP_MOVE, /* to = a */
  OP_ADD,  /* to = a + b, and so on */
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_EQUAL,
  OP_UNEQUAL,
  OP_LESS,
  OP_AT_MOST,
  OP_GREATER,
  OP_AT_LEAST,
  OP_NEGATE,   /* to = -a */
  OP_NOT,      /* to = !a */
  OP_ARRAY,    /* to = [arguments] */
  OP_BLOCK,    /* to = `code`, with the cells in `arguments` as its bindings */
  OP_NEW_CELL, /* to = a cell that holds a */
  OP_GET,      /* to = what cell a holds */
  OP_SET,      /* cell a now holds b */
  OP_BUILTIN,  /* to = builtin(arguments) */
  OP_TRY,      /* errors now go to `yes` */
  OP_END_TRY,

  /* The terminators. */
  OP_JUMP,     /* to `yes` */
  OP_IF,       /* to `yes` if a is true, else to `no` */
  OP_IF_EQUAL, /* the same, if a == b, and so on */
  OP_IF_UNEQUAL,
  OP_IF_LESS,
  OP_IF_AT_MOST,
  OP_IF_GREATER,
  OP_IF_AT_LEAST,
  OP_RETURN,        /* gives a */
  OP_RETURN_SCALAR, /* the same, where a is a scalar and there is nothing to drop */
  OP_THROW,         /* throws a */
  OP_SKIP,

  /* The terminators that may park. They go on with the next basic block. */
  OP_CALL,  /* to = a(arguments), for a block or an array */
  OP_EMIT,  /* sends a */
  OP_RECV,  /* to = the next item */
  OP_SLEEP, /* for a milliseconds */
};

/* The slots of a parked call, as in core.async. Only those in use take memory: see machine.h. */
enum slot {
  SLOT_FN,
  SLOT_STATE, /* the number of the basic block to go on with */
  SLOT_VALUE, /* what recv() gave */
  SLOT_BINDINGS,
  SLOT_EXCEPTION_FRAMES, /* [the basic block that catches, the frames further out], or nil */
  SLOT_CURRENT_EXCEPTION,
  SLOT_USER_START,
};

enum reg_kind {
  REG_CONSTANT,
  REG_VARIABLE,
  REG_TEMPORARY, /* read once for each time it is written, so that reader may take the value */
  REG_PARAMETER, /* borrowed from the caller: never written, never dropped */
  REG_BINDING,   /* a cell, borrowed from the block that is called */
};

struct reg {
  strm_value value;
  enum reg_kind kind;
  int is_scalar;   /* it only ever holds numbers and booleans, so it needs no dropping */
  int is_kept;     /* its value crosses basic blocks, so it must outlast a park */
  uint32_t slot;   /* where it is kept; 0 if it has none */
  uint32_t number; /* tells temporaries apart in listings */
  const char *name;
  struct function *function; /* NULL for constants, and for the variables of the top level */
  uint32_t written_in;       /* the compiler's: a basic block */
};

struct instruction {
  enum opcode op;
  uint32_t count; /* of arguments */
  struct reg *to, *a, *b;
  union {
    struct {
      const struct instruction *yes, *no;
    };
    struct {
      struct label *yes_label, *no_label; /* until the function is finished */
    };
    struct {
      /* Puts the result in `to`, after it has read its arguments, the first two of which are also
       * `a` and `b`. Returns 1, or 0 if it has thrown. */
      int (*run)(const struct instruction *call);
      const struct builtin *builtin;
    };
    struct function *code;
  };
  struct reg **arguments;
  struct function *function;
  const struct place *place;
  uint32_t block;
};

struct function {
  const struct instruction *code;
  uint32_t length;
  struct list blocks;     /* the first instruction of each basic block */
  struct list parameters; /* this and the next four list registers */
  struct list bindings;
  struct list owners;    /* those to drop when a call ends */
  struct list registers; /* those that a call of the function by itself must save */
  struct list kept;      /* those that a park must keep */
  uint32_t slots;
  strm_value *first_parameter;    /* one that is never read, if the block has none */
  struct reg *frames, *exception; /* for SLOT_EXCEPTION_FRAMES and the next; NULL with no `try` */
  uint32_t calls;                 /* how many OP_CALLs of it have not returned */
  int has_effects;                /* it, or a block that it may call, prints or assigns outside */
  const struct place *place;
};

/* The operands of the instruction named `pc`: the one that is running. */
#define A (&pc->a->value)
#define B (&pc->b->value)
#define TO (&pc->to->value)

ALWAYS_INLINE const strm_value *argument(const struct instruction *call, uint32_t index) {
  return &call->arguments[index]->value;
}

/* Gives `*to`, which holds no value yet, the register's value: a temporary's own, or a copy. */
ALWAYS_INLINE void take_from(strm_value *to, struct reg *from) {
  if (from->kind != REG_TEMPORARY) {
    copy_to(to, &from->value);
    return;
  }
  copy_bits(to, &from->value);
  if (!from->is_scalar)
    from->value.type = NULL;
}

#endif
