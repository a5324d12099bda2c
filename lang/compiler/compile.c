/* The one compiler, for the top level, ordinary blocks and go blocks alike: from the tree to basic
 * blocks. A node is compiled for its value, into a given place, or as the test of a branch. */
#include "lang/builtins.h"
#include "lang/compiler/variables.h"

struct loop {
  struct label *end;
  int tries; /* how many were open where it began */
};

struct compiler {
  struct builder b;
  struct list borrowed; /* see variables.h */
  struct reg *nil, *received;
  struct loop loop; /* the innermost */
  int tries;
};

/* Two places that a value can be compiled into, beside registers. */
static struct reg nowhere, caller;

static struct reg *compile_value(struct compiler *c, struct node *node);
static void compile_into(struct compiler *c, struct node *node, struct reg *to);
static void compile_function(struct compiler *c, struct program *program, struct scope *scope);

static enum opcode opcode_of(const struct node *binary) {
  static const uint8_t opcodes[T_WHILE + 1] = {
      ['+'] = OP_ADD,           ['-'] = OP_SUBTRACT,  ['*'] = OP_MULTIPLY,       ['/'] = OP_DIVIDE,
      ['%'] = OP_REMAINDER,     [T_EQUAL] = OP_EQUAL, [T_UNEQUAL] = OP_UNEQUAL,  ['<'] = OP_LESS,
      [T_AT_MOST] = OP_AT_MOST, ['>'] = OP_GREATER,   [T_AT_LEAST] = OP_AT_LEAST};
  return opcodes[binary->token];
}

static int is_binary(const struct node *node, int token) {
  return node->kind == N_BINARY && node->token == token;
}

static struct reg *slot_register(struct compiler *c, struct reg **reg, enum slot slot) {
  if (*reg == NULL) {
    *reg = new_register(&c->b, REG_VARIABLE, NULL);
    (*reg)->slot = slot;
  }
  return *reg;
}

static struct reg *in_temporary(struct compiler *c, struct reg *value) {
  if (value->kind == REG_TEMPORARY && !value->is_scalar)
    return value;
  struct reg *temporary = new_temporary(&c->b, 0);
  add_move(&c->b, temporary, value);
  return temporary;
}

/* An operand is read only when its instruction runs. If code before then may assign to it, as in
 * x + (x = 1), it is copied first. */
static struct reg *steady(struct compiler *c, struct reg *value, int may_change) {
  return may_change && value->kind == REG_VARIABLE ? in_temporary(c, value) : value;
}

static void deliver(struct compiler *c, struct reg *value, struct reg *to) {
  if (to == &nowhere)
    release(&c->b, value);
  else if (to == &caller)
    add(&c->b, (struct instruction){OP_RETURN, .a = value});
  else
    add_move(&c->b, to, value);
}

/* ---- Calls ---- */

static void add_argument(struct compiler *c, struct instruction *call, struct reg *value) {
  struct list arguments = {(void **)call->arguments, call->count};
  list_append(&c->b.program->source, &arguments, value);
  call->arguments = (struct reg **)arguments.items;
  call->count = arguments.count;
}

/* Compiles `first`, if any, and the node's list as arguments. A block borrows its arguments for as
 * long as it runs, so it cannot be lent a variable that it might assign to. */
static void compile_arguments(struct compiler *c, struct instruction *call, struct reg *first,
                              const struct node *node) {
  struct node **nodes = (struct node **)node->list.items;
  int last_change = -1;
  for (uint32_t i = 0; i < node->list.count; i++)
    if (nodes[i]->may_assign)
      last_change = i;
  if (call->a != NULL)
    call->a = steady(c, call->a, last_change >= 0);
  for (int i = first != NULL ? -1 : 0; i < (int)node->list.count; i++) {
    struct reg *value = i < 0 ? first : compile_value(c, nodes[i]);
    int is_lent = call->op == OP_CALL && value->function == NULL;
    add_argument(c, call, steady(c, value, i < last_change || is_lent));
  }
}

