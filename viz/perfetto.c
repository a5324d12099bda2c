/* Writes Chrome trace JSON, one object to a line. */
#include "viz/perfetto.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "trace/kinds.h"
#include "viz/json.h"
#include "viz/log.h"
#include "viz/text.h"

/* Perfetto ties each end of an arrow to the slice around it, so a push gets a slice this long. */
#define PUSH_NS 2

struct writer {
  struct replay *replay;
  FILE *file;
  uint64_t time;  /* goes up with every event, so that slices nest with no ties to break */
  uint64_t depth; /* of the queue, as last written */
  uint32_t loop_thread;
  size_t open_slices;
  bool has_named_loop;
};

/* Leaves the object open. The end of a slice needs no name.
 * Time is in microseconds, and threads count from 1. */
static void begin_object(const struct writer *w, char phase, const char *category, const char *name,
                         uint32_t thread) {
  fprintf(w->file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%" PRIu64 ",\"ts\":%" PRIu64 ".%03" PRIu64,
          phase, (uint64_t)thread + 1, w->time / 1000, w->time % 1000);
  if (name == NULL)
    return;
  json_put_string_member(w->file, "cat", category);
  json_put_string_member(w->file, "name", name);
}

static void end_with_arguments(const struct writer *w) {
  const struct replay *r = w->replay;
  fprintf(w->file, ",\"args\":{\"step\":%" PRIu64, r->step);
  if (r->event.task != NULL)
    json_put_number_member(w->file, "task", (int64_t)r->event.task->id);
  if (r->event.stream != NULL)
    json_put_string_member(w->file, "stream", stream_label(r->event.stream).text);
  if (r->event.task != NULL && r->event.task->item.has_text)
    json_put_string_member(w->file, "item", item_label(&r->event.task->item).text);
  log_json_fields(r, w->file);
  fputs("}}", w->file);
}

static void name_thread(const struct writer *w, uint32_t thread, const char *name) {
  begin_object(w, 'M', "__metadata", "thread_name", thread);
  fprintf(w->file, ",\"args\":{\"name\":\"%s\"}}", name);
}

/* ---- Slices, which only the loop's thread has ---- */

static void open_slice(struct writer *w, const char *category, const char *name) {
  if (w->open_slices++ == 0)
    w->loop_thread = w->replay->event.thread;
  if (!w->has_named_loop)
    name_thread(w, w->loop_thread, "loop");
  w->has_named_loop = true;
  begin_object(w, 'B', category, name, w->loop_thread);
  end_with_arguments(w);
}

static void close_slice(struct writer *w) {
  if (w->open_slices == 0)
    return;
  w->open_slices--;
  begin_object(w, 'E', NULL, NULL, w->loop_thread);
  fputc('}', w->file);
}

/* ---- Arrows ---- */

static void write_short_slice(const struct writer *w, const char *category) {
  const struct replay_event *event = &w->replay->event;
  char name[sizeof(struct label) + 8];
  snprintf(name, sizeof name, "%s %s", category, text_label(event->func->name).text);
  begin_object(w, 'X', category, name, event->thread);
  fprintf(w->file, ",\"dur\":0.%03d", PUSH_NS);
  end_with_arguments(w);
}

/* The two ends must have one id, category and name. */
static void write_arrow_end(const struct writer *w, char phase) {
  const struct replay *r = w->replay;
  if (r->event.task->push_step < r->from)
    return;
  begin_object(w, phase, "queue", "task", r->event.thread);
  fprintf(w->file, ",\"id\":%" PRIu64 "%s}", r->event.task->id,
          phase == 'f' ? ",\"bp\":\"e\"" : "");
}

/* ---- Events ---- */

static void write_event(struct writer *w) {
  const struct replay_event *event = &w->replay->event;
  const char *kind = strm_event_kinds[event->kind].name;
  switch (event->kind) {
  case STRM_EV_PUSH:
  case STRM_EV_DROP:
    write_short_slice(w, kind);
    write_arrow_end(w, event->kind == STRM_EV_PUSH ? 's' : 'f');
    w->time += PUSH_NS;
    break;
  case STRM_EV_EXEC:
    open_slice(w, kind, event->func->name);
    write_arrow_end(w, 'f');
    break;
  case STRM_EV_CALL:
    open_slice(w, kind, event->stream->name);
    break;
  case STRM_EV_SLEEP:
    open_slice(w, kind, "sleep");
    break;
  case STRM_EV_END:
  case STRM_EV_RETURN:
  case STRM_EV_WAKE:
    close_slice(w);
    break;
  case STRM_EV_IO_THREAD:
    name_thread(w, event->thread, "I/O thread");
    break;
  default:
    begin_object(w, 'i', "event", kind, event->thread);
    fputs(",\"s\":\"t\"", w->file);
    end_with_arguments(w);
  }
}

static void write_depth(struct writer *w) {
  if (w->depth == w->replay->queue.count)
    return;
  w->depth = w->replay->queue.count;
  begin_object(w, 'C', "queue", "queue", w->replay->event.thread);
  fprintf(w->file, ",\"args\":{\"depth\":%" PRIu64 "}}", w->depth);
}

static void write_head(const struct replay *r, FILE *file) {
  char name[sizeof(struct label) + 32];
  snprintf(name, sizeof name, "%s%s", text_label(r->program).text,
           r->partial != NULL ? " (partial trace)" : "");
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"ts\":0,\"name\":\"process_name\",\"args\":{\"name\":",
        file);
  json_put_string(file, name, strlen(name));
  fputs("}}", file);
}

static void write_tail(struct writer *w) {
  for (w->time++; w->open_slices > 0; w->time++)
    close_slice(w);
  if (w->replay->partial != NULL) {
    begin_object(w, 'i', "event", "partial trace", w->loop_thread);
    fprintf(w->file, ",\"s\":\"g\",\"args\":{\"step\":%" PRIu64, w->replay->total.steps);
    json_put_string_member(w->file, "why", w->replay->partial);
    fputs("}}", w->file);
  }
  fputs("\n]}\n", w->file);
}

void log_perfetto(struct replay *r, FILE *file) {
  struct writer w = {.replay = r, .file = file};
  replay_survey(r);
  write_head(r, file);
  while (replay_next_in_window(r) && !ferror(file)) {
    w.time = r->time > w.time ? r->time : w.time + 1;
    write_event(&w);
    write_depth(&w);
  }
  write_tail(&w);
}
