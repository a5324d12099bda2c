/* The syntax tree: what the parser makes, resolve.c annotates, and the compiler reads. */
#ifndef STRM_LANG_TREE_H
#define STRM_LANG_TREE_H

#include "lang/syntax/lexer.h"

/* Each comment lists the fields of struct node that the kind uses. */
enum node_kind {
  N_CONSTANT, /* constant; a string has its bytes in `text` and `length` instead */
  N_NAME,     /* symbol */
  N_ARRAY,    /* list */
  N_BLOCK,    /* list (the parameters), right, scope */
  N_GO,       /* right, scope */
  N_SEQUENCE, /* list */
  N_ASSIGN,   /* symbol, right */
  N_IF,       /* test, right, otherwise (may be NULL) */
  N_WHILE,    /* test, right */
  N_TRY,      /* right, symbol (may be NULL), otherwise */
  N_BREAK,
  N_SKIP,
  N_EMIT,   /* list */
  N_THROW,  /* right */
  N_UNARY,  /* token, right */
  N_BINARY, /* token, left, right */
  N_CALL,   /* symbol, list, and left for the x of x.f(a) */
  N_APPLY,  /* left, list: a call of whatever an expression gives */
};

/* A chain such as a | b | c nests to the left as deeply as it is long, and so does "else if" to
 * the right. Code that walks the tree follows those two with a loop, and recurses on the rest. */
struct node {
  enum node_kind kind;
  int token;
  struct place place;
  struct node *left, *right, *test, *otherwise;
  struct node *outer; /* the node whose `left` this is */
  struct list list;
  struct symbol *symbol;
  strm_value constant;
  const char *text;
  size_t length;

  /* Set by resolve.c. A name means one of the first two. */
  struct variable *variable;
  const struct builtin *builtin;
  struct scope *scope;
  int may_assign; /* evaluating it may change a variable */
};

/* There is one for each distinct name. */
struct symbol {
  const char *name;
  struct variable *variable; /* while resolving: the nearest variable of this name */
};

struct variable {
  struct symbol *symbol;
  struct scope *scope;
  struct variable *hidden;     /* the variable of the same name further out */
  struct variable *same_as;    /* set if it has turned out to be that one */
  const struct scope *used_by; /* the last block further in that read it */
  uint32_t made_at;            /* where in the text it first has a value */
  int is_assigned, is_read;
  int is_shared; /* a block further in uses it */

  /* The compiler's. */
  struct reg *reg;
  struct reg *binding; /* its cell, in the block further in that last asked for it */
};

/* The variables of one block, or of the top level. */
struct scope {
  struct scope *outer;
  struct node *node;     /* NULL for the top level */
  struct list variables; /* the parameters come first */
  int is_stage;          /* it is written where it can only be a stage's block */
  int has_effects;       /* it prints, or updates a name outside itself */
  int calls_blocks;
};

struct tree {
  struct node *body;
  struct scope top;
  struct list strings;    /* the node of every string constant */
  struct list read_paths; /* those that are written inside fread() */
  int has_helper_effects; /* a block that others may call has effects */
  int opens_files;
};

void parse(struct source *source, struct tree *tree);

/* Decides what each name means, and refuses those that mean nothing. */
void resolve(struct source *source, struct tree *tree);

/* Refuses a name that is not known, and offers the nearest that is. */
void refuse_name(struct source *source, const struct node *node) __attribute__((noreturn));

static inline struct node *leftmost(struct node *node) {
  while (node->left != NULL)
    node = node->left;
  return node;
}

#endif