static struct reg *add_builtin(struct compiler *c, struct instruction call,
                               const struct builtin *builtin) {
  call.op = OP_BUILTIN;
  call.builtin = builtin;
  call.run = builtin->run;
  call.a = call.count > 0 ? call.arguments[0] : NULL;
  call.b = call.count > 1 ? call.arguments[1] : NULL;
  return add_value(&c->b, call, (builtin->flags & GIVES_SCALAR) != 0);
}

/* If an array is made only to be measured, or for one of its items, and the built-in that makes it
 * has a short cut for that, takes the short cut and returns its result. Otherwise returns NULL. */
static struct reg *take_short_cut(struct compiler *c, struct reg *array, struct reg *index) {
  struct instruction *maker = maker_of(&c->b, array);
  if (maker == NULL || maker->op != OP_BUILTIN || maker->builtin->length == NULL)
    return NULL;
  maker->builtin = index != NULL ? maker->builtin->item : maker->builtin->length;
  maker->run = maker->builtin->run;
  if (index != NULL)
    add_argument(c, maker, index);
  release(&c->b, array);
  return maker->to = new_temporary(&c->b, index == NULL);
}

static struct reg *compile_builtin(struct compiler *c, struct node *node, struct reg *first) {
  struct instruction call = {OP_BUILTIN, .place = &node->place};
  compile_arguments(c, &call, first, node);
  if (node->builtin->flags & IS_LENGTH)
    return take_short_cut(c, call.arguments[0], NULL) ?: add_builtin(c, call, node->builtin);
  if (node->builtin->run != NULL)
    return add_builtin(c, call, node->builtin);
  if (node->builtin->op == OP_SLEEP) {
    add(&c->b, (struct instruction){OP_SLEEP, .a = call.arguments[0], .place = call.place});
    return c->nil;
  }
  add(&c->b, (struct instruction){OP_RECV, .to = slot_register(c, &c->received, SLOT_VALUE)});
  return c->received;
}

static struct reg *compile_call(struct compiler *c, struct node *node, struct reg *callee,
                                struct reg *first) {
  struct instruction call = {OP_CALL, .a = callee, .place = &node->place};
  compile_arguments(c, &call, first, node);
  struct reg *item = call.count == 1 ? take_short_cut(c, call.a, call.arguments[0]) : NULL;
  return item ?: add_value(&c->b, call, 0);
}

static struct reg *compile_block(struct compiler *c, struct node *node) {
  struct compiler inner = {.nil = c->nil};
  compile_function(&inner, c->b.program, node->scope);
  struct instruction make = {OP_BLOCK, .code = inner.b.function}, go = {.place = &node->place};
  for (uint32_t i = 0; i < inner.borrowed.count; i++)
    add_argument(c, &make, cell_of(&c->b, inner.borrowed.items[i], &c->borrowed));
  struct reg *block = make.count > 0
                          ? add_value(&c->b, make, 0)
                          : new_lasting(&c->b, REG_CONSTANT, block_value(make.code, NULL));
  if (node->kind == N_BLOCK)
    return block;
  add_argument(c, &go, block);
  return add_builtin(c, go, &go_builtin);
}

/* ---- Operators ---- */

/* a && b and a || b give the operand that decides. */
static struct reg *compile_logic(struct compiler *c, struct node *node, struct reg *left) {
  struct label *right = new_label(&c->b), *end = new_label(&c->b);
  struct reg *result = in_temporary(c, left);
  /* The operand is set afterwards, so that it is not released. */
  add(&c->b, (struct instruction){OP_IF, .yes_label = node->token == T_AND ? right : end,
                                  .no_label = node->token == T_AND ? end : right})
      ->a = result;
  place_label(&c->b, right);
  compile_into(c, node->right, result);
  place_label(&c->b, end);
  return result;
}

static struct instruction compile_operands(struct compiler *c, struct node *node, struct reg *a) {
  a = steady(c, a, node->right->may_assign);
  return (struct instruction){opcode_of(node), .a = a, .b = compile_value(c, node->right),
                              .place = &node->place};
}

