/* The stages that answer only when their input has ended: count, sum, average, min, max, sort. */
#include "lang/machine/operators.h"
#include "lang/stages/stage.h"
#include "lang/text/scan.h"
#include "lang/values/sort.h"

/* Makes a stage whose `state` begins as `start`. */
static int make(const struct instruction *call, const struct stage_kind *kind, strm_value start) {
  struct stage *stage = stage_new(kind, call->place);
  stage->state = start;
  return give_stage(call, stage);
}

/* ---- count ---- */

static enum outcome count(struct stage *stage, struct tray *tray) {
  stage->state.as.integer += tray->end - tray->next;
  while (tray->next < tray->end)
    use_up(tray);
  return WANTS_ITEM;
}

static int count_lines(struct stage *stage, strm_value *text) {
  stage->state.as.integer += scan.count(strm_string_bytes(text), strm_string_length(text), '\n');
  return 1;
}

static int make_count(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = count, .finish = send_state,
                                         .take_lines = count_lines};
  return make(call, &kind, strm_int(0));
}

/* ---- sum and average ---- */

static enum outcome add_up(struct stage *stage, struct tray *tray, const char *who) {
  strm_value *total = &stage->state, *item = tray->next, *end = tray->end;
  stage->count += end - item;
  for (int64_t sum; item < end; item++) {
    if (is_int(total) && is_int(item) &&
        !__builtin_add_overflow(total->as.integer, item->as.integer, &sum))
      total->as.integer = sum;
    else if (!is_int(total) && is_number(item))
      total->as.real += real_of(item);
    else if (is_number(item) ? !calculate(OP_ADD, total, item, total)
                             : !throw_needs(who, "numbers", item))
      break;
  }
  tray->next = item;
  return item < end ? THREW : WANTS_ITEM;
}

static enum outcome sum(struct stage *stage, struct tray *tray) {
  return add_up(stage, tray, "sum");
}

static int make_sum(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = sum, .finish = send_state};
  return make(call, &kind, strm_int(0));
}

static enum outcome average(struct stage *stage, struct tray *tray) {
  return add_up(stage, tray, "average");
}

static enum outcome send_average(struct stage *stage, struct tray *tray) {
  if (stage->count > 0)
    *tray->out++ = strm_real(stage->state.as.real / (double)stage->count);
  return WANTS_ITEM;
}

static int make_average(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = average,
                                         .finish = send_average};
  return make(call, &kind, strm_real(0));
}

/* ---- min and max ---- */

static enum outcome keep_best(struct stage *stage, struct tray *tray, enum opcode beats) {
  while (tray->next < tray->end) {
    int is_better = stage->state.type == NULL ? 1 : compare(beats, tray->next, &stage->state);
    if (is_better < 0)
      return THREW;
    if (is_better)
      put(&stage->state, *tray->next++);
    else
      use_up(tray);
  }
  return WANTS_ITEM;
}

static enum outcome min(struct stage *stage, struct tray *tray) {
  return keep_best(stage, tray, OP_LESS);
}

static enum outcome max(struct stage *stage, struct tray *tray) {
  return keep_best(stage, tray, OP_GREATER);
}

static int make_min(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = min, .finish = send_state};
  return make(call, &kind, strm_nil());
}

static int make_max(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = max, .finish = send_state};
  return make(call, &kind, strm_nil());
}

/* ---- sort ---- */

struct sorter {
  struct stage stage;
  strm_buffer items;
  struct ranked *order; /* NULL until the input has ended */
};

static enum outcome gather(struct stage *stage, struct tray *tray) {
  for (; tray->next < tray->end; tray->next++, stage->count++) {
    /* Most mixtures show here, where the report can name the item. */
    const strm_value *first = (strm_value *)((struct sorter *)stage)->items.bytes;
    if (first != NULL && first->protocol != tray->next->protocol) {
      throw_unordered((const strm_value *[]){first, tray->next});
      return THREW;
    }
    unpin(tray->next);
    strm_buffer_add(&((struct sorter *)stage)->items, (char *)tray->next, sizeof(strm_value));
  }
  return WANTS_ITEM;
}

static enum outcome send_sorted(struct stage *stage, struct tray *tray) {
  struct sorter *sorter = (struct sorter *)stage;
  const strm_value *culprits[2];
  if (stage->count == 0)
    return WANTS_ITEM;
  if (sorter->order == NULL && (sorter->order = rank_values((strm_value *)sorter->items.bytes,
                                                            stage->count, culprits)) == NULL) {
    throw_unordered(culprits);
    return THREW;
  }
  for (; (int64_t)stage->poured < stage->count; stage->poured++) {
    if (tray->out == tray->full)
      return WANTS_ROOM;
    *tray->out++ = strm_value_move(sorter->order[stage->poured].value);
  }
  return WANTS_ITEM;
}

static void free_sorter(struct stage *stage) {
  struct sorter *sorter = (struct sorter *)stage;
  for (int64_t i = 0; i < stage->count; i++)
    discard((strm_value *)sorter->items.bytes + i);
  strm_buffer_free(&sorter->items);
  free(sorter->order);
}

static int make_sort(const struct instruction *call) {
  static const struct stage_kind kind = {sizeof(struct sorter), strm_task_filt, .work = gather,
                                         .finish = send_sorted, .close = free_sorter};
  return make(call, &kind, strm_nil());
}

const struct builtin total_builtins[] = {
    {"count", 0, 0, .run = make_count},
    {"sum", 0, 0, .run = make_sum},
    {"average", 0, 0, .run = make_average},
    {"min", 0, 0, .run = make_min},
    {"max", 0, 0, .run = make_max},
    {"sort", 0, 0, .run = make_sort},
    {0},
};
