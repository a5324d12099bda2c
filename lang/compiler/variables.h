/* Where variables live. One of the top level is a register that all code can reach. Any other is a
 * register of its function, and if a block further in uses it, that register holds a cell. */
#ifndef STRM_LANG_VARIABLES_H
#define STRM_LANG_VARIABLES_H

#include "lang/compiler/builder.h"

/* Gives the scope's variables their registers, and adds the code that makes their cells. */
void declare_variables(struct builder *b, const struct scope *scope, struct reg *nil);

/* Returns a register with the variable's value. The variables further out whose cells the function
 * needs are added to `borrowed`, in the order of its bindings. */
struct reg *read_variable(struct builder *b, struct variable *variable, struct list *borrowed);
void write_variable(struct builder *b, struct variable *variable, struct reg *value,
                    struct list *borrowed);

/* Returns the register that holds the cell of a shared variable. */
struct reg *cell_of(struct builder *b, struct variable *variable, struct list *borrowed);

#endif
