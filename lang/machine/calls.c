/* Calls between blocks. They use no C stack, so they can be parked at any depth. */
#include "lang/machine/calls.h"

#include "lang/values/throw.h"

#define MAX_CALLS 10000

struct call {
  const struct instruction *site;
  struct function *function;
  struct object *bindings; /* with a share in them; may be NULL */
  int has_saved;           /* an earlier call of the function has its registers in `saved` */
};

uint32_t call_depth;
static struct call calls[MAX_CALLS];
static strm_buffer saved;

static strm_value *top_of_saved(void) {
  return (strm_value *)(saved.bytes + saved.length);
}

ALWAYS_INLINE void save_registers(const struct function *function) {
  size_t size = function->registers.count * sizeof(strm_value);
  strm_value *to = (strm_value *)strm_buffer_room(&saved, size);
  for (uint32_t i = 0; i < function->registers.count; i++)
    copy_bits(&to[i], function->registers.items[i]);
  saved.length += size;
}

ALWAYS_INLINE void restore_registers(const struct function *function) {
  saved.length -= function->registers.count * sizeof(strm_value);
  const strm_value *from = top_of_saved();
  for (uint32_t i = 0; i < function->registers.count; i++)
    copy_bits(function->registers.items[i], &from[i]);
}

/* Returns 1 if it had to save the function's registers. The caller then calls start_afresh(). */
ALWAYS_INLINE int push(const struct tray *tray, const struct instruction *site,
                       struct function *function, struct object *bindings) {
  int is_in_use = function->calls++ > 0 || function == function_of(tray->block);
  calls[call_depth++] = (struct call){site, function, bindings, is_in_use};
  if (bindings != NULL)
    bindings->owners++;
  if (is_in_use)
    save_registers(function);
  return is_in_use;
}

static void start_afresh(const struct function *function) {
  for (uint32_t i = 0; i < function->owners.count; i++)
    ((strm_value *)function->owners.items[i])->type = NULL;
}

/* Ends the innermost call, and returns where it was made. */
ALWAYS_INLINE const struct instruction *pop(void) {
  const struct call *call = &calls[--call_depth];
  clear_registers(call->function);
  call->function->calls--;
  if (call->has_saved)
    restore_registers(call->function);
  if (call->bindings != NULL)
    object_drop(call->bindings);
  return call->site;
}

/* The arguments may lie in the very registers that they are about to replace. */
static void pass_to_itself(const struct instruction *site, const struct function *function) {
  strm_value *held = (strm_value *)strm_buffer_room(&saved, site->count * sizeof *held);
  for (uint32_t i = 0; i < site->count; i++)
    copy_bits(&held[i], argument(site, i));
  start_afresh(function);
  for (uint32_t i = 0; i < site->count; i++)
    copy_bits(function->parameters.items[i], &held[i]);
}

const struct instruction *call_enter(const struct tray *tray, const struct instruction *site) {
  struct function *function = function_of(&site->a->value);
  struct object *bindings = object_of(&site->a->value);
  if (site->count != function->parameters.count) {
    throw_error("this block takes %u argument%s, not %u", function->parameters.count,
                function->parameters.count == 1 ? "" : "s", site->count);
    return NULL;
  }
  if (call_depth == MAX_CALLS) {
    throw_error("more than 10,000 nested calls");
    return NULL;
  }
  if (push(tray, site, function, bindings))
    pass_to_itself(site, function);
  else
    for (uint32_t i = 0; i < site->count; i++)
      copy_bits(function->parameters.items[i], argument(site, i));
  bind_block(function, bindings);
  return function->code;
}

const struct instruction *call_return(const struct instruction *at) {
  strm_value result;
  take_from(&result, at->a);
  const struct instruction *site = pop();
  put(&site->to->value, result);
  return site + 1;
}

/* ---- Errors ---- */

void call_begin_try(const struct instruction *at) {
  strm_value *frames = &at->function->frames->value;
  struct object *frame = object_new(2);
  frame->items[0] = strm_int(at->yes->block);
  frame->items[1] = *frames;
  *frames = array_value(frame);
}

void call_end_try(const struct instruction *at) {
  strm_value *frames = &at->function->frames->value;
  put(frames, strm_value_copy(&object_of(frames)->items[1]));
}

const struct instruction *call_catch(const struct instruction *at) {
  for (;; at = pop()) {
    const struct function *function = at->function;
    if (function->frames != NULL && function->frames->value.type != NULL) {
      int64_t handler = object_of(&function->frames->value)->items[0].as.integer;
      call_end_try(at);
      put(&function->exception->value, strm_value_move(&thrown));
      return function->blocks.items[handler - 1];
    }
    if (call_depth == 0) {
      clear_registers(function);
      return NULL;
    }
  }
}

void call_abandon(const struct instruction *at) {
  while (call_depth > 0)
    at = pop();
  clear_registers(at->function);
}

/* ---- Parking ---- */

static void fill_slots(strm_value *slots, const struct instruction *at, struct object *bindings) {
  struct function *function = at->function;
  for (int i = 0; i < SLOT_USER_START; i++)
    slots[i].type = NULL;
  slots[SLOT_FN] = block_value(function, NULL);
  slots[SLOT_STATE] = strm_int(at->block + 1);
  if (bindings != NULL) {
    bindings->owners++;
    slots[SLOT_BINDINGS] = array_value(bindings);
  }
  for (uint32_t i = 0; i < function->kept.count; i++) {
    const struct reg *reg = function->kept.items[i];
    copy_to(&slots[reg->slot], &reg->value);
  }
}

void call_park(struct tray *tray, const struct instruction *at) {
  size_t length = function_of(tray->block)->slots;
  for (uint32_t i = 0; i < call_depth; i++)
    length += calls[i].function->slots;
  struct object *parked = object_new(length);
  for (strm_value *slots = parked->items + length; call_depth > 0; at = pop()) {
    slots -= at->function->slots;
    fill_slots(slots, at, calls[call_depth - 1].bindings);
  }
  fill_slots(parked->items, at, object_of(tray->block));
  clear_registers(at->function);
  put(tray->parked, array_value(parked));
}

static void empty_slots(strm_value *slots, const struct function *function) {
  for (uint32_t i = 0; i < function->kept.count; i++) {
    struct reg *reg = function->kept.items[i];
    copy_bits(&reg->value, &slots[reg->slot]);
    if (reg->kind != REG_PARAMETER)
      slots[reg->slot].type = NULL;
  }
}

const struct instruction *call_unpark(struct tray *tray) {
  struct object *parked = object_of(tray->parked);
  const struct instruction *next = NULL;
  strm_value *slots = parked->items;
  do {
    struct function *function = function_of(&slots[SLOT_FN]);
    struct object *bindings = object_in(&slots[SLOT_BINDINGS]);
    if (next != NULL && push(tray, next - 1, function, bindings))
      start_afresh(function);
    bind_block(function, bindings);
    empty_slots(slots, function);
    next = function->blocks.items[slots[SLOT_STATE].as.integer - 1];
    slots += function->slots;
  } while (slots < parked->items + parked->length);
  return next;
}
