/* Sets tasks aside while their stream may not run, and gives them back in order. */
#include "core/hold.h"

#include <sys/queue.h>

#include "core/walk.h"

struct task_list {
  strm_task *fo, *fi;
};

/* The tasks that one stream has set aside. A pause stops only the first list. */
struct strm_held {
  strm_stream *strm;
  struct task_list input; /* items, and the close */
  struct task_list own;
  bool is_woken;
  TAILQ_ENTRY(strm_held) link;      /* in `asleep` */
  struct strm_held *left, *right;   /* in `woken` */
  strm_stream *holder;              /* the full receiver in whose line it stands, or NULL */
  struct strm_held *ahead, *behind; /* in that line, which is a ring */
};

static TAILQ_HEAD(, strm_held) asleep = TAILQ_HEAD_INITIALIZER(asleep);

/* Those whose tasks may be able to run, in a heap with the oldest task on top. In any other order,
 * one busy source could use up a receiver's room each time, and starve the rest. */
static struct strm_held *woken;

/* Receivers with room, whose lines are too long to wake at once. Each is retained. */
static strm_stack long_lines;

static size_t awaiting_streams; /* those paused until another stream gets an item */

/* ---- Who holds whom ---- */

void strm_hold_item_arrived(strm_stream *strm) {
  if (++strm->items >= STRM_FULL_AT)
    strm->is_crowded = true;
}

/* With one threshold, a source would be held and let go again for every single item. */
void strm_hold_item_left(strm_stream *strm) {
  if (--strm->items <= STRM_ROOM_AT && strm->is_crowded) {
    strm->is_crowded = false;
    strm_hold_wake_sources(strm);
  }
}

static bool has_input_aside(const strm_stream *strm) {
  return strm->held != NULL && strm->held->input.fo != NULL;
}

/* A plain stream may use one buffer for every item, as it is the next to run after its receivers.
 * To keep that true, a hold spreads through plain streams at once, and no items pile up. */
static bool is_full_for(const strm_stream *src, const strm_stream *dst) {
  bool is_full = dst->is_crowded || dst->is_clogged ||
                 (has_input_aside(dst) && !(src->traits & dst->traits & STRM_VALUES));
  return is_full && strm_takes_items(dst);
}

/* Whether `waiter` can get on only after `strm` has run. */
static bool waits_for(strm_stream *waiter, const strm_stream *strm) {
  if (awaiting_streams == 0 && !strm->is_crowded && !strm->is_clogged && !has_input_aside(strm))
    return false;
  struct strm_walk walk = strm_walk_from(waiter);
  while ((waiter = strm_walk_next(&walk)) != NULL) {
    if (waiter == strm)
      return strm_walk_found(&walk);
    FOR_EACH_RECEIVER (node, waiter) {
      if (is_full_for(waiter, node->receiver))
        strm_walk_add(&walk, node->receiver);
    }
    if (waiter->awaits != NULL)
      strm_walk_add(&walk, waiter->awaits);
    if (waiter->items == 0 && !waiter->is_clogged)
      strm_walk_sources(&walk, waiter);
  }
  return false;
}

/* Returns the receiver that holds `strm`, or NULL. */
static strm_stream *holder_of(strm_stream *strm) {
  FOR_EACH_RECEIVER (node, strm) {
    if (is_full_for(strm, node->receiver) && !waits_for(node->receiver, strm))
      return node->receiver;
  }
  return NULL;
}

bool strm_is_held(strm_stream *strm) {
  return holder_of(strm) != NULL;
}

static bool is_input(const strm_task *task) {
  return task->kind == STRM_TASK_ITEM || task->kind == STRM_TASK_CLOSE;
}

static bool may_go(const strm_task *task) {
  if (strm_is_stale(task))
    return true;
  return !(task->strm->is_paused && is_input(task)) && holder_of(task->strm) == NULL;
}

/* ---- A sleeper stands in line at the receiver that holds it ---- */

static void join_line(struct strm_held *held) {
  strm_stream *holder = held->holder = holder_of(held->strm);
  if (holder == NULL) /* it is only paused */
    return;
  if (holder->line == NULL)
    holder->line = held->ahead = held;
  held->behind = holder->line;
  held->ahead = holder->line->ahead;
  held->ahead->behind = held->behind->ahead = held;
}

static void leave_line(struct strm_held *held) {
  if (held->holder == NULL)
    return;
  held->ahead->behind = held->behind;
  held->behind->ahead = held->ahead;
  if (held->holder->line == held)
    held->holder->line = held->behind != held ? held->behind : NULL;
  held->holder = NULL;
}

/* ---- Setting aside ---- */

static struct task_list *list_for(const strm_task *task) {
  strm_stream *strm = task->strm;
  if (strm->held == NULL) {
    strm->held = strm_allocate(sizeof *strm->held);
    strm->held->strm = strm;
    TAILQ_INSERT_TAIL(&asleep, strm->held, link);
  }
  return is_input(task) ? &strm->held->input : &strm->held->own;
}

static void set_aside(const strm_task *task) {
  struct task_list *list = list_for(task);
  strm_task *copy = strm_allocate(sizeof *copy);
  *copy = *task;
  copy->next = NULL;
  *(list->fo != NULL ? &list->fi->next : &list->fo) = copy;
  list->fi = copy;
  if (TRACING) {
    const strm_stream *holder = holder_of(task->strm);
    TRACE(HOLD, .task = task->number, .stream = task->stream_id,
          .other = holder != NULL ? (int64_t)holder->id : -1);
  }
}

