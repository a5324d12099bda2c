/* The last column of `strm log`: a few words on each kind of event. */
#include "trace/kinds.h"
#include "viz/log.h"
#include "viz/text.h"

#include <inttypes.h>

static const char *plural(int64_t count) {
  return count == 1 ? "" : "s";
}

static void put_text(FILE *file, const char *before, const struct replay_event *event) {
  char text[TEXT_ROOM(TRACE_TEXT_BYTES)];
  if (event->text != NULL)
    fprintf(file, "%s%s", before, text_safe(text, sizeof text, event->text, event->length));
}

static void put_quoted(FILE *file, const char *before, const struct replay_event *event) {
  char text[TEXT_ROOM(TRACE_WRITE_BYTES)];
  if (event->text != NULL)
    fprintf(file, "%s%s", before,
            text_quoted(text, sizeof text, event->text, event->length, event->is_cut));
}

static void put_func(FILE *file, const char *before, const struct replay_func *func) {
  if (func != NULL)
    fprintf(file, "%s%s", before, text_label(func->name).text);
}

/* ---- Tasks ---- */

static void tell_task(const struct replay *r, FILE *file) {
  const struct replay_task *task = r->event.task;
  fprintf(file, "task %" PRIu64 ": %s", task->id, text_label(task->func->name).text);
  if (task->item.has_text)
    fprintf(file, " %s", item_label(&task->item).text);
  if (task->item.count > 1)
    fprintf(file, " (%s items)", count_label(task->item.count).text);
}

static void tell_end(const struct replay *r, FILE *file) {
  fprintf(file, "task %" PRIu64 " took %s", r->event.task->id,
          duration_label(r->time - r->event.task->exec_time).text);
}

static void tell_drop(const struct replay *r, FILE *file) {
  tell_task(r, file);
  fputs(" will never run", file);
}

static void tell_hold(const struct replay *r, FILE *file) {
  tell_task(r, file);
  if (r->event.peer != NULL)
    fprintf(file, " is set aside, as %s is full", stream_label(r->event.peer).text);
  else
    fputs(" is set aside, as the stream is paused", file);
}

static void tell_release(const struct replay *r, FILE *file) {
  tell_task(r, file);
  fputs(" returns to the front", file);
}

static void tell_call(const struct replay *r, FILE *file) {
  fprintf(file, "%s runs at once, on %" PRId64 " item%s from %s",
          text_label(r->event.func->name).text, r->event.count, plural(r->event.count),
          stream_label(r->event.peer).text);
}

/* ---- Streams ---- */

static void tell_new(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  fprintf(file, "stream %" PRIu32 ", a %s%s", event->stream->id,
          strm_event_kinds[STRM_EV_NEW].first.words[event->mode],
          event->is_value_stream ? " of values" : "");
  put_func(file, "; start_func is ", event->func);
}

static void tell_name(const struct replay *r, FILE *file) {
  fprintf(file, "stream %" PRIu32 " is called", r->event.stream->id);
  put_quoted(file, " ", &r->event);
}

static void tell_connect(const struct replay *r, FILE *file) {
  fprintf(file, "to %s%s", stream_label(r->event.peer).text,
          r->event.has_stand_in ? ", through a stand-in node" : "");
}

static void tell_emit(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  if (event->count != 1)
    fprintf(file, "%s items", count_label((uint64_t)event->count).text);
  else if (event->text == NULL)
    fputs(event->stream->is_value_stream || !r->has_items ? "an item" : "a plain pointer", file);
  put_quoted(file, event->count != 1 ? ", beginning " : "", event);
}

static void tell_close(const struct replay *r, FILE *file) {
  static const char *const reasons[] = {
      [STRM_CLOSED_DIRECTLY] = "by a direct call",
      [STRM_CLOSED_BY_SOURCE] = "as its last source has closed",
      [STRM_CLOSED_UNWANTED] = "as nothing is left to take its items",
      [STRM_CLOSED_DRY] = "as the loop has run dry",
      [STRM_CLOSED_FAILED] = "as failed",
  };
  fputs(reasons[r->event.reason], file);
  put_func(file, "; close_func is ", r->event.func);
}

static void tell_fail(const struct replay *r, FILE *file) {
  put_text(file, "", &r->event);
}

static void tell_style(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  fprintf(file, "as a %s", strm_event_kinds[event->kind].first.words[event->style]);
  if (event->style == STRM_STYLE_MACHINE)
    fprintf(file, " in state %" PRId64, event->state);
  put_text(file, ", awaiting ", event);
}

/* ---- Descriptors and timers ---- */

static void put_wait(FILE *file, const struct replay_event *event) {
  if (event->wait_kind == STRM_WAIT_TIMER)
    fputs("its timer", file);
  else
    fprintf(file, "fd %" PRId64 " to be %s", event->fd,
            event->wait_kind == STRM_WAIT_READ ? "readable" : "writable");
}

