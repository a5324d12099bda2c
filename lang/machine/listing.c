/* Shows the state machines of go blocks: their slots, and their basic blocks. */
#include "lang/builtins.h"
#include "lang/machine/operators.h"
#include "lang/program.h"

#define SHOWN_BYTES 40

static void add_place(const struct place *place, strm_buffer *out) {
  const char *name = place_name(place);
  show_text(name, strlen(name), out);
}

static void add_constant(const strm_value *value, strm_buffer *out) {
  strm_buffer text = {0};
  show_value(value, SHOWN_BYTES, &text);
  show_text(text.bytes, text.length, out);
  strm_buffer_free(&text);
}

static const char *const fixed_slots[] = {
    "FN", "STATE", "VALUE", "BINDINGS", "EXCEPTION_FRAMES", "CURRENT_EXCEPTION"};

static void add_register(const struct reg *reg, strm_buffer *out) {
  if (reg->kind == REG_CONSTANT && reg->value.type == &block_type)
    add_place(function_of(&reg->value)->place, out);
  else if (reg->kind == REG_CONSTANT)
    add_constant(&reg->value, out);
  else if (reg->kind == REG_TEMPORARY)
    strm_buffer_printf(out, "$%u", reg->number);
  else
    strm_buffer_printf(out, "%s", reg->name != NULL ? reg->name : fixed_slots[reg->slot]);
}

/* In these, %a and %b are the operands, %* the arguments, %s the operator's sign, %f the built-in,
 * %c the block, and %y, %n and %+ basic blocks: for yes, for no, and the next. */
static const char *pattern_for(const struct instruction *at) {
  static const char *const patterns[] = {
      [OP_MOVE] = "%a",
      [OP_ADD... OP_AT_LEAST] = "%a %s %b",
      [OP_NEGATE... OP_NOT] = "%s%a",
      [OP_ARRAY] = "[%*]",
      [OP_BLOCK] = "%c with %*",
      [OP_NEW_CELL] = "new cell of %a",
      [OP_GET] = "cell %a",
      [OP_SET] = "cell %a = %b",
      [OP_BUILTIN] = "%f(%*)",
      [OP_TRY] = "try, catch at %y",
      [OP_END_TRY] = "end try",
      [OP_JUMP] = "jump to %y",
      [OP_IF] = "if %a then %y else %n",
      [OP_IF_EQUAL... OP_IF_AT_LEAST] = "if %a %s %b then %y else %n",
      [OP_RETURN... OP_RETURN_SCALAR] = "return %a",
      [OP_THROW] = "throw %a",
      [OP_SKIP] = "skip",
      [OP_CALL] = "%a(%*), then %+",
      [OP_EMIT] = "emit %a, then %+",
      [OP_RECV] = "recv(), then %+",
      [OP_SLEEP] = "sleep(%a), then %+",
  };
  return at->op == OP_BUILTIN && at->builtin == &pipe_builtin ? "%a | %b" : patterns[at->op];
}

static void add_field(const struct instruction *at, char field, strm_buffer *out) {
  if (field == 'a' || field == 'b')
    add_register(field == 'a' ? at->a : at->b, out);
  else if (field == 's')
    strm_buffer_printf(out, "%s",
                       operator_sign(at->op > OP_IF ? at->op - OP_IF_EQUAL + OP_EQUAL : at->op));
  else if (field == 'f')
    strm_buffer_printf(out, "%s", at->builtin->name);
  else if (field == 'c')
    add_place(at->code->place, out);
  else if (field != '*')
    strm_buffer_printf(out, "%u", (field == 'y' ? at->yes : field == 'n' ? at->no : at + 1)->block);
  for (uint32_t i = 0; field == '*' && i < at->count; i++) {
    strm_buffer_printf(out, "%s", i > 0 ? ", " : "");
    add_register(at->arguments[i], out);
  }
}

static void add_instruction(const struct instruction *at, strm_buffer *out) {
  if (at->to != NULL) {
    add_register(at->to, out);
    strm_buffer_printf(out, " = ");
  }
  for (const char *pattern = pattern_for(at); *pattern != '\0'; pattern++)
    if (*pattern == '%')
      add_field(at, *++pattern, out);
    else
      strm_buffer_add(out, pattern, 1);
  strm_buffer_add(out, "\n", 1);
}

/* Returns the block's terminator. */
static const struct instruction *add_block(const struct instruction *at, strm_buffer *out) {
  strm_buffer_printf(out, "block %u\n", at->block);
  for (;; at++) {
    strm_buffer_printf(out, "  ");
    add_instruction(at, out);
    if (at->op >= OP_JUMP)
      return at;
  }
}

