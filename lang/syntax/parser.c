/* A recursive-descent parser. The rules above its functions add up to the grammar. */
#include "lang/syntax/tree.h"
#include "lang/text/number.h"

#define MAX_NESTING 200
#define SHOWN_BYTES 40

enum context {
  IN_BODY,     /* a new line begins a new statement */
  IN_BRACKETS, /* a new line means nothing */
  IN_HEAD,     /* of an `if` or a `while`: "{" opens the body */
};

struct parser {
  struct source *source;
  struct tree *tree;
  struct token token; /* the next one */
  uint32_t end;       /* of the one before */
  enum context context;
  int brackets, prefixes; /* how many of each are open */
};

static struct node *parse_expression(struct parser *p);
static struct node *parse_statements(struct parser *p, int closer);

/* ---- Tokens ---- */

static struct token advance(struct parser *p) {
  struct token token = p->token;
  p->end = token.end;
  p->token = token_at(p->source, token.end);
  return token;
}

static int accept(struct parser *p, int kind) {
  if (p->token.kind != kind)
    return 0;
  advance(p);
  return 1;
}

/* What somebody who is used to another language may have meant by the next token. */
static const char *hint(const struct parser *p) {
  char before = p->end > 0 ? p->source->text[p->end - 1] : ' ';
  if (p->token.kind == '[' && p->token.start == p->end)
    return "; an item of an array is written a(0)";
  if (p->token.kind == T_ARROW || (p->token.kind == '|' && before == '{'))
    return "; a block is written {x -> x}";
  if (p->token.kind == '=' && (before == '+' || before == '-'))
    return "; write x = x + 1";
  if ((p->token.kind == T_AND || p->token.kind == T_OR) && before == ')')
    return "; after 'if (', the condition ends at the matching ')'";
  return "";
}

static __attribute__((noreturn)) void expected(struct parser *p, const char *what) {
  int length = p->token.end - p->token.start;
  if (p->token.kind == T_END)
    mistake(p->source, p->end, "expected %s, but the program ends here", what);
  mistake(p->source, p->token.start, "expected %s, not '%.*s'%s", what,
          length < SHOWN_BYTES ? length : SHOWN_BYTES, p->source->text + p->token.start, hint(p));
}

/* Whether the next token may go on with the expression before it. */
static int continues(const struct parser *p) {
  return !p->token.begins_line || p->context == IN_BRACKETS || p->token.kind == '|' ||
         p->token.kind == '.';
}

static void nest(struct parser *p, int *depth) {
  if (++*depth > MAX_NESTING)
    mistake(p->source, p->token.start, "more than %d levels of nesting", MAX_NESTING);
}

struct bracket {
  uint32_t start;
  enum context outer;
};

static struct bracket open_bracket(struct parser *p, enum context inner) {
  nest(p, &p->brackets);
  struct bracket bracket = {advance(p).start, p->context};
  p->context = inner;
  return bracket;
}

static void close_bracket(struct parser *p, struct bracket bracket, int closer, const char *what) {
  if (p->token.kind == T_END)
    mistake(p->source, bracket.start, "this '%c' is never closed", p->source->text[bracket.start]);
  if (!accept(p, closer))
    expected(p, what);
  p->context = bracket.outer;
  p->brackets--;
}

/* ---- Nodes ---- */

/* Begins a node at the next token. `left`, if any, is its first part. */
static struct node *begin(struct parser *p, enum node_kind kind, struct node *left) {
  struct node *node = source_allocate(p->source, sizeof *node);
  uint32_t at = p->token.start;
  node->kind = kind;
  node->token = p->token.kind;
  node->place = (struct place){p->source, left ? left->place.start : at, at, at};
  node->left = left;
  if (left != NULL)
    left->outer = node;
  return node;
}

static struct node *finish(struct parser *p, struct node *node) {
  node->place.end = p->end;
  return node;
}

static struct node *parse_name(struct parser *p, enum node_kind kind, struct node *left) {
  if (p->token.kind != T_NAME)
    expected(p, "a name");
  struct node *node = begin(p, kind, left);
  const char *name = p->source->text + p->token.start;
  size_t length = p->token.end - p->token.start;
  strm_value key = strm_string(name, length), *known = table_at(&p->source->symbols, &key);
  strm_value_drop(&key);
  if (known->type == NULL) {
    struct symbol *symbol = source_allocate(p->source, sizeof *symbol);
    symbol->name = memcpy(source_allocate(p->source, length + 1), name, length);
    *known = strm_plain(symbol);
  }
  node->symbol = known->as.plain;
  advance(p);
  return finish(p, node);
}

/* ---- The grammar, from the tightest rule to the loosest ---- */

/* constant = "nil" | "true" | "false" | "-"? number | string */
static struct node *parse_constant(struct parser *p) {
  struct node *node = begin(p, N_CONSTANT, NULL);
  uint32_t start = p->token.start;
  accept(p, '-');
  struct token token = p->token;
  if (token.kind == T_TRUE || token.kind == T_FALSE) {
    node->constant = strm_bool(token.kind == T_TRUE);
  } else if (token.kind == T_STRING) {
    node->text = token_string(p->source, token, &node->length);
    list_append(p->source, &p->tree->strings, node);
  } else if (token.kind == T_NUMBER &&
             read_number(p->source->text + start, token.end - start, &node->constant) != A_NUMBER) {
    mistake(p->source, start, "this number is too large for 64 bits");
  }
  advance(p);
  return finish(p, node);
}

