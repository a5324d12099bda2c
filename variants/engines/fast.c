/* The `fast` engine: what a stage emits is gathered, and goes on as a batch when its callback
 * returns. Batches grow while they are quick, and shrink if they keep the loop from other work. */
#include "core/emit.h"
#include "io/writer.h"
#include "variants/engines/batch.h"
#include "variants/engines/batch_io.h"
#include "variants/engines/rungs.h"

enum {
  FEWEST_ITEMS = 2,
  FIRST_ITEMS = 32,
  MOST_ITEMS = 4096,
  TOO_LONG_MS = 8,
};

/* What the running stage has emitted. While that is sent on, its receivers use the next outbox. */
static struct outbox {
  strm_stream *src;
  size_t count;
  strm_value values[STRM_BATCH];
} outboxes[STRM_DEEPEST_CALL + 1];
static struct outbox *outbox = outboxes;
static unsigned sends_under_way;

/* ---- How many items a source makes in one task ---- */

static size_t items_per_task(const strm_stream *src) {
  /* A 2015 receiver may count on running between one item and the next. */
  FOR_EACH_RECEIVER (node, src) {
    if (!(node->receiver->traits & STRM_FUSIBLE))
      return 1;
  }
  return src->pace != 0 ? src->pace : FIRST_ITEMS;
}

static size_t batch_size(const strm_stream *src) {
  size_t items = items_per_task(src);
  return items < STRM_BATCH ? items : STRM_BATCH;
}

static void adjust_pace(strm_stream *src, uint64_t elapsed) {
  size_t items = src->pace != 0 ? src->pace : FIRST_ITEMS;
  if (elapsed >= MILLISECONDS(TOO_LONG_MS))
    items = items / 2 / (elapsed / MILLISECONDS(TOO_LONG_MS));
  else
    items *= 2;
  src->pace = items < FEWEST_ITEMS ? FEWEST_ITEMS : items > MOST_ITEMS ? MOST_ITEMS : items;
}

/* ---- Sending: `count` values, or with a count of 0 the lines of one string ---- */

static void send_now(strm_stream *src, strm_value *values, size_t count) {
  bool is_timed = sends_under_way++ == 0 && count != 1;
  uint64_t start = is_timed ? strm_rough_clock() : 0;
  if (count > 0)
    strm_batch_send_values(src, values, count);
  else
    strm_batch_send_lines(src, values);
  sends_under_way--;
  if (is_timed)
    adjust_pace(src, strm_rough_clock() - start);
}

static void flush(void) {
  size_t count = outbox->count;
  if (count == 0)
    return;
  struct outbox *full = outbox++;
  full->count = 0;
  send_now(full->src, full->values, count);
  outbox = full;
}

static bool may_gather(const strm_stream *src) {
  return src->is_running && !(src->traits & STRM_ONE_AT_A_TIME) &&
         outbox < &outboxes[STRM_DEEPEST_CALL];
}

static void send_values(strm_stream *src, strm_value *values, size_t count) {
  if (count != 1 || !may_gather(src)) {
    flush();
    if (count > 0)
      send_now(src, values, count);
    return;
  }
  if (outbox->src != src || outbox->count == STRM_BATCH)
    flush();
  outbox->src = src;
  outbox->values[outbox->count++] = strm_value_move(values);
}

static void send_lines(strm_stream *src, strm_value *text) {
  flush();
  if (strm_string_length(text) > 0)
    send_now(src, text, 0);
  strm_value_drop(text);
}

static bool emit_many(strm_stream *reader, struct fd_read_buffer *buffer) {
  size_t items = items_per_task(reader);
  if (items > 1)
    strm_emit_buffered_lines(reader, buffer, items);
  return items > 1;
}

void strm_install_fast(void) {
  strm_send_ops.flush = flush;
  strm_send_ops.values = send_values;
  strm_send_ops.lines = send_lines;
  strm_send_ops.batch_size = batch_size;
  strm_read_ops.emit_many = emit_many;
  strm_write_ops.stage = &strm_batch_writer;
}
