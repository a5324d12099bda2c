/* Decides, before anything runs, which variable or built-in each name means.
 *
 * A block is resolved after all the code round it, so it sees variables that are made further
 * down: that is how two blocks can call each other. */
#include "lang/builtins.h"
#include "lang/syntax/tree.h"

struct resolver {
  struct source *source;
  struct tree *tree;
  struct scope *scope;
  struct list blocks;      /* those written directly in this scope */
  struct list early_names; /* read in a loop, before any assignment to them */
  int loops;               /* how many `while`s are open */
};

static void resolve_node(struct resolver *r, struct node *node);

/* ---- Variables ---- */

static struct variable *declare(struct resolver *r, struct symbol *symbol, uint32_t at) {
  struct variable *variable = source_allocate(r->source, sizeof *variable);
  *variable = (struct variable){
      .symbol = symbol, .scope = r->scope, .hidden = symbol->variable, .made_at = at};
  list_append(r->source, &r->scope->variables, variable);
  return symbol->variable = variable;
}

static void use(struct resolver *r, struct variable *variable, int is_assignment) {
  variable->is_assigned |= is_assignment;
  variable->is_read |= !is_assignment;
  if (variable->scope != r->scope) {
    variable->is_shared = 1;
    variable->used_by = r->scope;
    r->scope->has_effects |= is_assignment;
  }
}

static void resolve_read(struct resolver *r, struct node *node) {
  if ((node->variable = node->symbol->variable) != NULL)
    use(r, node->variable, 0);
  else if (r->loops > 0)
    list_append(r->source, &r->early_names, node);
  else
    refuse_name(r->source, node);
}

/* A block that begins by assigning a name does not mean a variable that is made further down. */
static void resolve_assignment(struct resolver *r, struct node *node, uint32_t at) {
  struct variable *variable = node->symbol->variable;
  if (variable == NULL || (variable->made_at > at && variable->used_by != r->scope))
    variable = declare(r, node->symbol, at);
  use(r, node->variable = variable, 1);
}

/* ...unless it never reads the name, for then that variable is all that it can mean. */
static void forget_variables(struct resolver *r) {
  for (uint32_t i = 0; i < r->scope->variables.count; i++) {
    struct variable *variable = r->scope->variables.items[i];
    variable->symbol->variable = variable->hidden;
    if (variable->hidden != NULL && !variable->is_read && i >= r->scope->node->list.count)
      use(r, variable->same_as = variable->hidden, 1);
  }
}

/* ---- Where a word may stand ---- */

static int is_go(const struct scope *scope) {
  return scope->node != NULL && scope->node->kind == N_GO;
}

/* Whether the scope is a block inside a go block, with no other stage between them. */
static int is_nested_in_go(const struct scope *scope) {
  if (is_go(scope))
    return 0;
  while (scope->outer != NULL && !scope->is_stage)
    scope = scope->outer;
  return is_go(scope);
}

static void check_parking(struct resolver *r, const struct node *node, const char *word) {
  if (is_nested_in_go(r->scope))
    mistake(r->source, node->place.caret, "%s cannot park a go block from a nested block", word);
}

static void check_in_block(struct resolver *r, const struct node *node, const char *word) {
  if (r->scope->node == NULL)
    mistake(r->source, node->place.caret, "%s belongs in the block of a stage", word);
}

/* ---- Calls ---- */

static void mark_stage(struct node *node) {
  if (node != NULL && node->kind == N_BLOCK)
    node->scope->is_stage = 1;
}

static void use_builtin(struct resolver *r, struct node *node, const struct builtin *builtin) {
  struct node *last = node->list.count ? node->list.items[node->list.count - 1] : node->left;
  node->builtin = builtin;
  r->scope->has_effects |= (builtin->flags & PRINTS) != 0;
  r->tree->opens_files |= (builtin->flags & (READS_FILE | WRITES_FILE)) != 0;
  if (builtin->flags & READS_FILE && last != NULL && last->text != NULL)
    list_append(r->source, &r->tree->read_paths, last);
  if (builtin->flags & TAKES_BLOCK && last != NULL)
    mark_stage(last);
  if (builtin->run == NULL && !is_go(r->scope)) {
    check_parking(r, node, builtin->name);
    mistake(r->source, node->place.caret,
            "%s can only park a go block, not an ordinary or nested one", builtin->name);
  }
}

static __attribute__((noreturn)) void refuse_count(struct resolver *r, const struct node *node,
                                                   const struct builtin *builtin, int count) {
  if (is_function(builtin) && count == 0)
    refuse_name(r->source, node);
  if (!is_function(builtin) && node->left != NULL && count == builtin->most + 1)
    mistake(r->source, node->place.caret, "%s follows a '|', not a '.'", builtin->name);
  if (builtin->least == builtin->most)
    mistake(r->source, node->place.caret, "%s takes %d argument%s, not %d", builtin->name,
            builtin->most, builtin->most == 1 ? "" : "s", count);
  mistake(r->source, node->place.caret, "%s takes from %d to %d arguments, not %d", builtin->name,
          builtin->least, builtin->most, count);
}

