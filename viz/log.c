/* `strm log`: the columns, and the queue. log_detail.c has the words of the last column. */
#include "viz/log.h"

#include "trace/kinds.h"
#include "viz/palette.h"
#include "viz/text.h"

#include <inttypes.h>

#define WIDEST_STREAM 24
#define BY_WIDTH 10
#define EVENT_WIDTH 10

/* A longer queue is shown by its two ends. */
#define QUEUE_HEAD 8
#define QUEUE_TAIL 2

struct page {
  FILE *file;
  int has_colour;
  int step_width, time_width, stream_width;
};

static const char *ink(const struct page *page, const char *sequence) {
  return page->has_colour ? sequence : "";
}

static const char *ink_of(const struct page *page, const struct replay_stream *stream) {
  return ink(page, stream_colour(stream != NULL ? stream->id : STRM_NO_STREAM)->terminal);
}

static int larger(int a, int b) {
  return a > b ? a : b;
}

static int digits_of(uint64_t number) {
  return snprintf(NULL, 0, "%" PRIu64, number);
}

/* Reads the whole trace once, for the names that its streams end up with. */
static struct page lay_out(struct replay *r, const struct output *out) {
  struct page page = {out->file, out->has_colour, larger(digits_of(r->to), strlen("step")),
                      larger(digits_of(r->total.time / 1000) + 2, strlen("time µs") - 1),
                      strlen("stream")};
  while (replay_next(r))
    continue;
  for (size_t id = 0; id < r->stream_count; id++)
    page.stream_width = larger(page.stream_width, text_width(stream_label(r->streams[id]).text));
  if (page.stream_width > WIDEST_STREAM)
    page.stream_width = WIDEST_STREAM;
  replay_rewind(r);
  return page;
}

static void put_partial(const struct page *page, const struct replay *r) {
  if (r->partial != NULL)
    fprintf(page->file, "%sThis trace is partial: %s.%s\n", ink(page, TERMINAL_BOLD), r->partial,
            ink(page, TERMINAL_PLAIN));
}

static void put_heading(const struct page *page, const struct replay *r) {
  fprintf(page->file, "%s: %s step%s in %s", text_label(r->program).text,
          count_label(r->total.steps).text, r->total.steps == 1 ? "" : "s",
          duration_label(r->total.time).text);
  if (r->from > 0 || r->to < r->total.steps)
    fprintf(page->file, "; showing steps %" PRIu64 " to %" PRIu64, r->from, r->to);
  fputs(".\n", page->file);
  put_partial(page, r);
  fprintf(page->file, "\n%s%*s  %*s  %-*s %-*s %-*s  what%s\n", ink(page, TERMINAL_BOLD),
          page->step_width, "step", page->time_width + 1, "time µs", BY_WIDTH, "by", EVENT_WIDTH,
          "event", page->stream_width, "stream", ink(page, TERMINAL_PLAIN));
}

static const char *actor(const struct replay_event *event) {
  static const char *const names[] = {[REPLAY_BY_SETUP] = "set-up",
                                      [REPLAY_BY_TASK] = "  callback",
                                      [REPLAY_BY_IO] = "I/O thread",
                                      [REPLAY_BY_LOOP] = "loop",
                                      [REPLAY_BY_THREAD] = "a thread"};
  return names[event->kind == STRM_EV_EXEC ? REPLAY_BY_LOOP : event->cause];
}

static void put_stream(const struct page *page, const struct replay_stream *stream) {
  struct label label = stream != NULL ? stream_label(stream) : text_label("");
  fprintf(page->file, "%s%s%s%*s  ", ink_of(page, stream), label.text, ink(page, TERMINAL_PLAIN),
          larger(page->stream_width - text_width(label.text), 0), "");
}

/* The step's number stands on its first line only, which makes the steps easy to tell apart. */
static void put_event(const struct page *page, const struct replay *r, int begins_step) {
  const char *weight = ink(page, r->event.kind == STRM_EV_EXEC ? TERMINAL_BOLD : "");
  char step[24] = "";
  if (begins_step)
    snprintf(step, sizeof step, "%" PRIu64, r->step);
  fprintf(page->file, "%s%*s  %*" PRIu64 ".%d  %-*s %-*s ", weight, page->step_width, step,
          page->time_width - 2, r->time / 1000, (int)(r->time / 100 % 10), BY_WIDTH,
          actor(&r->event), EVENT_WIDTH, strm_event_kinds[r->event.kind].name);
  put_stream(page, r->event.stream);
  fputs(weight, page->file);
  log_detail(r, page->file);
  fprintf(page->file, "%s\n", ink(page, TERMINAL_PLAIN));
}

static void put_tasks(const struct page *page, const struct replay_task *task, uint64_t count) {
  for (; count > 0; count--, task = task->next) {
    struct label item = item_label(&task->item);
    fprintf(page->file, " %s[%" PRIu64 " %s%s%s]%s", ink_of(page, task->stream), task->id,
            text_label(task->func->name).text, item.text[0] != '\0' ? " " : "", item.text,
            ink(page, TERMINAL_PLAIN));
  }
}

static void put_queue(const struct page *page, const struct replay *r) {
  const struct replay_tasks *queue = &r->queue;
  int indent = page->step_width + 2 + page->time_width + 2 + BY_WIDTH + 1;
  fprintf(page->file, "%*s%s%-*s %s%s", indent, "", ink(page, TERMINAL_DIM), EVENT_WIDTH, "  queue",
          queue->count > 0 ? "fo →" : "empty", ink(page, TERMINAL_PLAIN));
  if (queue->count <= QUEUE_HEAD + QUEUE_TAIL + 1) {
    put_tasks(page, queue->first, queue->count);
  } else {
    const struct replay_task *tail = queue->last;
    for (int i = 1; i < QUEUE_TAIL; i++)
      tail = tail->prev;
    put_tasks(page, queue->first, QUEUE_HEAD);
    fprintf(page->file, " … %s more …", count_label(queue->count - QUEUE_HEAD - QUEUE_TAIL).text);
    put_tasks(page, tail, QUEUE_TAIL);
  }
  fprintf(page->file, "%s%s", ink(page, TERMINAL_DIM), queue->count > 0 ? " ← fi" : "");
  if (r->held.count > 0)
    fprintf(page->file, "; %s set aside", count_label(r->held.count).text);
  fprintf(page->file, "%s\n", ink(page, TERMINAL_PLAIN));
}

void log_text(struct replay *r, const struct output *out, int with_queue) {
  struct page page = lay_out(r, out);
  if (r->failed)
    return;
  put_heading(&page, r);
  while (!ferror(page.file) && replay_next_in_window(r)) {
    put_event(&page, r, r->event.kind == STRM_EV_EXEC || r->events == 1);
    if (with_queue && r->event.task != NULL && r->event.kind != STRM_EV_END)
      put_queue(&page, r);
  }
  put_partial(&page, r);
}