static void tell_arm(const struct replay *r, FILE *file) {
  put_func(file, "", r->event.func);
  fputs(" waits for ", file);
  put_wait(file, &r->event);
  if (r->event.wait_kind == STRM_WAIT_TIMER)
    fprintf(file, ", %s", duration_label((uint64_t)r->event.delay_ns).text);
}

static void tell_nowait(const struct replay *r, FILE *file) {
  fprintf(file, "fd %" PRId64 " is always ready, so there is no need to wait", r->event.fd);
}

static void tell_ready(const struct replay *r, FILE *file) {
  if (r->event.wait_kind == STRM_WAIT_TIMER)
    fputs("its timer has run out", file);
  else
    fprintf(file, "fd %" PRId64 " is %s", r->event.fd,
            r->event.wait_kind == STRM_WAIT_READ ? "readable" : "writable");
}

static void tell_disarm(const struct replay *r, FILE *file) {
  fputs("no longer waits for ", file);
  put_wait(file, &r->event);
}

static void tell_transfer(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  int is_read = event->kind == STRM_EV_READ;
  if (event->result < 0) {
    fprintf(file, "fd %" PRId64 ": %s", event->fd, strerror((int)-(uint64_t)event->result));
    return;
  }
  if (event->result == 0 && is_read)
    fputs("end of input", file);
  else
    fprintf(file, "%s byte%s", count_label((uint64_t)event->result).text, plural(event->result));
  fprintf(file, " %s fd %" PRId64, is_read ? "from" : "to", event->fd);
  put_quoted(file, ": ", event);
}

/* ---- The rest ---- */

static void tell_loop_start(const struct replay *r, FILE *file) {
  fputs("strm_loop begins", file);
  put_text(file, "; the engine is ", &r->event);
}

static void tell_loop_end(const struct replay *r, FILE *file) {
  fprintf(file, "strm_loop returns %" PRId64, r->event.result);
}

static void tell_box(const struct replay *r, FILE *file) {
  static const char *const deeds[] = {"is made", "gains an owner", "is copied before a write",
                                      "is freed"};
  fprintf(file, "a box of %s byte%s %s", count_label((uint64_t)r->event.size).text,
          plural(r->event.size), deeds[r->event.kind - STRM_EV_BOX]);
  put_text(file, ": ", &r->event);
}

/* A kind has a function, or else fixed words, which may depend on its `result`. */
static const struct teller {
  void (*tell)(const struct replay *r, FILE *file);
  const char *words, *if_result;
} tellers[EVENT_KINDS] = {
    [STRM_EV_PUSH] = {.tell = tell_task},
    [STRM_EV_EXEC] = {.tell = tell_task},
    [STRM_EV_END] = {.tell = tell_end},
    [STRM_EV_DROP] = {.tell = tell_drop},
    [STRM_EV_HOLD] = {.tell = tell_hold},
    [STRM_EV_RELEASE] = {.tell = tell_release},
    [STRM_EV_NEW] = {.tell = tell_new},
    [STRM_EV_NAME] = {.tell = tell_name},
    [STRM_EV_CONNECT] = {.tell = tell_connect},
    [STRM_EV_EMIT] = {.tell = tell_emit},
    [STRM_EV_CLOSE] = {.tell = tell_close},
    [STRM_EV_FAIL] = {.tell = tell_fail},
    [STRM_EV_FREE] = {.words = "unlinked and freed"},
    [STRM_EV_ARM] = {.tell = tell_arm},
    [STRM_EV_NOWAIT] = {.tell = tell_nowait},
    [STRM_EV_READY] = {.tell = tell_ready},
    [STRM_EV_DISARM] = {.tell = tell_disarm},
    [STRM_EV_READ] = {.tell = tell_transfer},
    [STRM_EV_WRITE] = {.tell = tell_transfer},
    [STRM_EV_LOOP_START] = {.tell = tell_loop_start},
    [STRM_EV_LOOP_END] = {.tell = tell_loop_end},
    [STRM_EV_SLEEP] = {.words = "nothing is queued, but something is waited for"},
    [STRM_EV_WAKE] = {.words = "the loop is awake again"},
    [STRM_EV_IO_THREAD] = {.words = "the I/O thread starts"},
    [STRM_EV_BOX] = {.tell = tell_box},
    [STRM_EV_SHARE] = {.tell = tell_box},
    [STRM_EV_COPY] = {.tell = tell_box},
    [STRM_EV_UNBOX] = {.tell = tell_box},
    [STRM_EV_CALL] = {.tell = tell_call},
    [STRM_EV_RETURN] = {.words = "back to the caller"},
    [STRM_EV_SUSPEND] = {.tell = tell_style},
    [STRM_EV_RESUME] = {.tell = tell_style},
    [STRM_EV_WAKER] = {.words = "woken, and needs no new poll", "woken, which queues a poll"},
    [STRM_EV_POLL] = {.words = "pending", "ready"},
};

void log_detail(const struct replay *r, FILE *file) {
  const struct teller *teller = &tellers[r->event.kind];
  if (teller->tell != NULL)
    teller->tell(r, file);
  else
    fputs(teller->if_result != NULL && r->event.result ? teller->if_result : teller->words, file);
}
