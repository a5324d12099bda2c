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
  int is_in_use = function->calls++ > 0 || function == tray->block.function;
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
  put_moved(&site->to->value, &result);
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

static struct parked *new_parked(const struct function *function) {
  return strm_allocate(sizeof(struct parked) + function->kept.count * sizeof(strm_value));
}

void parked_free(struct parked *parked) {
  for (struct parked *inner; parked != NULL; parked = inner) {
    for (uint32_t i = 0; i < parked->next->function->kept.count; i++)
      discard(&parked->kept[i]);
    if (parked->bindings != NULL)
      object_drop(parked->bindings);
    inner = parked->inner;
    free(parked);
  }
}

ALWAYS_INLINE void fill_slots(struct parked *parked, const struct instruction *at) {
  const struct list *kept = &at->function->kept;
  parked->next = at + 1;
  for (uint32_t i = 0; i < kept->count; i++)
    put_copy(&parked->kept[i], kept->items[i]);
}

/* The outermost call keeps its memory from one park to the next. */
void call_park(struct tray *tray, const struct instruction *at) {
  struct parked *inner = NULL;
  for (; call_depth > 0; at = pop()) {
    struct parked *parked = new_parked(at->function);
    fill_slots(parked, at);
    if ((parked->bindings = calls[call_depth - 1].bindings) != NULL)
      parked->bindings->owners++;
    parked->inner = inner;
    inner = parked;
  }
  struct parked *outermost = *tray->parked ?: (*tray->parked = new_parked(at->function));
  fill_slots(outermost, at);
  clear_registers(at->function);
  if (outermost->inner != NULL)
    parked_free(outermost->inner);
  outermost->inner = inner;
}

ALWAYS_INLINE void empty_slots(struct parked *parked, const struct object *bindings) {
  const struct function *function = parked->next->function;
  bind_block(function, bindings);
  for (uint32_t i = 0; i < function->kept.count; i++) {
    struct reg *reg = function->kept.items[i];
    copy_bits(&reg->value, &parked->kept[i]);
    if (reg->kind != REG_PARAMETER)
      parked->kept[i].type = NULL;
  }
}

const struct instruction *call_unpark(struct tray *tray) {
  struct parked *parked = *tray->parked;
  empty_slots(parked, tray->block.bindings);
  for (struct parked *inner; (inner = parked->inner) != NULL; parked = inner) {
    if (push(tray, parked->next - 1, inner->next->function, inner->bindings))
      start_afresh(inner->next->function);
    empty_slots(inner, inner->bindings);
  }
  return parked->next;
}
