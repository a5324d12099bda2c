/* The machine's loop. Each instruction ends with a jump of its own to the next one's code, which
 * lets the processor learn what follows what. */
#include <math.h>

#include "lang/machine/calls.h"
#include "lang/machine/operators.h"
#include "lang/values/throw.h"

#define ARE_INTEGERS LIKELY(is_int(A) && is_int(B))

#define GO_TO(target)                                                                              \
  do {                                                                                             \
    pc = (target);                                                                                 \
    goto *code_for[pc->op];                                                                        \
  } while (0)
#define NEXT GO_TO(pc + 1)

#define ARITHMETIC(sign, checked_operation)                                                        \
  if (ARE_INTEGERS) {                                                                              \
    if (UNLIKELY(checked_operation(A->as.integer, B->as.integer, &integer)))                       \
      goto calculate;                                                                              \
    put_int(TO, integer);                                                                          \
    NEXT;                                                                                          \
  }                                                                                                \
  if (!is_number(A) || !is_number(B))                                                              \
    goto calculate;                                                                                \
  put_real(TO, real_of(A) sign real_of(B));                                                        \
  NEXT

/* Sets `truth`, or goes to `otherwise` with all that is not two plain numbers. */
#define COMPARE(sign, otherwise)                                                                   \
  if (ARE_INTEGERS)                                                                                \
    truth = A->as.integer sign B->as.integer;                                                      \
  else if (fits_real(A) && fits_real(B))                                                           \
    truth = real_of(A) sign real_of(B);                                                            \
  else                                                                                             \
    goto otherwise

#define COMPARISON(sign)                                                                           \
  COMPARE(sign, compare);                                                                          \
  put_bool(TO, truth);                                                                             \
  NEXT

#define BRANCH(sign)                                                                               \
  COMPARE(sign, compare_and_branch);                                                               \
  if (truth)                                                                                       \
    GO_TO(pc->yes);                                                                                \
  GO_TO(pc->no)

/* Calls the tray's block again, for the next item. */
#define NEXT_ITEM                                                                                  \
  if (UNLIKELY(++tray->next == tray->end || tray->out == tray->full))                              \
    return RETURNED;                                                                               \
  copy_bits(function->first_parameter, tray->next);                                                \
  GO_TO(function->code)

/* Whether a double holds the value exactly. */
ALWAYS_INLINE int fits_real(const strm_value *value) {
  return is_int(value) ? value->as.integer == (int32_t)value->as.integer
                       : value->type == &strm_real_type && !isnan(value->as.real);
}

ALWAYS_INLINE struct object *gather(const struct instruction *pc) {
  struct object *object = object_new(pc->count);
  for (uint32_t i = 0; i < pc->count; i++)
    take_from(&object->items[i], pc->arguments[i]);
  return object;
}

ALWAYS_INLINE void move(strm_value *to, struct reg *from) {
  strm_value value;
  take_from(&value, from);
  put_moved(to, &value);
}

static void make_cell(const struct instruction *pc) {
  struct object *cell = cell_new();
  copy_to(cell->items, A);
  put_array(TO, cell);
}

/* Returns 0 if the block must wait for an item. */
static int receive(struct tray *tray, const struct instruction *pc) {
  if (tray->next == tray->end && !tray->has_ended)
    return 0;
  if (tray->next < tray->end)
    put_moved(tray->received, tray->next++);
  else
    clear(tray->received);
  put_copy(TO, tray->received);
  return 1;
}

static int is_in_stage(const struct tray *tray, const char *word) {
  return tray->received != NULL || throw_error("%s needs a stage, and none is running", word);
}

static int set_alarm(struct tray *tray, const strm_value *time) {
  if (!is_number(time) || !(real_of(time) >= 0))
    return throw_needs("sleep", "a number of milliseconds, 0 or more", time);
  tray->milliseconds = real_of(time);
  return 1;
}

static enum outcome park(struct tray *tray, const struct instruction *pc, enum outcome reason) {
  call_park(tray, pc);
  return reason;
}

static enum outcome halt(const struct instruction *pc) {
  call_abandon(pc);
  return HALTED;
}