static struct reg *compile_binary(struct compiler *c, struct node *node, struct reg *left) {
  if (node->token == T_AND || node->token == T_OR)
    return compile_logic(c, node, left);
  struct instruction code = compile_operands(c, node, left);
  if (node->token != '|')
    return add_value(&c->b, code, code.op != OP_ADD || code.a->is_scalar || code.b->is_scalar);
  add_argument(c, &code, code.a);
  add_argument(c, &code, code.b);
  return add_builtin(c, code, &pipe_builtin);
}

/* ---- Control ---- */

static void compile_test(struct compiler *c, struct node *node, struct label *yes,
                         struct label *no) {
  struct instruction branch = {.op = OP_IF};
  if (is_binary(node, T_AND) || is_binary(node, T_OR)) {
    struct node *step = node;
    while (is_binary(step->left, node->token))
      step = step->left;
    for (struct node *part = step->left; part != node->right; step = step->outer) {
      struct label *next = new_label(&c->b);
      compile_test(c, part, node->token == T_AND ? next : yes, node->token == T_AND ? no : next);
      place_label(&c->b, next);
      part = step->right;
    }
    compile_test(c, node->right, yes, no);
    return;
  }
  if (node->kind == N_UNARY && node->token == '!') {
    compile_test(c, node->right, no, yes);
    return;
  }
  if (node->kind == N_CONSTANT) {
    add_jump(&c->b, node->text != NULL || is_true(&node->constant) ? yes : no);
    return;
  }
  if (node->kind == N_BINARY && opcode_of(node) >= OP_EQUAL) {
    branch = compile_operands(c, node, compile_value(c, node->left));
    branch.op += OP_IF_EQUAL - OP_EQUAL;
  } else {
    branch.a = compile_value(c, node);
  }
  branch.yes_label = yes;
  branch.no_label = no;
  add(&c->b, branch);
}

static void compile_if(struct compiler *c, struct node *node, struct reg *to) {
  struct label *end = new_label(&c->b);
  for (; node != NULL && node->kind == N_IF; node = node->otherwise) {
    int is_last = node->otherwise == NULL && to == &nowhere;
    struct label *yes = new_label(&c->b), *no = is_last ? end : new_label(&c->b);
    compile_test(c, node->test, yes, no);
    place_label(&c->b, yes);
    compile_into(c, node->right, to);
    add_jump(&c->b, end);
    if (!is_last)
      place_label(&c->b, no);
  }
  compile_into(c, node, to);
  place_label(&c->b, end);
}

static void compile_while(struct compiler *c, struct node *node) {
  struct label *test = new_label(&c->b), *body = new_label(&c->b);
  struct loop outer = c->loop;
  c->loop = (struct loop){new_label(&c->b), c->tries};
  place_label(&c->b, test);
  compile_test(c, node->test, body, c->loop.end);
  place_label(&c->b, body);
  compile_into(c, node->right, &nowhere);
  add_jump(&c->b, test);
  place_label(&c->b, c->loop.end);
  c->loop = outer;
}

static void compile_break(struct compiler *c) {
  for (int i = c->loop.tries; i < c->tries; i++)
    add(&c->b, (struct instruction){.op = OP_END_TRY});
  add_jump(&c->b, c->loop.end);
}

static void compile_try(struct compiler *c, struct node *node, struct reg *to) {
  struct label *handler = new_label(&c->b), *end = new_label(&c->b);
  struct reg *exception = slot_register(c, &c->b.function->exception, SLOT_CURRENT_EXCEPTION);
  slot_register(c, &c->b.function->frames, SLOT_EXCEPTION_FRAMES);
  add(&c->b, (struct instruction){OP_TRY, .yes_label = handler});
  c->tries++;
  compile_into(c, node->right, to);
  c->tries--;
  add(&c->b, (struct instruction){.op = OP_END_TRY});
  add_jump(&c->b, end);
  place_label(&c->b, handler);
  if (node->variable != NULL)
    write_variable(&c->b, node->variable, exception, &c->borrowed);
  compile_into(c, node->otherwise, to);
  place_label(&c->b, end);
}

/* ---- The walk ---- */

