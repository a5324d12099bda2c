/* The stages that pick and group items by their place: take, drop, uniq, slice and consec. */
#include "lang/stages/stage.h"

/* In a larger group, slices of read buffers could pin too many of those. */
#define MOST_PINNED 16

/* Large windows go a few at a time, or a tray of them would take much memory. */
#define MOST_COPIED 4096

/* Makes a stage whose `limit` is the call's argument. Returns NULL if it has thrown. */
static struct stage *make(const struct instruction *call, const struct stage_kind *kind,
                          int least) {
  int64_t limit = 0;
  if (call->count > 0 && !need_count(call, argument(call, 0), least, &limit))
    return NULL;
  struct stage *stage = stage_new(kind, call->place);
  stage->limit = limit;
  give_stage(call, stage);
  return stage;
}

static enum outcome take(struct stage *stage, struct tray *tray) {
  for (; stage->limit > 0 && can_work(tray); stage->limit--)
    pass_on(tray);
  return stage->limit == 0 ? HALTED : why_not(tray);
}

static int make_take(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, STRM_STOPS_EARLY, .work = take};
  struct stage *stage = make(call, &kind, 0);
  if (stage != NULL && stage->limit == 0)
    strm_task_push(stage->strm, stage_turn, NULL);
  return stage != NULL;
}

static enum outcome drop(struct stage *stage, struct tray *tray) {
  for (; stage->limit > 0 && can_work(tray); stage->limit--)
    use_up(tray);
  while (can_work(tray))
    pass_on(tray);
  return why_not(tray);
}

static int drop_no_lines(struct stage *stage, strm_value *text) {
  if (stage->limit > 0)
    return 0;
  strm_emit_lines(stage->strm, text);
  return 1;
}

static int make_drop(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = drop,
                                         .take_lines = drop_no_lines};
  return make(call, &kind, 0) != NULL;
}

/* `state` is the last item that it passed on. */
static enum outcome uniq(struct stage *stage, struct tray *tray) {
  while (can_work(tray)) {
    if (equal_values(&stage->state, tray->next)) {
      use_up(tray);
      continue;
    }
    discard(&stage->state);
    copy_to(&stage->state, tray->next);
    pass_on(tray);
  }
  return why_not(tray);
}

static int make_uniq(const struct instruction *call) {
  static const struct stage_kind kind = {0, strm_task_filt, .work = uniq};
  return make(call, &kind, 0) != NULL;
}

/* ---- Groups and windows ---- */

/* It holds the last `count` items. Once there are `limit`, they form a ring. */
struct grouper {
  struct stage stage;
  strm_buffer items;
  int64_t oldest;
};

static strm_value *items_of(struct stage *stage) {
  return (strm_value *)((struct grouper *)stage)->items.bytes;
}

static void keep(struct stage *stage, struct tray *tray) {
  struct grouper *grouper = (struct grouper *)stage;
  if (stage->limit > MOST_PINNED)
    unpin(tray->next);
  if (stage->count < stage->limit) {
    strm_buffer_room(&grouper->items, (stage->count + 1) * sizeof(strm_value));
    copy_bits(&items_of(stage)[stage->count++], tray->next++);
    return;
  }
  put(&items_of(stage)[grouper->oldest], *tray->next++);
  grouper->oldest = grouper->oldest + 1 < stage->limit ? grouper->oldest + 1 : 0;
}

static void free_items(struct stage *stage) {
  for (int64_t i = 0; i < stage->count; i++)
    discard(&items_of(stage)[i]);
  strm_buffer_free(&((struct grouper *)stage)->items);
}

static enum outcome send_group(struct stage *stage, struct tray *tray) {
  if (stage->count == 0)
    return WANTS_ITEM;
  struct object *group = object_new(stage->count);
  for (size_t i = 0; i < group->length; i++)
    copy_bits(&group->items[i], &items_of(stage)[i]);
  stage->count = 0;
  send_array(tray, group);
  return WANTS_ITEM;
}

static enum outcome slice(struct stage *stage, struct tray *tray) {
  while (can_work(tray)) {
    keep(stage, tray);
    if (stage->count == stage->limit)
      send_group(stage, tray);
  }
  return why_not(tray);
}

static int make_slice(const struct instruction *call) {
  static const struct stage_kind kind = {sizeof(struct grouper), strm_task_filt, .work = slice,
                                         .finish = send_group, .close = free_items};
  return make(call, &kind, 1) != NULL;
}

static enum outcome consec(struct stage *stage, struct tray *tray) {
  for (int64_t copied = 0; can_work(tray) && copied < MOST_COPIED;) {
    keep(stage, tray);
    if (stage->count < stage->limit)
      continue;
    struct object *window = object_new(stage->count);
    size_t at = ((struct grouper *)stage)->oldest;
    for (size_t i = 0; i < window->length; i++, at = at + 1 < window->length ? at + 1 : 0)
      copy_to(&window->items[i], &items_of(stage)[at]);
    send_array(tray, window);
    copied += stage->count;
  }
  return why_not(tray);
}

static int make_consec(const struct instruction *call) {
  static const struct stage_kind kind = {sizeof(struct grouper), strm_task_filt, .work = consec,
                                         .close = free_items};
  return make(call, &kind, 1) != NULL;
}

const struct builtin group_builtins[] = {
    {"take", 1, 1, .run = make_take},     {"drop", 1, 1, .run = make_drop},
    {"uniq", 0, 0, .run = make_uniq},     {"slice", 1, 1, .run = make_slice},
    {"consec", 1, 1, .run = make_consec}, {0},
};
