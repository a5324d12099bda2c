/* The sources that make their own items: seq, repeat, cycle, and an array. */
#include <math.h>

#include "lang/stages/stage.h"

#define ENDLESS (-1)

/* ---- seq ---- */

struct sequence {
  struct stage stage;
  strm_value from, step; /* both integers, or both floats */
  uint64_t made, last;   /* `last` counts from 0 */
  int is_empty;
};

static enum outcome count_up(struct stage *stage, struct tray *tray) {
  struct sequence *seq = (struct sequence *)stage;
  if (seq->is_empty)
    return HALTED;
  strm_value *out = tray->out;
  uint64_t left = seq->last - seq->made, room = tray->full - out;
  uint64_t first = seq->made, count = left < room ? left + 1 : room;
  uint64_t from = seq->from.as.integer, step = seq->step.as.integer;
  const strm_type *type = seq->from.type;
  for (uint64_t i = 0; i < count; i++) {
    if (type == &strm_int_type)
      out[i].as.integer = (int64_t)(from + (first + i) * step);
    else
      out[i].as.real = seq->from.as.real + (double)(first + i) * seq->step.as.real;
    out[i].type = type;
    out[i].protocol = &strm_number_protocol;
  }
  seq->made += count;
  tray->out += count;
  return left < room ? HALTED : WANTS_ROOM;
}

static const struct stage_kind seq_kind = {sizeof(struct sequence), strm_task_prod,
                                           .work = count_up};

/* How many whole steps lie between `from` and `to`; negative if they lead away from it. */
static long double steps_between(const strm_value *from, const strm_value *step,
                                 const strm_value *to) {
  if (is_int(from) && is_int(to)) {
    __int128 distance = (__int128)to->as.integer - from->as.integer;
    __int128 steps = distance / step->as.integer;
    return distance != 0 && (distance < 0) != (step->as.integer < 0) ? -1 : (long double)steps;
  }
  /* A little slack, so that seq(0, 0.1, 0.3) reaches 0.3. */
  return floor((real_of(to) - real_of(from)) / real_of(step) + 1e-9);
}

static int make_seq(const struct instruction *call) {
  for (uint32_t i = 0; i < call->count; i++)
    if (!is_number(argument(call, i)) || !isfinite(real_of(argument(call, i))))
      return throw_needs("seq", "numbers", argument(call, i));
  strm_value from = call->count > 1 ? *argument(call, 0) : strm_int(1);
  strm_value step = call->count > 2 ? *argument(call, 1) : strm_int(1);
  strm_value to = call->count > 0 ? *argument(call, call->count - 1) : strm_int(INT64_MAX);
  if (real_of(&step) == 0)
    return throw_error("seq needs a step that is not 0");
  if (!is_int(&from) || !is_int(&step)) {
    from = strm_real(real_of(&from));
    step = strm_real(real_of(&step));
  } else if (!is_int(&to) && fabs(to.as.real) >= 0x1p63) {
    to = strm_int(to.as.real > 0 ? INT64_MAX : INT64_MIN);
  }
  long double steps = steps_between(&from, &step, &to);
  struct sequence *seq = (struct sequence *)stage_new(&seq_kind, call->place);
  seq->from = from;
  seq->step = step;
  seq->is_empty = steps < 0;
  seq->last = steps < 0 ? 0 : steps < 0x1p64L ? (uint64_t)steps : UINT64_MAX;
  return give_stage(call, &seq->stage);
}

/* ---- cycle, and the two that are cases of it ---- */

/* `state` is the array, and `limit` how many more times to go through it. */
static enum outcome go_round(struct stage *stage, struct tray *tray) {
  /* An array of nils never fills the tray, so the rounds are counted too. */
  for (int rounds = 0; rounds < TRAY_ITEMS && pour(stage, tray); rounds++) {
    if (stage->limit == 0 || object_of(&stage->state)->length == 0)
      return HALTED;
    stage->limit -= stage->limit != ENDLESS;
    stage->pouring = strm_value_copy(&stage->state);
  }
  return WANTS_ROOM;
}

static const struct stage_kind cycle_kind = {.mode = strm_task_prod, .work = go_round};

static struct stage *new_cycle(strm_value array, int64_t times, const struct place *place) {
  struct stage *stage = stage_new(&cycle_kind, place);
  stage->state = array;
  stage->limit = times;
  return stage;
}

strm_stream *array_source(const strm_value *array, const struct place *place) {
  return new_cycle(strm_value_copy(array), 1, place)->strm;
}

static int need_times(const struct instruction *call, int64_t *times) {
  *times = ENDLESS;
  return call->count < 2 || need_count(call, argument(call, 1), 0, times);
}

static int make_cycle(const struct instruction *call) {
  int64_t times;
  if (!is_array(argument(call, 0)))
    return throw_needs("cycle", "an array", argument(call, 0));
  return need_times(call, &times) &&
         give_stage(call, new_cycle(strm_value_copy(argument(call, 0)), times, call->place));
}

static int make_repeat(const struct instruction *call) {
  int64_t times;
  if (!need_times(call, &times))
    return 0;
  struct object *array = object_new(1);
  array->items[0] = strm_value_copy(argument(call, 0));
  return give_stage(call, new_cycle(array_value(array), times, call->place));
}

const struct builtin source_builtins[] = {
    {"seq", 0, 3, .run = make_seq},
    {"repeat", 1, 2, .run = make_repeat},
    {"cycle", 1, 2, .run = make_cycle},
    {0},
};
