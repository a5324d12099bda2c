/* The callbacks of every built-in stage. */
#include "lang/stages/stage.h"

#include "core/stream.h"

#define SHOWN_BYTES 200

/* Yielding in the middle of a batch sends the rest of it through the queue. A stage that is
 * getting through its items may fill this many trays before it asks whether it should. */
#define TRAYS_BEFORE_YIELD 128

static void drop_items(strm_value *items, size_t count) {
  for (size_t i = 0; i < count; i++)
    discard(&items[i]);
}

static void free_stage(struct stage *stage) {
  size_t count;
  strm_value *backlog = backlog_of(stage, &count);
  drop_items(backlog, count);
  strm_buffer_free(&stage->backlog);
  if (stage->block.bindings != NULL)
    object_drop(stage->block.bindings);
  parked_free(stage->parked);
  discard(&stage->received);
  if (stage->kind->size != BARE_STAGE) {
    discard(&stage->state);
    discard(&stage->pouring);
  }
  free(stage);
}

/* A stage can be closed while it works: by itself, or by a receiver that it runs. */
static void stage_close(strm_stream *strm, void *unused) {
  (void)unused;
  struct stage *stage = strm->data;
  strm->data = NULL;
  if (stage->kind->close != NULL)
    stage->kind->close(stage);
  if (!stage->is_busy)
    free_stage(stage);
}

void report_thrown(const struct place *place, const strm_value *item, strm_buffer *report) {
  strm_buffer text = {0};
  if (strm_is_string(&thrown))
    strm_value_print(&thrown, &text);
  else
    show_value(&thrown, SHOWN_BYTES, &text);
  clear(&thrown);
  place_report(place, text.bytes, text.length, report);
  if (item != NULL && item->type != NULL) {
    text.length = 0;
    show_value(item, SHOWN_BYTES, &text);
    strm_buffer_printf(report, "\n  on the item ");
    show_text(text.bytes, text.length, report);
  }
  *strm_buffer_room(report, 1) = '\0';
  strm_buffer_free(&text);
}

/* ---- Working ---- */

static void trace_state(const struct stage *stage, enum strm_event_kind kind, const char *awaits) {
  if (TRACING)
    strm_trace_hook(&(struct strm_event){.kind = kind,
                                         .stream = stage->strm->id,
                                         .style = STRM_STYLE_MACHINE,
                                         .state = stage->parked->next->block,
                                         .text = awaits,
                                         .length = awaits != NULL ? strlen(awaits) : 0});
}

static void wait_for(struct stage *stage, const struct tray *tray, enum outcome outcome) {
  strm_stream *strm = stage->strm;
  if (stage->parked != NULL) {
    trace_state(stage, STRM_EV_SUSPEND,
                outcome == WANTS_ITEM   ? "recv"
                : outcome == WANTS_ROOM ? "emit"
                                        : "sleep");
    stage->is_suspended = 1;
  }
  if (outcome == WANTS_ITEM && strm->is_paused)
    strm_resume(strm);
  if ((outcome == WANTS_ROOM || outcome == WANTS_TIME) && strm->mode != strm_task_prod)
    strm_pause(strm, NULL);
  if (outcome == WANTS_ROOM)
    strm_task_push(strm, stage_turn, NULL);
  if (outcome == WANTS_TIME)
    strm_timer_start(strm, tray->milliseconds, stage_turn);
}

/* What was made before the error is sent first. */
static __attribute__((noinline)) void fail(struct stage *stage, const struct tray *tray,
                                           strm_value *results) {
  strm_buffer report = {0};
  int is_go = stage->kind->work == stage->kind->finish;
  report_thrown(tray->thrown_at, !is_go && tray->next < tray->end ? tray->next : &stage->received,
                &report);
  if (tray->out > results)
    strm_emit_values(stage->strm, results, tray->out - results);
  if (strm_is_open(stage->strm))
    strm_fail_with(stage->strm, report.bytes);
  strm_buffer_free(&report);
}

ALWAYS_INLINE enum outcome fill_and_send(struct stage *stage, struct tray *tray) {
  strm_value results[TRAY_ITEMS];
  size_t room = stage->is_paced ? strm_batch_size(stage->strm) : TRAY_ITEMS;
  tray->out = results;
  tray->full = results + (room < TRAY_ITEMS ? room : TRAY_ITEMS);
  tray->thrown_at = stage->place;
  enum outcome outcome = (stage->has_ended ? stage->kind->finish : stage->kind->work)(stage, tray);
  if (UNLIKELY(outcome == THREW))
    fail(stage, tray, results);
  else if (tray->out > results)
    strm_emit_values(stage->strm, results, tray->out - results);
  tray->out = tray->full = NULL;
  return outcome;
}