bool strm_hold_aside(const strm_task *task) {
  static unsigned turns;
  if (awaiting_streams > 0 && ++turns % STRM_FULL_AT == 0)
    strm_hold_reconsider(); /* a busy loop may never find its queue empty */
  if (task->strm == NULL)
    return false;
  bool is_free = may_go(task);
  if (is_free && (task->strm->held == NULL || list_for(task)->fo == NULL))
    return false;
  set_aside(task);
  /* A free task only waits for the older ones. A stream that stands in no line yet is looked at
   * once more, since this very task may have closed a cycle of holds. */
  if (is_free || task->strm->held->holder == NULL)
    strm_hold_wake(task->strm);
  return true;
}

/* ---- Giving back ---- */

static uint64_t oldest_number(const struct strm_held *held) {
  const strm_task *input = held->input.fo, *own = held->own.fo;
  return own == NULL || (input != NULL && input->number < own->number) ? input->number
                                                                       : own->number;
}

/* Merges two skew heaps: go down the right side of both, always taking the older top, and swap
 * the children on the way. The swaps keep the right sides short. */
static struct strm_held *merge(struct strm_held *a, struct strm_held *b) {
  struct strm_held *top, **place = &top;
  while (a != NULL && b != NULL) {
    struct strm_held *older = oldest_number(a) < oldest_number(b) ? a : b;
    b = older == a ? b : a;
    a = older->right;
    older->right = older->left;
    *place = older;
    place = &older->left;
  }
  *place = a != NULL ? a : b;
  return top;
}

static void join_woken(struct strm_held *held) {
  held->is_woken = true;
  held->left = held->right = NULL;
  woken = merge(woken, held);
}

void strm_hold_wake(strm_stream *strm) {
  if (strm->held != NULL && !strm->held->is_woken) {
    TAILQ_REMOVE(&asleep, strm->held, link);
    leave_line(strm->held);
    join_woken(strm->held);
  }
}

/* Wakes no more than there may be room for: the rest would only find the receiver full again. */
void strm_hold_wake_sources(strm_stream *strm) {
  for (int room = STRM_FULL_AT - STRM_ROOM_AT; room > 0 && strm->line != NULL; room--)
    strm_hold_wake(strm->line->strm);
  if (strm->line != NULL)
    strm_stack_push(&long_lines, strm_retain(strm));
}

/* Turns the line to its first source for which there is room; false if there is none. A receiver
 * can be full for its plain sources, and yet have room for a value stream behind them. */
static bool turn_line_to_room(strm_stream *strm) {
  struct strm_held *held = strm->line;
  if (held == NULL || ((strm->is_crowded || strm->is_clogged) && strm_takes_items(strm)))
    return false;
  while (is_full_for(held->strm, strm))
    if ((held = held->behind) == strm->line)
      return false;
  strm->line = held;
  return true;
}

/* Returns whether there is any sleeper to look at. */
static bool has_woken(void) {
  while (woken == NULL && long_lines.pointers.length > 0) {
    strm_stream *strm = strm_stack_pop(&long_lines);
    if (turn_line_to_room(strm))
      strm_hold_wake_sources(strm);
    strm_release(strm);
  }
  return woken != NULL;
}

bool strm_hold_reconsider(void) {
  if (awaiting_streams == 0)
    return false;
  while (!TAILQ_EMPTY(&asleep))
    strm_hold_wake(TAILQ_FIRST(&asleep)->strm);
  return true;
}

/* Returns the list whose first task is the oldest that may go, or NULL. */
static struct task_list *list_to_release(struct strm_held *held) {
  const strm_task *input = held->input.fo, *own = held->own.fo;
  bool own_may_go = own != NULL && may_go(own);
  if (input != NULL && may_go(input) && (!own_may_go || input->number < own->number))
    return &held->input;
  return own_may_go ? &held->own : NULL;
}

static void release_first(struct strm_held *held, struct task_list *list, strm_task *task) {
  *task = *list->fo;
  free(list->fo);
  list->fo = task->next;
  TRACE(RELEASE, .task = task->number, .stream = task->stream_id);
  if (list == &held->input && list->fo == NULL)
    strm_hold_wake_sources(held->strm);
  if (held->input.fo != NULL || held->own.fo != NULL) {
    join_woken(held);
  } else {
    held->strm->held = NULL;
    free(held);
  }
}

bool strm_hold_release(strm_task *task) {
  while (has_woken()) {
    struct strm_held *held = woken;
    woken = merge(held->left, held->right);
    struct task_list *list = list_to_release(held);
    if (list != NULL) {
      release_first(held, list, task);
      return true;
    }
    held->is_woken = false;
    TAILQ_INSERT_TAIL(&asleep, held, link);
    join_line(held);
  }
  return false;
}

/* ---- What a stage may ask for ---- */

void strm_set_clogged(strm_stream *strm, bool is_clogged) {
  if (strm->is_clogged && !is_clogged)
    strm_hold_wake_sources(strm);
  strm->is_clogged = is_clogged;
}

static void set_awaits(strm_stream *strm, strm_stream *awaits) {
  if (awaits != NULL) {
    strm_retain(awaits);
    awaiting_streams++;
  }
  if (strm->awaits != NULL) {
    strm_release(strm->awaits);
    awaiting_streams--;
  }
  strm->awaits = awaits;
}

void strm_pause(strm_stream *strm, strm_stream *awaits) {
  if (!strm_is_open(strm))
    return;
  strm->is_paused = true;
  set_awaits(strm, awaits);
}

void strm_resume(strm_stream *strm) {
  strm->is_paused = false;
  set_awaits(strm, NULL);
  strm_hold_wake(strm);
}