/* list = (expression ("," expression)* ","?)?, between brackets */
static void parse_list(struct parser *p, struct node *node, int closer) {
  struct bracket bracket = open_bracket(p, IN_BRACKETS);
  while (p->token.kind != closer && p->token.kind != T_END) {
    list_append(p->source, &node->list, parse_expression(p));
    if (!accept(p, ','))
      break;
  }
  close_bracket(p, bracket, closer, closer == ')' ? "',' or ')'" : "',' or ']'");
}

/* group = "(" expression ")" */
static struct node *parse_group(struct parser *p) {
  struct bracket bracket = open_bracket(p, IN_BRACKETS);
  struct node *node = parse_expression(p);
  close_bracket(p, bracket, ')', "')'");
  return node;
}

/* Whether parameters follow the next token, which is a "{". */
static int has_parameters(const struct parser *p) {
  struct token token = token_at(p->source, p->token.end);
  if (token.kind == T_NAME)
    token = token_at(p->source, token.end);
  return token.kind == T_ARROW || token.kind == ',';
}

/* block = "{" ((name ("," name)*)? "->")? statements "}" */
static struct node *parse_block(struct parser *p) {
  struct node *node = begin(p, N_BLOCK, NULL);
  int expects_arrow = has_parameters(p);
  struct bracket bracket = open_bracket(p, IN_BODY);
  if (expects_arrow && !accept(p, T_ARROW)) {
    do
      list_append(p->source, &node->list, parse_name(p, N_NAME, NULL));
    while (accept(p, ','));
    if (!accept(p, T_ARROW))
      expected(p, "',' or '->'");
  }
  node->right = parse_statements(p, '}');
  close_bracket(p, bracket, '}', "'}'");
  return finish(p, node);
}

/* body = "{" statements "}" */
static struct node *parse_body(struct parser *p) {
  if (p->token.kind != '{')
    expected(p, "'{'");
  struct bracket bracket = open_bracket(p, IN_BODY);
  struct node *node = parse_statements(p, '}');
  close_bracket(p, bracket, '}', "'}'");
  return node;
}

/* An expression after a word or sign that needs no closing bracket. */
static struct node *parse_operand(struct parser *p, struct node *(*rule)(struct parser *)) {
  nest(p, &p->prefixes);
  struct node *node = rule(p);
  p->prefixes--;
  return node;
}

/* head = expression, in which "{" is never a call's last argument */
static struct node *parse_head(struct parser *p) {
  enum context outer = p->context;
  p->context = IN_HEAD;
  struct node *node = parse_operand(p, parse_expression);
  p->context = outer;
  return node;
}

/* branch = body | expression */
static struct node *parse_branch(struct parser *p) {
  if (p->token.kind == '{' && !has_parameters(p))
    return parse_body(p);
  return parse_operand(p, parse_expression);
}

/* if = "if" (group branch | head body) ("else" (if | branch))? */
static struct node *parse_if(struct parser *p) {
  struct node *first = NULL, **link = &first;
  for (;;) {
    struct node *node = *link = begin(p, N_IF, NULL);
    advance(p);
    int has_group = p->token.kind == '(';
    node->test = has_group ? parse_group(p) : parse_head(p);
    node->right = has_group ? parse_branch(p) : parse_body(p);
    link = &node->otherwise;
    if (!accept(p, T_ELSE))
      break;
    if (p->token.kind != T_IF) {
      *link = parse_branch(p);
      break;
    }
  }
  return finish(p, first);
}

/* form = "while" head body | "try" body "catch" name? body | "go" body
 *      | "emit" expression ("," expression)* | "throw" expression | "break" | "skip" */
static struct node *parse_form(struct parser *p, enum node_kind kind) {
  struct node *node = begin(p, kind, NULL);
  advance(p);
  if (kind == N_WHILE)
    node->test = parse_head(p);
  if (kind == N_WHILE || kind == N_TRY || kind == N_GO)
    node->right = parse_body(p);
  if (kind == N_TRY) {
    if (!accept(p, T_CATCH))
      expected(p, "'catch'");
    if (p->token.kind != '{')
      node->symbol = parse_name(p, N_NAME, NULL)->symbol;
    node->otherwise = parse_body(p);
  }
  if (kind == N_THROW)
    node->right = parse_operand(p, parse_expression);
  if (kind == N_EMIT)
    do
      list_append(p->source, &node->list, parse_operand(p, parse_expression));
    while (accept(p, ','));
  return finish(p, node);
}

static int has_arguments(const struct parser *p) {
  return p->token.kind == '(' ? !p->token.begins_line
                              : p->token.kind == '{' && continues(p) && p->context != IN_HEAD;
}