/* Works as far as it can, and returns how many items it has used. The stage may have closed. */
ALWAYS_INLINE size_t work(struct stage *stage, strm_value *items, size_t count) {
  struct tray tray = {.next = items,
                      .end = count > 0 ? items + count : items,
                      .block = stage->block,
                      .parked = &stage->parked,
                      .received = &stage->received,
                      .has_ended = stage->has_ended};
  if (stage->is_suspended)
    trace_state(stage, STRM_EV_RESUME, NULL);
  stage->is_suspended = 0;
  stage->is_busy = 1;
  for (int trays = 1;; trays++) {
    const strm_value *first = tray.next;
    enum outcome outcome = fill_and_send(stage, &tray);
    if (UNLIKELY(outcome == HALTED)) {
      must_halt = 0;
      strm_close(stage->strm);
    }
    if (stage->strm->data == NULL)
      break;
    if (outcome != WANTS_ROOM || stage->is_paced ||
        ((tray.next == first || trays >= TRAYS_BEFORE_YIELD) && strm_should_yield(stage->strm))) {
      wait_for(stage, &tray, outcome);
      break;
    }
  }
  stage->is_busy = 0;
  return tray.next - items;
}

void stage_take(struct stage *stage, strm_value *items, size_t count) {
  size_t used = work(stage, items, count);
  if (UNLIKELY(used < count))
    strm_buffer_add(&stage->backlog, (char *)&items[used], (count - used) * sizeof *items);
  if (stage->strm->data == NULL)
    free_stage(stage);
}

void stage_use_backlog(struct stage *stage, size_t count) {
  stage->backlog_used += count;
  if (stage->backlog_used * sizeof(strm_value) == stage->backlog.length)
    stage->backlog.length = stage->backlog_used = 0;
}

/* ---- The callbacks ---- */

void stage_turn(strm_stream *strm, void *unused) {
  (void)unused;
  struct stage *stage = strm->data;
  size_t count;
  strm_value *backlog = backlog_of(stage, &count);
  stage_use_backlog(stage, work(stage, backlog, count));
  if (strm->data == NULL)
    free_stage(stage);
}

static void stage_recv(strm_stream *strm, void *item) {
  stage_take(strm->data, item, 1);
  ((strm_value *)item)->type = NULL;
}

static void stage_take_batch(strm_stream *strm, strm_value *items, size_t count) {
  stage_take(strm->data, items, count);
}

static int stage_take_lines(strm_stream *strm, strm_value *text) {
  struct stage *stage = strm->data;
  return stage->kind->take_lines != NULL && stage->kind->take_lines(stage, text);
}

static void stage_end(strm_stream *strm) {
  struct stage *stage = strm->data;
  if (stage->kind->finish == NULL)
    return;
  stage->has_ended = 1;
  stage->is_paced = stage->kind->finish != stage->kind->work;
  stage_turn(strm, NULL);
}

/* ---- Making stages ---- */

struct stage *stage_new(const struct stage_kind *kind, const struct place *place) {
  static const struct strm_stage callbacks = {stage_end, stage_take_batch, stage_take_lines};
  struct stage *stage = strm_allocate(kind->size ?: sizeof *stage);
  stage->kind = kind;
  stage->place = place;
  stage->is_paced = kind->mode == strm_task_prod;
  stage->strm =
      strm_value_stream(kind->mode, stage->is_paced ? stage_turn : stage_recv, stage_close, stage);
  stage->strm->stage = &callbacks;
  stage->strm->traits |= kind->traits;
  strm_lend_name(stage->strm, place_name(place));
  return stage;
}

int give_stage(const struct instruction *call, struct stage *stage) {
  put(&call->to->value, stream_value(stage->strm));
  return 1;
}

int give_stream(const struct instruction *call, strm_stream *strm) {
  strm_lend_name(strm, place_name(call->place));
  put(&call->to->value, stream_value(strm));
  return 1;
}

int check_block(const char *who, const strm_value *block, uint32_t arguments) {
  if (block->type != &block_type)
    return throw_needs(who, "a block", block);
  uint32_t parameters = function_of(block)->parameters.count;
  /* A block may ignore its one item, as in tick(100) | {"hello"}. */
  return parameters == arguments || (parameters == 0 && arguments == 1) ||
         throw_error("%s needs a block with %u parameter%s, not %u", who, arguments,
                     arguments == 1 ? "" : "s", parameters);
}

void stage_set_block(struct stage *stage, const strm_value *block) {
  stage->block = (struct closure){function_of(block), object_of(block)};
  if (stage->block.bindings != NULL)
    stage->block.bindings->owners++;
  if (function_of(block)->has_effects)
    stage->strm->traits |= STRM_ONE_AT_A_TIME;
}

int pour(struct stage *stage, struct tray *tray) {
  if (stage->pouring.type == NULL)
    return 1;
  const struct object *array = object_of(&stage->pouring);
  const strm_value *item = array->items + stage->poured, *end = array->items + array->length;
  strm_value *out = tray->out, *full = tray->full;
  for (; item < end && out < full; item++)
    if (item->type != NULL)
      copy_to(out++, item);
  tray->out = out;
  stage->poured = item < end ? item - array->items : 0;
  if (item < end)
    return 0;
  clear(&stage->pouring);
  return 1;
}

enum outcome send_state(struct stage *stage, struct tray *tray) {
  if (stage->state.type != NULL)
    *tray->out++ = strm_value_move(&stage->state);
  return WANTS_ITEM;
}
