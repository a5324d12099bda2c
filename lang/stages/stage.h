/* What all built-in stages share. Each is an ordinary value stream, whose kind says only how to
 * work through a tray of items. stage.c does the rest, for one item or a batch alike: it sends the
 * results on, keeps the items that must wait, pauses, and reports errors. */
#ifndef STRM_LANG_STAGE_H
#define STRM_LANG_STAGE_H

#include <stdbool.h>

#include "lang/builtins.h"
#include "lang/machine/machine.h"
#include "strm_stage.h"

/* Few enough that the trays of a chain, and the arrays on them, stay in the first-level cache. */
#define TRAY_ITEMS 64

struct stage;

/* Uses up items, moving tray->next past each that it has dropped or taken, and adds results while
 * there is room. Returns WANTS_ITEM when none is left, or what else has stopped it. After THREW,
 * tray->next is the item at fault. */
typedef enum outcome stage_work(struct stage *stage, struct tray *tray);

struct stage_kind {
  size_t size; /* of a struct that begins with a struct stage; 0 for just that; or BARE_STAGE */
  strm_task_mode mode;
  unsigned traits;
  stage_work *work;
  stage_work *finish;                 /* takes over once the input has ended; may be NULL */
  void (*close)(struct stage *stage); /* frees what the larger struct holds; may be NULL */
  int (*take_lines)(struct stage *stage, strm_value *text); /* see strm_stage.h; may be NULL */
};

struct stage {
  strm_stream *strm;
  const struct stage_kind *kind;
  const struct place *place;

  struct closure block;  /* see stage_set_block() */
  struct parked *parked; /* see struct tray */
  strm_value received;
  strm_buffer backlog;   /* items that came while it could not take them */
  uint32_t backlog_used; /* how many of those are gone */
  bool is_paced;         /* it sends strm_batch_size() items in each turn of a callback loop */
  bool has_ended, is_busy, is_suspended;

  /* For the kind to use. The values are dropped when the stage closes. */
  strm_value state;
  int64_t count, limit;
  strm_value pouring; /* see pour() */
  size_t poured;
};

/* The size for a kind that has no use for `state` and the fields after it. */
#define BARE_STAGE offsetof(struct stage, state)

/* Makes a stage named by the text at `place`. The caller has the claim on its stream. */
struct stage *stage_new(const struct stage_kind *kind, const struct place *place);

/* Makes a stage the result of a call, whose arguments are gone afterwards. Returns 1. */
int give_stage(const struct instruction *call, struct stage *stage);
int give_stream(const struct instruction *call, strm_stream *strm);

/* Gives the stage a copy of `block`. */
void stage_set_block(struct stage *stage, const strm_value *block);

/* Returns 1 if the value is a block that can be called with so many arguments; else throws. */
int check_block(const char *who, const strm_value *block, uint32_t arguments);

/* Has the stage work through these items, and takes them. */
void stage_take(struct stage *stage, strm_value *items, size_t count);

/* The task in which a stage goes on after a wait, or begins if it needs no item. */
void stage_turn(strm_stream *strm, void *unused);

/* Forgets the first `count` items of the backlog, which the caller has taken. */
void stage_use_backlog(struct stage *stage, size_t count);

static inline strm_value *backlog_of(const struct stage *stage, size_t *count) {
  *count = stage->backlog.length / sizeof(strm_value) - stage->backlog_used;
  return *count == 0 ? NULL : (strm_value *)stage->backlog.bytes + stage->backlog_used;
}

/* Sends the items of the array stage->pouring, if there is one, and then drops it. Returns 0 if
 * the tray is full first. */
int pour(struct stage *stage, struct tray *tray);

/* A `finish` that sends stage->state, unless it is nil. */
stage_work send_state;

/* Takes `thrown`, and appends the report of it. `item` may be NULL. */
void report_thrown(const struct place *place, const strm_value *item, strm_buffer *report);

/* Calls the stage's block for the next item, or goes on with that call if it was parked. */
ALWAYS_INLINE enum outcome call_block(struct stage *stage, struct tray *tray,
                                      const strm_value *first, const strm_value *second) {
  return UNLIKELY(stage->parked != NULL) ? machine_resume(tray) : machine_call(tray, first, second);
}

ALWAYS_INLINE void pass_on(struct tray *tray) {
  copy_bits(tray->out++, tray->next++);
}

ALWAYS_INLINE void send_array(struct tray *tray, struct object *items) {
  tray->out->type = NULL;
  put_array(tray->out++, items);
}

ALWAYS_INLINE void use_up(struct tray *tray) {
  discard(tray->next++);
}

/* The loop of most `work` functions is: while (can_work(tray)) {...} return why_not(tray); */
ALWAYS_INLINE int can_work(const struct tray *tray) {
  return tray->next < tray->end && tray->out < tray->full;
}

ALWAYS_INLINE enum outcome why_not(const struct tray *tray) {
  return tray->next < tray->end ? WANTS_ROOM : WANTS_ITEM;
}

/* These two return a stream whose claim is the caller's. The second may throw, and return NULL. */
strm_stream *array_source(const strm_value *array, const struct place *place);
strm_stream *map_stage(const strm_value *block, const struct place *place);

#endif
