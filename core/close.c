/* How a stream closes: downstream after its input, upstream when nobody wants its output. */
#include "core/close.h"

#include "core/dry.h"
#include "core/failure.h"
#include "core/hold.h"
#include "core/task.h"
#include "core/walk.h"

/* Sources of streams that have just closed. Each is retained while it is here. */
static strm_stack maybe_unwanted;

void strm_add_cleanup(strm_stream *strm, struct strm_cleanup *cleanup) {
  cleanup->next = strm->cleanups;
  strm->cleanups = cleanup;
}

/* The tasks stay in the queue, but with an old epoch the loop drops them when their turn comes. */
static void drop_tasks(strm_stream *strm) {
  for (struct strm_cleanup *cleanup = strm->cleanups; cleanup != NULL; cleanup = cleanup->next)
    if (cleanup->cancel != NULL)
      cleanup->cancel(cleanup);
  strm->epoch++;
  strm->own_tasks = 0;
  strm_resume(strm);
  strm_hold_wake_sources(strm);
}

static void call_close_func(strm_stream *strm, enum strm_close_reason reason) {
  strm->phase = STRM_IN_CLOSE_FUNC;
  TRACE(CLOSE, .stream = strm->id, .func = strm->close_func,
        .reason = strm->flags & STRM_FAILED ? STRM_CLOSED_FAILED : reason);
  if (strm->close_func != NULL)
    strm->close_func(strm, NULL);
  strm_flush_gathered();
  strm->phase = STRM_DRAINING;
  FOR_EACH_SOURCE (node, strm) {
    if (node->source->phase != STRM_CLOSED)
      strm_stack_push(&maybe_unwanted, strm_retain(node->source));
  }
}

void strm_tell_closed(strm_stream *src, strm_stream *dst) {
  if (src->flags & STRM_FAILED)
    strm_failure_pass(src, dst);
  if (dst->open_sources == 0 && dst->keepers == 0 && strm_is_open(dst))
    strm_task_push_close(dst, strm_close);
}

static void tell_receivers(strm_stream *strm) {
  FOR_EACH_RECEIVER (node, strm) {
    node->receiver->open_sources--;
    strm_tell_closed(strm, node->receiver);
  }
}

static void finish_closing(strm_stream *strm) {
  strm->phase = STRM_IN_CLOSE_FUNC; /* a cleanup may fail the stream, but not close it again */
  while (strm->cleanups != NULL) {
    struct strm_cleanup *cleanup = strm->cleanups;
    strm->cleanups = cleanup->next;
    cleanup->free(cleanup);
  }
  strm->phase = STRM_CLOSED;
  tell_receivers(strm);
  strm_retire(strm);
}

/* The receivers hear of it last, so what close_func emits is ahead of their close in the queue. */
static void close_stream(strm_stream *strm, enum strm_close_reason reason) {
  drop_tasks(strm);
  if (strm_is_open(strm))
    call_close_func(strm, reason);
  if (strm->own_tasks == 0) /* else close_func has started a callback loop */
    finish_closing(strm);
}

static void close_now(strm_stream *strm, enum strm_close_reason reason) {
  strm_flush_gathered();
  if (strm->phase != STRM_IN_CLOSE_FUNC && strm->phase != STRM_CLOSED)
    close_stream(strm, reason);
}

static void close_for_other_thread(strm_stream *strm, void *unused) {
  (void)unused;
  close_now(strm, STRM_CLOSED_DIRECTLY);
}

void strm_close(strm_stream *strm) {
  if (strm_on_loop_thread)
    close_now(strm, STRM_CLOSED_DIRECTLY);
  else
    strm_task_push(strm, close_for_other_thread, NULL);
}

/* ---- Downstream: the input has ended ---- */

static bool is_idle(const strm_stream *strm) {
  return strm->own_tasks == 0 && strm->items == 0;
}

static bool may_hear_of_end(const strm_stream *strm) {
  return strm->traits & STRM_EAGER_END ? strm->items == 0 : is_idle(strm);
}

void strm_close_if_done(strm_stream *strm) {
  if (strm->phase == STRM_ENDING && may_hear_of_end(strm)) {
    strm->phase = STRM_ENDED;
    if (strm->failure != NULL)
      strm_failure_arrive(strm);
    else if (strm->stage != NULL && strm->stage->end != NULL)
      strm->stage->end(strm);
    strm_flush_gathered();
  }
  if (strm->phase == STRM_ENDED && (is_idle(strm) || (strm->flags & STRM_FAILED)))
    close_now(strm, strm->reason);
  else if (strm->phase == STRM_DRAINING && strm->own_tasks == 0)
    finish_closing(strm);
}

static void end_input(strm_stream *strm, enum strm_close_reason reason) {
  if (strm->phase == STRM_OPEN) {
    strm->phase = STRM_ENDING;
    strm->reason = reason;
  }
  strm_close_if_done(strm);
}

void strm_sources_closed(strm_stream *strm) {
  /* A new source may have been connected since this task was pushed. */
  if (strm->open_sources == 0 && strm->keepers == 0)
    end_input(strm, STRM_CLOSED_BY_SOURCE);
}

bool strm_close_when_dry(void) {
  strm_stream *strm = strm_first_to_close();
  if (strm == NULL)
    return false;
  if (strm->held != NULL)
    strm_fail(strm, "its tasks wait for a paused stream, and nothing is left to resume that");
  else
    end_input(strm, STRM_CLOSED_DRY);
  return true;
}

void strm_keep_open(strm_stream *strm) {
  strm->keepers++;
}

void strm_let_close(strm_stream *strm) {
  strm->keepers--;
}

/* ---- Upstream: nobody wants the output ---- */

static bool leads_to_open_end(strm_stream *source) {
  struct strm_walk walk = strm_walk_from(source);
  for (strm_stream *strm; (strm = strm_walk_next(&walk)) != NULL;) {
    if (strm_is_end(strm))
      return strm_walk_found(&walk);
    FOR_EACH_RECEIVER (node, strm) {
      if (!strm_is_open(node->receiver))
        continue;
      if (strm_is_end(node->receiver))
        return strm_walk_found(&walk);
      strm_walk_add(&walk, node->receiver);
    }
  }
  return false;
}

bool strm_has_unwanted(void) {
  return maybe_unwanted.pointers.length > 0;
}

void strm_close_unwanted(void) {
  if (!strm_has_unwanted())
    return;
  for (strm_stream *strm; (strm = strm_stack_pop(&maybe_unwanted)) != NULL;) {
    if (!leads_to_open_end(strm))
      close_now(strm, STRM_CLOSED_UNWANTED);
    strm_release(strm);
  }
}

/* ---- Failing ---- */

void strm_fail_with(strm_stream *strm, const char *report) {
  strm_flush_gathered();
  strm_failure_begin(strm, report);
  close_now(strm, STRM_CLOSED_FAILED);
}

void strm_fail(strm_stream *strm, const char *format, ...) {
  strm_buffer report = {0};
  if (strm->name != NULL)
    strm_buffer_printf(&report, "strm: %s: ", strm->name);
  else
    strm_buffer_printf(&report, "strm: stream %u: ", strm->id);
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_vprintf(&report, format, arguments);
  va_end(arguments);
  strm_fail_with(strm, report.bytes);
  strm_buffer_free(&report);
}