/* arguments = ("(" list ")")? block? */
static struct node *parse_arguments(struct parser *p, struct node *call) {
  if (has_arguments(p) && p->token.kind == '(')
    parse_list(p, call, ')');
  if (has_arguments(p) && p->token.kind == '{')
    list_append(p->source, &call->list, parse_block(p));
  return finish(p, call);
}

/* primary = constant | name arguments | "[" list "]" | group | block | if | form */
static struct node *parse_primary(struct parser *p) {
  static const enum node_kind forms[T_WHILE + 1] = {
      [T_WHILE] = N_WHILE, [T_TRY] = N_TRY,     [T_GO] = N_GO,    [T_EMIT] = N_EMIT,
      [T_THROW] = N_THROW, [T_BREAK] = N_BREAK, [T_SKIP] = N_SKIP};
  struct node *node;
  switch (p->token.kind) {
  case T_NIL:
  case T_TRUE:
  case T_FALSE:
  case T_NUMBER:
  case T_STRING:
    return parse_constant(p);
  case T_NAME:
    node = parse_name(p, N_NAME, NULL);
    if (has_arguments(p))
      parse_arguments(p, node)->kind = N_CALL;
    return node;
  case '[':
    node = begin(p, N_ARRAY, NULL);
    parse_list(p, node, ']');
    return finish(p, node);
  case '(':
    return parse_group(p);
  case '{':
    return parse_block(p);
  case T_IF:
    return parse_if(p);
  default:
    if (forms[p->token.kind] == N_CONSTANT)
      expected(p, "an expression");
    return parse_form(p, forms[p->token.kind]);
  }
}

/* postfix = primary ("." name arguments | "(" list ")" block?)* */
static struct node *parse_postfix(struct parser *p) {
  uint32_t start = p->token.start;
  struct node *node = parse_primary(p);
  for (;; node->place.start = start) {
    if (accept(p, '.'))
      node = parse_arguments(p, parse_name(p, N_CALL, node));
    else if (p->token.kind == '(' && has_arguments(p))
      node = parse_arguments(p, begin(p, N_APPLY, node));
    else
      return node;
  }
}

/* unary = ("!" | "-") unary | postfix */
static struct node *parse_unary(struct parser *p) {
  if (p->token.kind != '!' && p->token.kind != '-')
    return parse_postfix(p);
  /* The sign is part of a constant, or the least integer could not be written. */
  struct token next = token_at(p->source, p->token.end);
  if (p->token.kind == '-' && next.kind == T_NUMBER && next.start == p->token.end &&
      token_at(p->source, next.end).kind != '.')
    return parse_constant(p);
  struct node *node = begin(p, N_UNARY, NULL);
  advance(p);
  node->right = parse_operand(p, parse_unary);
  return finish(p, node);
}

/* pipeline   = either ("|" either)*
 * either     = both ("||" both)*
 * both       = comparison ("&&" comparison)*
 * comparison = sum (("==" | "!=" | "<" | "<=" | ">" | ">=") sum)*
 * sum        = product (("+" | "-") product)*
 * product    = unary (("*" | "/" | "%") unary)*
 * One function reads all six: `level` is the number of the rule. */
static struct node *parse_binary(struct parser *p, int level) {
  static const uint8_t levels[T_WHILE + 1] = {
      ['|'] = 1,       [T_OR] = 2, [T_AND] = 3,      [T_EQUAL] = 4, [T_UNEQUAL] = 4,
      ['<'] = 4,       ['>'] = 4,  [T_AT_LEAST] = 4, ['+'] = 5,     ['-'] = 5,
      [T_AT_MOST] = 4, ['*'] = 6,  ['/'] = 6,        ['%'] = 6};
  struct node *node = parse_unary(p);
  while (levels[p->token.kind] >= level && continues(p)) {
    node = begin(p, N_BINARY, node);
    node->right = parse_binary(p, levels[advance(p).kind] + 1);
    finish(p, node);
  }
  return node;
}

/* expression = name "=" expression | pipeline */
static struct node *parse_expression(struct parser *p) {
  struct node *node = parse_binary(p, 1);
  if (p->token.kind != '=' || !continues(p))
    return node;
  if (node->kind != N_NAME)
    mistake(p->source, p->token.start, "only a name can be given a value; '==' compares");
  advance(p);
  node->kind = N_ASSIGN;
  node->right = parse_operand(p, parse_expression);
  return finish(p, node);
}

/* statements = expression? ((";" | newline) expression?)* */
static struct node *parse_statements(struct parser *p, int closer) {
  struct node *node = begin(p, N_SEQUENCE, NULL);
  while (p->token.kind != closer && p->token.kind != T_END) {
    if (accept(p, ';'))
      continue;
    list_append(p->source, &node->list, parse_expression(p));
    if (p->token.kind != closer && p->token.kind != ';' && !p->token.begins_line)
      expected(p, closer == '}' ? "an operator, ';' or '}'" : "an operator, ';' or a new line");
  }
  return finish(p, node);
}

/* program = statements */
void parse(struct source *source, struct tree *tree) {
  struct parser p = {.source = source, .tree = tree, .token = token_at(source, 0)};
  tree->body = parse_statements(&p, T_END);
}
