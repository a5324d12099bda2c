/* The stages that run a block: map, each, filter, flatmap, reduce, reduce_by_key and go. */
#include "lang/stages/lines.h"
#include "lang/values/table.h"

static struct stage *new_block_stage(const struct stage_kind *kind, const char *who,
                                     const strm_value *block, uint32_t arguments,
                                     const struct place *place) {
  if (!check_block(who, block, arguments))
    return NULL;
  struct stage *stage = stage_new(kind, place);
  stage_set_block(stage, block);
  return stage;
}

/* The call's last argument is the block. With two, the first is where `state` starts. */
static int make(const struct instruction *call, const struct stage_kind *kind, uint32_t arguments) {
  struct stage *stage = new_block_stage(kind, call->builtin->name, argument(call, call->count - 1),
                                        arguments, call->place);
  if (stage != NULL && call->count == 2) {
    stage->state = strm_value_copy(argument(call, 0));
    stage->count = 1;
  }
  return stage != NULL && give_stage(call, stage);
}

/* ---- One call for each item ---- */

static enum outcome call_for_each(struct stage *stage, struct tray *tray, enum use use) {
  tray->use = use;
  enum outcome outcome = can_work(tray) ? call_block(stage, tray, tray->next, NULL) : RETURNED;
  return outcome == RETURNED ? why_not(tray) : outcome;
}

static enum outcome map(struct stage *stage, struct tray *tray) {
  return call_for_each(stage, tray, SEND_VALUE);
}

static enum outcome each(struct stage *stage, struct tray *tray) {
  return call_for_each(stage, tray, IGNORE_VALUE);
}

static enum outcome filter(struct stage *stage, struct tray *tray) {
  return call_for_each(stage, tray, SEND_ITEM_IF_TRUE);
}

static enum outcome flatmap(struct stage *stage, struct tray *tray) {
  while (pour(stage, tray)) {
    if (!can_work(tray))
      return why_not(tray);
    enum outcome outcome = call_block(stage, tray, tray->next, NULL);
    if (UNLIKELY(outcome > SKIPPED))
      return outcome;
    if (outcome == RETURNED)
      copy_bits(&stage->pouring, tray->out);
    if (stage->pouring.type != NULL && !is_array(&stage->pouring)) {
      tray->thrown_at = stage->place;
      throw_needs("flatmap", "an array from its block", &stage->pouring);
      return THREW;
    }
    use_up(tray);
  }
  return WANTS_ROOM;
}

static const struct stage_kind map_kind = {BARE_STAGE, strm_task_filt, .work = map,
                                           .take_lines = map_lines};
static const struct stage_kind each_kind = {BARE_STAGE, strm_task_filt, .work = each};
static const struct stage_kind flatmap_kind = {0, strm_task_filt, .work = flatmap};
static const struct stage_kind filter_kind = {BARE_STAGE, strm_task_filt, .work = filter,
                                              .take_lines = filter_lines};

strm_stream *map_stage(const strm_value *block, const struct place *place) {
  struct stage *stage = new_block_stage(&map_kind, "a stage", block, 1, place);
  return stage != NULL ? stage->strm : NULL;
}

static int make_map(const struct instruction *call) {
  return make(call, &map_kind, 1);
}

static int make_each(const struct instruction *call) {
  return make(call, &each_kind, 1);
}

static int make_filter(const struct instruction *call) {
  return make(call, &filter_kind, 1);
}

static int make_flatmap(const struct instruction *call) {
  return make(call, &flatmap_kind, 1);
}

/* ---- Reducing ---- */

/* Folds `item` into `*total`, or begins the total with it. `skip` leaves the total as it is. */
ALWAYS_INLINE enum outcome fold(struct stage *stage, struct tray *tray, strm_value *total,
                                const strm_value *item, int is_first) {
  enum outcome outcome = RETURNED;
  if (is_first)
    copy_to(tray->out, item);
  else if ((outcome = call_block(stage, tray, total, item)) != RETURNED)
    return outcome;
  discard(total);
  copy_bits(total, tray->out);
  return outcome;
}

static enum outcome reduce(struct stage *stage, struct tray *tray) {
  for (; tray->next < tray->end; use_up(tray)) {
    enum outcome outcome = fold(stage, tray, &stage->state, tray->next, stage->count == 0);
    if (UNLIKELY(outcome > SKIPPED))
      return outcome;
    stage->count = 1;
  }
  return WANTS_ITEM;
}

