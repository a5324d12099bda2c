/* The `buffered` engine: large reads, lines that are slices of the read buffer, and output that
 * is gathered into large writes. */
#include "core/walk.h"
#include "io/read_buffer.h"
#include "io/writer.h"
#include "variants/engines/rungs.h"

enum {
  LARGE = 64 * 1024,
  LONGEST_DELAY_MS = 20,
};

static struct strm_queue_ops below; /* the rung that this one wraps */

/* ---- Reading ---- */

static strm_value slice_out(strm_box *box, const char *bytes, size_t length) {
  return strm_may_share_boxes() ? strm_string_in(box, bytes, length) : strm_string(bytes, length);
}

/* ---- Writing ---- */

static strm_stack gathering; /* writers with output to flush; each is retained */
static uint64_t flush_by;
static pid_t gathering_process;

static bool has_gathered(void) {
  return gathering.pointers.length > 0;
}

/* The delay counts from the last flush, so output that comes seldom is never kept waiting. */
static bool is_overdue(void) {
  return strm_rough_clock() >= flush_by;
}

/* A writer that has closed has flushed by itself. */
static void flush_writers(void) {
  for (strm_stream *writer; (writer = strm_stack_pop(&gathering)) != NULL;) {
    if (strm_is_open(writer)) {
      ((struct fd_writer *)writer->data)->is_gathering = false;
      strm_writer_flush(writer);
    }
    strm_release(writer);
  }
  flush_by = strm_rough_clock() + MILLISECONDS(LONGEST_DELAY_MS);
}

static void remember_to_flush(strm_stream *strm) {
  struct fd_writer *writer = strm->data;
  if (!writer->is_gathering)
    strm_stack_push(&gathering, strm_retain(strm));
  writer->is_gathering = true;
}

static bool gather(strm_stream *strm) {
  const struct fd_writer *writer = strm->data;
  if (writer->descriptor->output.length >= LARGE)
    return false;
  remember_to_flush(strm);
  if (is_overdue()) /* one task may write for a long time */
    flush_writers();
  return true;
}

static bool take(strm_task *task) {
  if (!below.take(task))
    return false;
  if (has_gathered() && is_overdue())
    flush_writers();
  return true;
}

/* A flush may close a writer, so the loop must look around again before it really sleeps. */
static void flush_or_sleep(void) {
  if (has_gathered())
    flush_writers();
  else
    below.sleep();
}

/* A callback may call exit(), and the reference engine would have written its items by then. */
__attribute__((destructor)) static void flush_at_exit(void) {
  if (gathering_process != 0 && gathering_process == getpid() && strm_on_loop_thread)
    flush_writers();
}

void strm_install_buffered(void) {
  below = strm_queue_ops;
  strm_queue_ops.take = take;
  strm_queue_ops.sleep = flush_or_sleep;
  strm_read_ops.most_per_read = LARGE;
  strm_read_ops.string = slice_out;
  strm_write_ops.gather = gather;
  gathering_process = getpid();
}