/* A variable hides a built-in only in a call that the built-in could not take. */
static void resolve_call(struct resolver *r, struct node *node) {
  const struct builtin *builtin = find_builtin(node->symbol->name);
  int count = node->list.count + (node->left != NULL);
  if (builtin != NULL && count >= builtin->least && count <= builtin->most)
    use_builtin(r, node, builtin);
  else if (builtin != NULL && node->symbol->variable == NULL)
    refuse_count(r, node, builtin, count);
  else
    resolve_read(r, node);
}

static void resolve_name(struct resolver *r, struct node *node) {
  const struct builtin *builtin = find_builtin(node->symbol->name);
  if (builtin != NULL && builtin->flags & IS_STREAM && node->symbol->variable == NULL)
    node->builtin = builtin;
  else
    resolve_read(r, node);
}

/* ---- The walk ---- */

static void resolve_part(struct resolver *r, struct node *node, struct node *part) {
  if (part == NULL)
    return;
  resolve_node(r, part);
  node->may_assign |= part->may_assign;
}

static void resolve_if(struct resolver *r, struct node *first) {
  struct node *node = first;
  for (; node != NULL && node->kind == N_IF; node = node->otherwise) {
    resolve_part(r, first, node->test);
    resolve_part(r, first, node->right);
  }
  resolve_part(r, first, node);
}

/* Resolves all of a node but its `left`. */
static void resolve_step(struct resolver *r, struct node *node) {
  if (node->kind == N_BLOCK || node->kind == N_GO) {
    node->scope = source_allocate(r->source, sizeof *node->scope);
    *node->scope = (struct scope){.outer = r->scope, .node = node, .is_stage = node->kind == N_GO};
    list_append(r->source, &r->blocks, node);
    return;
  }
  if (node->kind == N_IF) {
    resolve_if(r, node);
    return;
  }
  r->loops += node->kind == N_WHILE;
  resolve_part(r, node, node->test);
  resolve_part(r, node, node->right);
  r->loops -= node->kind == N_WHILE;
  for (uint32_t i = 0; i < node->list.count; i++)
    resolve_part(r, node, node->list.items[i]);

  if (node->kind == N_NAME)
    resolve_name(r, node);
  if (node->kind == N_CALL)
    resolve_call(r, node);
  if (node->kind == N_APPLY || (node->kind == N_CALL && node->builtin == NULL))
    node->may_assign = r->scope->calls_blocks = 1;
  if (node->kind == N_ASSIGN || (node->kind == N_TRY && node->symbol != NULL)) {
    resolve_assignment(r, node, node->right->place.end);
    node->may_assign = 1;
  }
  resolve_part(r, node, node->otherwise);

  /* While a block is parked, others run. */
  node->may_assign |= node->kind == N_EMIT || (node->builtin && node->builtin->run == NULL);
  if (node->kind == N_BINARY && node->token == '|') {
    mark_stage(node->left);
    mark_stage(node->right);
  }
  if (node->kind == N_EMIT)
    check_parking(r, node, "emit");
  if (node->kind == N_EMIT || node->kind == N_SKIP)
    check_in_block(r, node, node->kind == N_EMIT ? "emit" : "skip");
  if (node->kind == N_BREAK && r->loops == 0)
    mistake(r->source, node->place.caret, "break belongs in a while loop of the same block");
}

static void resolve_node(struct resolver *r, struct node *node) {
  for (struct node *step = leftmost(node);; step = step->outer) {
    step->may_assign = step->left != NULL && step->left->may_assign;
    resolve_step(r, step);
    if (step == node)
      return;
  }
}

static void declare_parameters(struct resolver *r, const struct node *block) {
  for (uint32_t i = 0; i < block->list.count; i++) {
    struct node *name = block->list.items[i];
    if (name->symbol->variable != NULL && name->symbol->variable->scope == r->scope)
      mistake(r->source, name->place.caret, "two parameters are named '%s'", name->symbol->name);
    declare(r, name->symbol, name->place.start);
  }
}

static void resolve_scope(struct source *source, struct tree *tree, struct scope *scope) {
  struct resolver r = {.source = source, .tree = tree, .scope = scope};
  if (scope->node != NULL)
    declare_parameters(&r, scope->node);
  resolve_node(&r, scope->node != NULL ? scope->node->right : tree->body);
  for (uint32_t i = 0; i < r.early_names.count; i++)
    resolve_read(&r, r.early_names.items[i]);
  for (uint32_t i = 0; i < r.blocks.count; i++)
    resolve_scope(source, tree, ((struct node *)r.blocks.items[i])->scope);
  if (scope->node == NULL)
    return;
  forget_variables(&r);
  tree->has_helper_effects |= scope->has_effects && !scope->is_stage;
}

void resolve(struct source *source, struct tree *tree) {
  resolve_scope(source, tree, &tree->top);
}