/* Compiles a node whose `left`, if it has one, is already in that register. */
static struct reg *compile_step(struct compiler *c, struct node *node, struct reg *left) {
  struct instruction code = {.place = &node->place};
  switch (node->kind) {
  case N_CONSTANT:
    return new_lasting(&c->b, REG_CONSTANT,
                       node->text ? strm_string(node->text, node->length) : node->constant);
  case N_NAME:
  case N_CALL:
    if (node->builtin != NULL)
      return compile_builtin(c, node, left);
    code.a = read_variable(&c->b, node->variable, &c->borrowed);
    return node->kind == N_NAME ? code.a : compile_call(c, node, code.a, left);
  case N_APPLY:
    return compile_call(c, node, left, NULL);
  case N_ARRAY:
    code.op = OP_ARRAY;
    compile_arguments(c, &code, NULL, node);
    return add_value(&c->b, code, 0);
  case N_BLOCK:
  case N_GO:
    return compile_block(c, node);
  case N_ASSIGN:
    compile_into(c, node, &nowhere);
    return read_variable(&c->b, node->variable, &c->borrowed);
  case N_UNARY:
    code.op = node->token == '!' ? OP_NOT : OP_NEGATE;
    code.a = compile_value(c, node->right);
    return add_value(&c->b, code, 1);
  case N_BINARY:
    return compile_binary(c, node, left);
  case N_SEQUENCE:
  case N_IF:
  case N_TRY:
    code.to = new_temporary(&c->b, 0);
    compile_into(c, node, code.to);
    return code.to;
  case N_WHILE:
    compile_while(c, node);
    break;
  case N_BREAK:
    compile_break(c);
    break;
  case N_EMIT:
    code.op = OP_EMIT;
    for (uint32_t i = 0; i < node->list.count; i++) {
      code.a = compile_value(c, node->list.items[i]);
      add(&c->b, code);
    }
    break;
  case N_SKIP:
  case N_THROW:
    code.op = node->kind == N_SKIP ? OP_SKIP : OP_THROW;
    code.a = node->kind == N_SKIP ? NULL : compile_value(c, node->right);
    add(&c->b, code);
    break;
  }
  return c->nil;
}

static struct reg *compile_value(struct compiler *c, struct node *node) {
  struct reg *value = NULL;
  for (struct node *step = leftmost(node);; step = step->outer) {
    value = compile_step(c, step, value);
    if (step == node)
      return value;
  }
}

/* A NULL node gives nil. */
static void compile_into(struct compiler *c, struct node *node, struct reg *to) {
  if (node == NULL || (node->kind == N_SEQUENCE && node->list.count == 0))
    deliver(c, c->nil, to);
  else if (node->kind == N_SEQUENCE)
    for (uint32_t i = 0; i < node->list.count; i++)
      compile_into(c, node->list.items[i], i + 1 < node->list.count ? &nowhere : to);
  else if (node->kind == N_IF)
    compile_if(c, node, to);
  else if (node->kind == N_TRY)
    compile_try(c, node, to);
  else if (node->kind == N_ASSIGN && to == &nowhere)
    write_variable(&c->b, node->variable, compile_value(c, node->right), &c->borrowed);
  else
    deliver(c, compile_value(c, node), to);
}

static void compile_function(struct compiler *c, struct program *program, struct scope *scope) {
  struct node *node = scope->node, *body = node != NULL ? node->right : program->tree.body;
  int gives_value = node != NULL && node->kind == N_BLOCK;
  builder_start(&c->b, program, node != NULL ? &node->place : &body->place);
  if (node == NULL)
    c->nil = new_lasting(&c->b, REG_CONSTANT, strm_nil());
  else if (node->kind == N_GO)
    list_append(&program->source, &program->machines, c->b.function);
  declare_variables(&c->b, scope, c->nil);
  compile_into(c, body, gives_value ? &caller : &nowhere);
  deliver(c, c->nil, &caller);
  builder_finish(&c->b)->has_effects =
      scope->has_effects || (scope->calls_blocks && program->tree.has_helper_effects);
}

void compile(struct program *program) {
  struct compiler c = {0};
  compile_function(&c, program, &program->tree.top);
  program->top = c.b.function;
}
