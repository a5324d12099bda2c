/* Hands a batch to receivers, in the largest form that each takes: as one text, as an array of
 * values, one value after another, or at worst one task after another. */
#include "variants/engines/batch.h"

#include "core/close.h"
#include "core/emit.h"
#include "core/hold.h"
#include "variants/engines/newlines.h"
#include "variants/engines/rungs.h"

/* A receiver, and whether a call into it is under way. */
struct handover {
  strm_stream *src, *dst;
  bool is_calling;
};

static struct handover begin_handover(strm_stream *src, strm_stream *dst, size_t count) {
  bool is_calling =
      strm_can_send(src, dst) && (dst->traits & STRM_VALUES) && strm_can_call(src, dst);
  if (is_calling)
    strm_begin_call(src, dst, count);
  return (struct handover){src, dst, is_calling};
}

static void end_handover(struct handover *handover) {
  if (handover->is_calling)
    strm_end_call(handover->dst);
  handover->is_calling = false;
}

/* Ends the call if the receiver has paused, closed, begun a callback loop or filled the next. */
static void check_handover(struct handover *handover) {
  strm_stream *dst = handover->dst;
  if (dst->tasks > 0 || dst->is_paused || dst->phase != STRM_OPEN || strm_has_unwanted() ||
      strm_is_held(dst))
    end_handover(handover);
}

static const struct strm_stage *batch_stage_of(const strm_stream *strm) {
  static const struct strm_stage none;
  return strm->stage != NULL && !(strm->traits & STRM_ONE_AT_A_TIME) ? strm->stage : &none;
}

static void hand_over(struct handover *handover, strm_value *values, size_t count) {
  strm_stream *dst = handover->dst;
  if (handover->is_calling && batch_stage_of(dst)->take_batch != NULL) {
    dst->stage->take_batch(dst, values, count);
    check_handover(handover);
    return;
  }
  strm_value *value = values, *end = values + count;
  for (; value < end && handover->is_calling; value++) {
    dst->start_func(dst, value);
    strm_value_drop(value);
    check_handover(handover);
  }
  for (; value < end; value++)
    strm_send_value(handover->src, dst, strm_value_move(value));
}

/* ---- Values ---- */

/* Not inlined, so that a straight chain does not carry the copies on its stack. */
__attribute__((noinline)) static void hand_over_copies(struct handover *handover,
                                                       const strm_value *values, size_t count) {
  strm_value copies[STRM_BATCH];
  while (count > 0) {
    size_t some = count < STRM_BATCH ? count : STRM_BATCH;
    for (size_t i = 0; i < some; i++)
      copies[i] = strm_value_copy(values++);
    hand_over(handover, copies, some);
    count -= some;
  }
}

void strm_batch_send_values(strm_stream *src, strm_value *values, size_t count) {
  if (TRACING)
    strm_trace_emit(src, values, count);
  /* A receiver that is connected on the way comes too late for these items. */
  const strm_stream *last = src->last_dst;
  FOR_EACH_RECEIVER (node, src) {
    struct handover handover = begin_handover(src, node->receiver, count);
    if (node == last) {
      hand_over(&handover, values, count);
      end_handover(&handover);
      return;
    }
    if (strm_can_send(src, handover.dst))
      hand_over_copies(&handover, values, count);
    end_handover(&handover);
  }
  for (size_t i = 0; i < count; i++)
    strm_value_drop(&values[i]);
}

/* ---- Text ---- */

/* Makes the lines that begin at `start` and end at `newlines`. */
static void cut_lines(const strm_value *text, const char *start, const char **newlines,
                      size_t count, strm_value *lines) {
  if (text->type != &strm_slice_type || !strm_may_share_boxes()) {
    for (size_t i = 0; i < count; start = newlines[i++] + 1)
      lines[i] = strm_string(start, newlines[i] - start);
    return;
  }
  strm_box *box = text->as.slice.box;
  box->owners += count;
  strm_box_counts.shared += count;
  for (size_t i = 0; i < count; start = newlines[i++] + 1)
    lines[i] = (strm_value){
        {.slice = {start, newlines[i] - start, box}}, &strm_slice_type, &strm_string_protocol};
}

static void hand_over_each_line(struct handover *handover, const strm_value *text) {
  const char *newlines[STRM_BATCH];
  strm_value lines[STRM_BATCH];
  const char *start = strm_string_bytes(text), *end = start + strm_string_length(text);
  while (start < end && strm_can_send(handover->src, handover->dst)) {
    size_t count =
        strm_find_newlines(start, end - start, newlines, STRM_BATCH - STRM_NEWLINES_SLACK);
    cut_lines(text, start, newlines, count, lines);
    start = newlines[count - 1] + 1;
    hand_over(handover, lines, count);
  }
}

/* Returns the number of lines. Only a trace needs it, so only a trace pays for it. */
static size_t trace_lines(const strm_stream *src, const strm_value *text) {
  const char *newlines[STRM_BATCH];
  const char *first = strm_string_bytes(text), *end = first + strm_string_length(text);
  size_t total = 0;
  for (const char *start = first; start < end;) {
    size_t count =
        strm_find_newlines(start, end - start, newlines, STRM_BATCH - STRM_NEWLINES_SLACK);
    total += count;
    start = newlines[count - 1] + 1;
  }
  TRACE(EMIT, .stream = src->id, .count = total, .text = first,
        .length = (const char *)memchr(first, '\n', end - first) - first);
  return total;
}

static void hand_over_text(struct handover *handover, strm_value text) {
  strm_stream *dst = handover->dst;
  if (!handover->is_calling || batch_stage_of(dst)->take_lines == NULL ||
      !dst->stage->take_lines(dst, &text))
    hand_over_each_line(handover, &text);
  strm_value_drop(&text);
}

void strm_batch_send_lines(strm_stream *src, strm_value *text) {
  size_t count = TRACING ? trace_lines(src, text) : 0;
  const strm_stream *last = src->last_dst;
  FOR_EACH_RECEIVER (node, src) {
    struct handover handover = begin_handover(src, node->receiver, count);
    hand_over_text(&handover, node == last ? strm_value_move(text) : strm_value_copy(text));
    end_handover(&handover);
    if (node == last)
      break;
  }
  strm_value_drop(text);
}