static const struct stage_kind reduce_kind = {0, strm_task_filt, .work = reduce,
                                              .finish = send_state};

static int make_reduce(const struct instruction *call) {
  return make(call, &reduce_kind, 2);
}

#define LOOK_AHEAD 32

struct keyed {
  struct stage stage;
  struct table totals;
};

static int is_pair(const strm_value *item) {
  return is_array(item) && object_of(item)->length == 2;
}

/* Finds the totals of the next few items in a loop of its own, in which the processor can overlap
 * the look-ups. It stops at a key that is new. Returns how many it has found. */
static size_t find_totals(struct table *totals, const struct tray *tray, strm_value **found) {
  size_t count = 0;
  for (const strm_value *item = tray->next; item < tray->end && count < LOOK_AHEAD; item++, count++)
    if (!is_pair(item) || (found[count] = table_find(totals, object_of(item)->items)) == NULL)
      break;
  return count;
}

static enum outcome reduce_by_key(struct stage *stage, struct tray *tray) {
  struct table *totals = &((struct keyed *)stage)->totals;
  strm_value *found[LOOK_AHEAD];
  for (size_t used = 0, count = 0; tray->next < tray->end; use_up(tray)) {
    if (used == count) {
      count = find_totals(totals, tray, found);
      used = 0;
    }
    if (UNLIKELY(count == 0 && !is_pair(tray->next))) {
      tray->thrown_at = stage->place;
      throw_needs("reduce_by_key", "[key, value]", tray->next);
      return THREW;
    }
    const strm_value *pair = object_of(tray->next)->items;
    strm_value *total = count == 0 ? table_at(totals, &pair[0]) : found[used++];
    enum outcome outcome = fold(stage, tray, total, &pair[1], count == 0);
    if (UNLIKELY(outcome > SKIPPED))
      return outcome;
    if (!strm_value_is_trivial(total))
      unpin(total);
  }
  return WANTS_ITEM;
}

static enum outcome send_totals(struct stage *stage, struct tray *tray) {
  const struct table *totals = &((struct keyed *)stage)->totals;
  for (; stage->poured < totals->count; stage->poured++) {
    if (tray->out == tray->full)
      return WANTS_ROOM;
    struct object *pair = object_new(2);
    pair->items[0] = strm_value_move(&totals->entries[stage->poured].key);
    pair->items[1] = strm_value_move(&totals->entries[stage->poured].value);
    send_array(tray, pair);
  }
  return WANTS_ITEM;
}

static void free_totals(struct stage *stage) {
  table_free(&((struct keyed *)stage)->totals);
}

static const struct stage_kind keyed_kind = {sizeof(struct keyed), strm_task_filt,
                                             .work = reduce_by_key, .finish = send_totals,
                                             .close = free_totals};

static int make_reduce_by_key(const struct instruction *call) {
  return make(call, &keyed_kind, 2);
}

/* ---- go: one call for the whole life of the stream ---- */

static enum outcome go(struct stage *stage, struct tray *tray) {
  enum outcome outcome = call_block(stage, tray, NULL, NULL);
  return outcome <= SKIPPED ? HALTED : outcome;
}

static const struct stage_kind go_kind = {BARE_STAGE, strm_task_filt, STRM_STOPS_EARLY, .work = go,
                                          .finish = go};

/* It begins without an item, and takes none until it asks for one. */
static int make_go(const struct instruction *call) {
  struct stage *stage = new_block_stage(&go_kind, "go", argument(call, 0), 0, call->place);
  strm_pause(stage->strm, NULL);
  strm_task_push(stage->strm, stage_turn, NULL);
  return give_stage(call, stage);
}

const struct builtin go_builtin = {"go", 1, 1, .run = make_go};

const struct builtin block_builtins[] = {
    {"map", 1, 1, make_map, .flags = TAKES_BLOCK},
    {"each", 1, 1, make_each, .flags = TAKES_BLOCK},
    {"filter", 1, 1, make_filter, .flags = TAKES_BLOCK},
    {"flatmap", 1, 1, make_flatmap, .flags = TAKES_BLOCK},
    {"reduce", 1, 2, make_reduce, .flags = TAKES_BLOCK},
    {"reduce_by_key", 1, 1, make_reduce_by_key, .flags = TAKES_BLOCK},
    {0},
};
