/* The bookkeeping under the compiler. */
#include "lang/compiler/builder.h"

static void *allocate(struct builder *b, size_t size) {
  return source_allocate(&b->program->source, size);
}

static void enlist(struct builder *b, struct list *list, void *item) {
  list_append(&b->program->source, list, item);
}

void builder_start(struct builder *b, struct program *program, const struct place *place) {
  *b = (struct builder){.program = program, .block = 1, .is_reachable = 1};
  b->function = allocate(b, sizeof *b->function);
  b->function->place = place;
}

/* ---- Registers ---- */

struct reg *new_register(struct builder *b, enum reg_kind kind, const char *name) {
  struct reg *reg = allocate(b, sizeof *reg);
  *reg = (struct reg){.kind = kind, .name = name, .function = b->function};
  enlist(b, &b->registers, reg);
  return reg;
}

struct reg *new_lasting(struct builder *b, enum reg_kind kind, strm_value value) {
  struct reg *reg = allocate(b, sizeof *reg);
  *reg = (struct reg){.value = value, .kind = kind, .is_scalar = is_number(&value)};
  enlist(b, &b->program->lasting, reg);
  return reg;
}

struct reg *new_temporary(struct builder *b, int is_scalar) {
  strm_buffer *spare = &b->spare[is_scalar];
  struct reg *reg;
  if (spare->length > 0) {
    spare->length -= sizeof(struct reg *);
    memcpy(&reg, spare->bytes + spare->length, sizeof(struct reg *));
    return reg;
  }
  reg = new_register(b, REG_TEMPORARY, NULL);
  reg->is_scalar = is_scalar;
  reg->number = ++b->temporaries;
  return reg;
}

void release(struct builder *b, struct reg *reg) {
  if (reg != NULL && reg->kind == REG_TEMPORARY)
    strm_buffer_add(&b->spare[reg->is_scalar], (char *)&reg, sizeof(struct reg *));
}

/* ---- Instructions ---- */

static int has_labels(enum opcode op) {
  return op == OP_TRY || (op >= OP_JUMP && op <= OP_IF_AT_LEAST);
}

/* A built-in's `a` and `b` only repeat its first arguments. */
static void visit_operands(struct builder *b, const struct instruction *instruction,
                           void (*visit)(struct builder *b, struct reg *reg)) {
  if (instruction->op != OP_BUILTIN) {
    visit(b, instruction->a);
    visit(b, instruction->b);
  }
  for (uint32_t i = 0; i < instruction->count; i++)
    visit(b, instruction->arguments[i]);
}

static struct instruction *last_instruction(const struct builder *b) {
  return (struct instruction *)(b->code.bytes + b->code.length) - 1;
}

struct instruction *add(struct builder *b, struct instruction instruction) {
  visit_operands(b, &instruction, release);
  if (!b->is_reachable)
    return &b->unused;
  if (has_labels(instruction.op)) {
    instruction.yes_label->is_used = 1;
    if (instruction.no_label != NULL)
      instruction.no_label->is_used = 1;
  }
  instruction.function = b->function;
  instruction.block = b->block;
  strm_buffer_add(&b->code, (char *)&instruction, sizeof instruction);
  if (instruction.op >= OP_JUMP) {
    b->block++;
    b->is_reachable = instruction.op >= OP_CALL;
  }
  return last_instruction(b);
}

struct reg *add_value(struct builder *b, struct instruction instruction, int is_scalar) {
  struct instruction *added = add(b, instruction);
  return added->to = new_temporary(b, is_scalar);
}

struct instruction *maker_of(const struct builder *b, const struct reg *value) {
  struct instruction *last = b->is_reachable && b->code.length > 0 ? last_instruction(b) : NULL;
  return value->kind == REG_TEMPORARY && last != NULL && last->to == value ? last : NULL;
}

void add_move(struct builder *b, struct reg *to, struct reg *from) {
  struct instruction *last = maker_of(b, from);
  if (last != NULL) {
    last->to = to;
    release(b, from);
  } else {
    add(b, (struct instruction){OP_MOVE, .to = to, .a = from});
  }
}

struct label *new_label(struct builder *b) {
  return allocate(b, sizeof(struct label));
}

void add_jump(struct builder *b, struct label *label) {
  add(b, (struct instruction){OP_JUMP, .yes_label = label});
}

void place_label(struct builder *b, struct label *label) {
  add_jump(b, label);
  label->block = b->block;
  b->is_reachable = label->is_used;
}

/* ---- Finishing ---- */

static void link_jumps(struct builder *b, struct instruction *code, uint32_t length) {
  struct list *blocks = &b->function->blocks;
  for (uint32_t i = 0; i < length; i++)
    if (code[i].block > blocks->count)
      enlist(b, blocks, &code[i]);
  for (struct instruction *jump = code; jump < code + length; jump++)
    if (has_labels(jump->op)) {
      jump->yes = blocks->items[jump->yes_label->block - 1];
      jump->no = jump->no_label == NULL ? NULL : blocks->items[jump->no_label->block - 1];
    }
}

/* A value crosses basic blocks if one of them reads it without having written it first. */
static void note_read(struct builder *b, struct reg *reg) {
  if (reg == NULL || reg->function != b->function || reg->written_in == b->block ||
      reg->kind == REG_BINDING)
    return;
  reg->is_kept = 1;
  if (reg->slot == 0)
    reg->slot = b->function->slots++;
}

static void give_slots(struct builder *b, const struct instruction *code, uint32_t length) {
  struct function *function = b->function;
  function->slots = SLOT_USER_START;
  if (function->frames != NULL) /* no instruction names it, but any error reads it */
    function->frames->is_kept = 1;
  for (const struct instruction *at = code; at < code + length; at++) {
    b->block = at->block;
    visit_operands(b, at, note_read);
    if (at->to != NULL) /* A terminator's result arrives as the next basic block begins. */
      at->to->written_in = at->block + (at->op >= OP_JUMP);
  }
}

static void list_registers(struct builder *b) {
  for (uint32_t i = 0; i < b->registers.count; i++) {
    struct reg *reg = b->registers.items[i];
    int is_owner = (reg->kind == REG_VARIABLE || reg->kind == REG_TEMPORARY) && !reg->is_scalar;
    if (reg->is_kept)
      enlist(b, &b->function->kept, reg);
    if (is_owner)
      enlist(b, &b->function->owners, reg);
    if (is_owner || reg->is_kept || reg->kind == REG_BINDING)
      enlist(b, &b->function->registers, reg);
  }
}

struct function *builder_finish(struct builder *b) {
  struct instruction *code = memcpy(allocate(b, b->code.length), b->code.bytes, b->code.length);
  b->function->code = code;
  b->function->length = b->code.length / sizeof *code;
  b->function->first_parameter = b->function->parameters.count > 0
                                     ? b->function->parameters.items[0]
                                     : allocate(b, sizeof(strm_value));
  link_jumps(b, code, b->function->length);
  give_slots(b, code, b->function->length);
  list_registers(b);
  for (uint32_t i = 0; b->function->owners.count == 0 && i < b->function->length; i++)
    if (code[i].op == OP_RETURN && code[i].a->is_scalar)
      code[i].op = OP_RETURN_SCALAR;
  strm_buffer_free(&b->code);
  strm_buffer_free(&b->spare[0]);
  strm_buffer_free(&b->spare[1]);
  return b->function;
}
