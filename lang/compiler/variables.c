/* Compiles the making, reading and writing of variables. */
#include "lang/compiler/variables.h"

static int has_cell(const struct variable *variable) {
  return variable->is_shared && variable->scope->node != NULL;
}

static void declare(struct builder *b, struct variable *variable, struct reg *first_value) {
  int is_parameter = first_value->kind == REG_PARAMETER;
  if (variable->scope->node == NULL) {
    variable->reg = new_lasting(b, REG_VARIABLE, strm_nil());
    variable->reg->name = variable->symbol->name;
    return;
  }
  if (is_parameter && !has_cell(variable) && !variable->is_assigned) {
    variable->reg = first_value;
    return;
  }
  variable->reg = new_register(b, REG_VARIABLE, variable->symbol->name);
  if (has_cell(variable))
    add(b, (struct instruction){OP_NEW_CELL, .to = variable->reg, .a = first_value});
  else if (is_parameter)
    add_move(b, variable->reg, first_value);
}

void declare_variables(struct builder *b, const struct scope *scope, struct reg *nil) {
  for (uint32_t i = 0; i < scope->variables.count; i++) {
    struct variable *variable = scope->variables.items[i];
    struct reg *first_value = nil;
    if (scope->node != NULL && i < scope->node->list.count) {
      first_value = new_register(b, REG_PARAMETER, variable->symbol->name);
      list_append(&b->program->source, &b->function->parameters, first_value);
    }
    if (variable->same_as == NULL)
      declare(b, variable, first_value);
  }
}

struct reg *cell_of(struct builder *b, struct variable *variable, struct list *borrowed) {
  if (variable->reg->function == b->function)
    return variable->reg;
  if (variable->binding == NULL || variable->binding->function != b->function) {
    variable->binding = new_register(b, REG_BINDING, variable->symbol->name);
    list_append(&b->program->source, &b->function->bindings, variable->binding);
    list_append(&b->program->source, borrowed, variable);
  }
  return variable->binding;
}

static struct variable *original(struct variable *variable) {
  while (variable->same_as != NULL)
    variable = variable->same_as;
  return variable;
}

struct reg *read_variable(struct builder *b, struct variable *variable, struct list *borrowed) {
  variable = original(variable);
  if (!has_cell(variable))
    return variable->reg;
  return add_value(b, (struct instruction){OP_GET, .a = cell_of(b, variable, borrowed)}, 0);
}

void write_variable(struct builder *b, struct variable *variable, struct reg *value,
                    struct list *borrowed) {
  variable = original(variable);
  if (has_cell(variable))
    add(b, (struct instruction){OP_SET, .a = cell_of(b, variable, borrowed), .b = value});
  else
    add_move(b, variable->reg, value);
}