enum outcome machine_run(struct tray *tray, const struct instruction *start) {
  /* clang-format off */
  static const void *const code_for[] = {
      [OP_MOVE] = &&move,           [OP_ADD] = &&add,             [OP_SUBTRACT] = &&subtract,
      [OP_MULTIPLY] = &&multiply,   [OP_DIVIDE] = &&divide,       [OP_REMAINDER] = &&remainder,
      [OP_EQUAL] = &&equal,         [OP_IF_EQUAL] = &&if_equal,
      [OP_UNEQUAL] = &&unequal,     [OP_IF_UNEQUAL] = &&if_unequal,
      [OP_LESS] = &&less,           [OP_IF_LESS] = &&if_less,
      [OP_AT_MOST] = &&at_most,     [OP_IF_AT_MOST] = &&if_at_most,
      [OP_GREATER] = &&greater,     [OP_IF_GREATER] = &&if_greater,
      [OP_AT_LEAST] = &&at_least,   [OP_IF_AT_LEAST] = &&if_at_least,
      [OP_NEGATE] = &&negate,       [OP_NOT] = &&invert,          [OP_ARRAY] = &&array,
      [OP_BLOCK] = &&block,         [OP_NEW_CELL] = &&new_cell,   [OP_GET] = &&get,
      [OP_SET] = &&set,             [OP_BUILTIN] = &&builtin,     [OP_TRY] = &&begin_try,
      [OP_END_TRY] = &&end_try,     [OP_JUMP] = &&jump,           [OP_IF] = &&if_true,
      [OP_RETURN] = &&give_back,    [OP_THROW] = &&raise,         [OP_SKIP] = &&skip,
      [OP_CALL] = &&call,           [OP_EMIT] = &&emit,           [OP_RECV] = &&recv,
      [OP_SLEEP] = &&sleep,         [OP_RETURN_SCALAR] = &&give_back_scalar,
  };
  const struct function *function = tray->block.function;
  const struct instruction *pc, *target;
  int64_t integer;
  size_t index;
  int truth;
  GO_TO(start);

add:         ARITHMETIC(+, __builtin_add_overflow);
subtract:    ARITHMETIC(-, __builtin_sub_overflow);
multiply:    ARITHMETIC(*, __builtin_mul_overflow);
equal:       COMPARISON(==);
unequal:     COMPARISON(!=);
less:        COMPARISON(<);
at_most:     COMPARISON(<=);
greater:     COMPARISON(>);
at_least:    COMPARISON(>=);
if_equal:    BRANCH(==);
if_unequal:  BRANCH(!=);
if_less:     BRANCH(<);
if_at_most:  BRANCH(<=);
if_greater:  BRANCH(>);
if_at_least: BRANCH(>=);
  /* clang-format on */

divide:
  if (!is_number(A) || !is_number(B) || real_of(B) <= 0)
    goto calculate;
  put_real(TO, real_of(A) / real_of(B) + 0.0);
  NEXT;
remainder:
  if (!ARE_INTEGERS || B->as.integer <= 0)
    goto calculate;
  put_int(TO, A->as.integer % B->as.integer);
  NEXT;
calculate:
  if (!calculate(pc->op, A, B, TO))
    goto thrown;
  NEXT;
compare:
  if ((truth = compare(pc->op, A, B)) < 0)
    goto thrown;
  put_bool(TO, truth);
  NEXT;
compare_and_branch:
  if ((truth = compare(pc->op - OP_IF_EQUAL + OP_EQUAL, A, B)) < 0)
    goto thrown;
  if (truth)
    GO_TO(pc->yes);
  GO_TO(pc->no);
negate:
  if (!negate(A, TO))
    goto thrown;
  NEXT;
invert:
  put_bool(TO, !is_true(A));
  NEXT;

move:
  move(TO, pc->a);
  NEXT;
array:
  put_array(TO, gather(pc));
  NEXT;
block:
  put(TO, block_value(pc->code, gather(pc)));
  NEXT;
new_cell:
  make_cell(pc);
  NEXT;
get:
  put_copy(TO, object_of(A)->items);
  NEXT;
set:
  move(object_of(A)->items, pc->b);
  NEXT;
builtin:
  if (UNLIKELY(!pc->run(pc)))
    goto thrown;
  NEXT;

if_true:
  if (!is_true(A))
    GO_TO(pc->no);
jump:
  GO_TO(pc->yes);
call:
  if (A->type == &block_type) {
    if ((target = call_enter(tray, pc)) == NULL)
      goto thrown;
    GO_TO(target);
  }
  if (!is_array(A) || pc->count != 1 || !is_int(argument(pc, 0)) ||
      (index = argument(pc, 0)->as.integer) >= object_of(A)->length)
    if (!find_item(pc, &index))
      goto thrown;
  put_copy(TO, &object_of(A)->items[index]);
  NEXT;

give_back_scalar:
  if (LIKELY(tray->use == SEND_VALUE && call_depth == 0)) {
    copy_scalar(tray->out++, A);
    discard(tray->next);
    NEXT_ITEM;
  }
give_back:
  if (UNLIKELY(call_depth > 0))
    GO_TO(call_return(pc));
  if (tray->use == SEND_ITEM_IF_TRUE) {
    truth = is_true(A);
    clear_registers(function);
    copy_bits(tray->out, tray->next);
    tray->out += truth;
    discard_if(tray->next, !truth);
    NEXT_ITEM;
  }
  if (tray->use != IGNORE_VALUE)
    take_from(tray->out, pc->a);
  clear_registers(function);
  if (tray->use == GIVE_BACK)
    return RETURNED;
  if (LIKELY(tray->use == SEND_VALUE && tray->out->type != NULL))
    tray->out++;
  discard(tray->next);
  NEXT_ITEM;
skip:
  if (!is_in_stage(tray, "skip"))
    goto thrown;
  call_abandon(pc);
  if (tray->use == GIVE_BACK)
    return SKIPPED;
  discard(tray->next);
  NEXT_ITEM;

emit:
  if (!is_in_stage(tray, "emit"))
    goto thrown;
  take_from(tray->out, pc->a);
  if (tray->out->type != NULL && ++tray->out == tray->full)
    return park(tray, pc, WANTS_ROOM);
  NEXT;
recv:
  if (!receive(tray, pc))
    return park(tray, pc, WANTS_ITEM);
  NEXT;
sleep:
  if (!set_alarm(tray, A))
    goto thrown;
  return park(tray, pc, WANTS_TIME);

begin_try:
  call_begin_try(pc);
  NEXT;
end_try:
  call_end_try(pc);
  NEXT;
raise:
  move(&thrown, pc->a);
thrown:
  if (UNLIKELY(must_halt))
    return halt(pc);
  tray->thrown_at = pc->place;
  if ((target = call_catch(pc)) == NULL)
    return THREW;
  GO_TO(target);
}

enum outcome machine_resume(struct tray *tray) {
  const struct instruction *next = call_unpark(tray);
  /* A recv() is tried again. */
  enum outcome outcome = machine_run(tray, next[-1].op == OP_RECV ? next - 1 : next);
  if (outcome < WANTS_ROOM) {
    parked_free(*tray->parked);
    *tray->parked = NULL;
  }
  return outcome;
}
