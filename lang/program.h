/* All that is made from one program's text. */
#ifndef STRM_LANG_PROGRAM_H
#define STRM_LANG_PROGRAM_H

#include "lang/lang.h"
#include "lang/machine/code.h"
#include "lang/syntax/tree.h"

struct program {
  struct source source;
  struct tree tree;
  struct function *top;
  struct list machines; /* the function of each go block */
  struct list lasting;  /* the registers that belong to no function */
};

/* Compiles the resolved tree. It finds no mistakes. */
void compile(struct program *program);

#endif