static void add_slots(const struct function *function, strm_buffer *out) {
  const struct reg **users = strm_allocate(function->slots * sizeof(struct reg *));
  for (uint32_t i = 0; i < function->kept.count; i++)
    users[((struct reg *)function->kept.items[i])->slot] = function->kept.items[i];
  strm_buffer_printf(out, "slots\n");
  for (uint32_t slot = 0; slot < function->slots; slot++) {
    if (slot == SLOT_USER_START)
      strm_buffer_printf(out, "  USER_START\n");
    strm_buffer_printf(out, "  %u  %s", slot, slot < SLOT_USER_START ? fixed_slots[slot] : "");
    if (slot >= SLOT_USER_START)
      add_register(users[slot], out);
    for (uint32_t i = 0; slot == SLOT_BINDINGS && i < function->bindings.count; i++) {
      strm_buffer_printf(out, "%s", i > 0 ? ", " : ": ");
      add_register(function->bindings.items[i], out);
    }
    strm_buffer_printf(out, "\n");
  }
  free(users);
}

static void add_title(const struct function *function, strm_buffer *out) {
  strm_buffer_printf(out, "go block at ");
  place_locate(function->place, out);
  strm_buffer_printf(out, "\n");
}

size_t program_count_machines(const struct program *program) {
  return program->machines.count;
}

void program_list_machines(const struct program *program, FILE *out) {
  strm_buffer text = {0};
  for (uint32_t i = 0; i < program->machines.count; i++, text.length = 0) {
    const struct function *function = program->machines.items[i];
    strm_buffer_printf(&text, "%s", i > 0 ? "\n" : "");
    add_title(function, &text);
    add_slots(function, &text);
    for (uint32_t k = 0; k < function->blocks.count; k++)
      add_block(function->blocks.items[k], &text);
    fwrite(text.bytes, 1, text.length, out);
  }
  strm_buffer_free(&text);
}

/* ---- As a graph ---- */

/* Writes the text as a label with its lines flush left, and empties it. */
static void write_label(strm_buffer *text, FILE *out) {
  fputs("label=\"", out);
  for (const char *at = text->bytes; at < text->bytes + text->length; at++)
    if (*at == '\n')
      fputs("\\l\" + \"", out); /* dot cannot read one very long string */
    else if (*at == '&')
      fputs("&amp;", out);
    else
      fprintf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
  fputs("\"", out);
  text->length = 0;
}

static void draw_edge(uint32_t machine, const struct instruction *from,
                      const struct instruction *to, const char *attributes, FILE *out) {
  fprintf(out, "    m%u_%u -> m%u_%u [%s];\n", machine, from->block, machine, to->block,
          attributes);
}

static void draw_block(uint32_t machine, const struct instruction *first, FILE *out) {
  strm_buffer text = {0};
  const struct instruction *last = add_block(first, &text);
  int may_park = last->op > OP_CALL;
  fprintf(out, "    m%u_%u [fillcolor=\"%s\", ", machine, first->block,
          may_park ? "#fbe3b5" : "#dcecf7");
  write_label(&text, out);
  fputs("];\n", out);
  strm_buffer_free(&text);
  for (const struct instruction *at = first; at < last; at++)
    if (at->op == OP_TRY)
      draw_edge(machine, at, at->yes, "label=\" catch\", style=dotted", out);
  if (last->op >= OP_CALL) {
    draw_edge(machine, last, last + 1, may_park ? "label=\" may park\", style=dashed" : "", out);
  } else if (last->op == OP_JUMP) {
    draw_edge(machine, last, last->yes, "", out);
  } else if (last->op <= OP_IF_AT_LEAST) {
    draw_edge(machine, last, last->yes, "label=\" yes\"", out);
    draw_edge(machine, last, last->no, "label=\" no\"", out);
  }
}

void program_draw_machines(const struct program *program, FILE *out) {
  strm_buffer text = {0};
  fputs(
      "digraph machines {\n"
      "  graph [fontname=\"DejaVu Sans\", labeljust=l, color=\"#bbbbbb\", ranksep=0.3];\n"
      "  node [shape=box, style=\"filled,rounded\", fontname=\"DejaVu Sans Mono\", fontsize=11];\n"
      "  edge [fontname=\"DejaVu Sans\", fontsize=10];\n",
      out);
  for (uint32_t i = 0; i < program->machines.count; i++) {
    const struct function *function = program->machines.items[i];
    fprintf(out, "  subgraph cluster_%u {\n    ", i);
    add_title(function, &text);
    write_label(&text, out);
    fputs(";\n", out);
    for (uint32_t k = 0; k < function->blocks.count; k++)
      draw_block(i, function->blocks.items[k], out);
    fprintf(out, "    slots_%u [style=filled, fillcolor=\"#f2f2f2\", ", i);
    add_slots(function, &text);
    write_label(&text, out);
    fputs("];\n  }\n", out);
  }
  fputs("}\n", out);
  strm_buffer_free(&text);
}
