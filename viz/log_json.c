/* `strm log --format json`: one object to a line. docs/trace-format.md lists the members. */
#include "trace/kinds.h"
#include "viz/json.h"
#include "viz/log.h"

#include <inttypes.h>

static const char *const causes[] = {
    [REPLAY_BY_SETUP] = "setup", [REPLAY_BY_TASK] = "task",     [REPLAY_BY_IO] = "io",
    [REPLAY_BY_LOOP] = "loop",   [REPLAY_BY_THREAD] = "thread",
};

static const char *const endings[] = {
    [REPLAY_KILLED] = "killed",       [REPLAY_EXITED] = "exited",
    [REPLAY_LIMIT] = "limit",         [REPLAY_DISK_FULL] = "disk_full",
    [REPLAY_TRUNCATED] = "truncated", [REPLAY_GROWING] = "growing",
};

static void put_stream(FILE *file, const struct replay_stream *stream) {
  if (stream != NULL)
    json_put_number_member(file, "stream", stream->id);
  else
    json_put_string_member(file, "stream", NULL);
}

static void put_text(FILE *file, const char *key, const char *text, size_t length, int is_cut) {
  json_put_key(file, key);
  json_put_string(file, text, length);
  if (is_cut)
    fputs_unlocked(",\"cut\":true", file);
}

static void put_field(FILE *file, const char *key, const struct event_field *field, int64_t value) {
  if (field->words != NULL)
    json_put_string_member(file, key, field->words[value]);
  else if (key != NULL)
    json_put_number_member(file, key, value);
}

void log_json_fields(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  const struct event_kind *kind = &strm_event_kinds[event->kind];
  put_field(file, event_first_name(event->kind, event->second), &kind->first, event->first);
  put_field(file, kind->second.name, &kind->second, event->second);
  if (kind->text != NULL && event->text != NULL)
    put_text(file, kind->text, event->text, event->length, event->is_cut);
}

/* What a push and its exec say beyond which task they mean. */
static void put_origin(FILE *file, const struct replay_task *task) {
  json_put_string_member(file, "cause", causes[task->cause]);
  if (task->cause == REPLAY_BY_TASK)
    json_put_number_member(file, "cause_task", (int64_t)task->cause_task);
  if (task->item.has_text)
    put_text(file, "item", task->item.text, task->item.length, task->item.is_cut);
  if (task->func->file != NULL && task->func->line > 0) {
    json_put_string_member(file, "file", basename(task->func->file));
    json_put_number_member(file, "line", task->func->line);
  }
}

static void put_queue(FILE *file, const struct replay_tasks *queue) {
  fputs_unlocked(",\"queue\":[", file);
  for (const struct replay_task *task = queue->first; task != NULL; task = task->next) {
    fprintf(file, "%s{\"task\":%" PRIu64, task != queue->first ? "," : "", task->id);
    put_stream(file, task->stream);
    json_put_string_member(file, "func", task->func->name);
    putc_unlocked('}', file);
  }
  putc_unlocked(']', file);
}

static void begin_line(FILE *file, const char *ev, uint64_t time, uint32_t thread, uint64_t step) {
  fputs_unlocked("{\"ev\":\"", file);
  fputs_unlocked(ev, file);
  putc_unlocked('"', file);
  json_put_number_member(file, "t", (int64_t)time);
  json_put_number_member(file, "thread", thread);
  json_put_number_member(file, "step", (int64_t)step);
}

static void put_event(const struct replay *r, FILE *file) {
  const struct replay_event *event = &r->event;
  begin_line(file, strm_event_kinds[event->kind].name, r->time, event->thread, r->step);
  if (event->task != NULL)
    json_put_number_member(file, "task", (int64_t)event->task->id);
  if (event->task != NULL || event->stream != NULL)
    put_stream(file, event->stream);
  if (event->stream != NULL)
    json_put_string_member(file, "name", event->stream->name);
  if (event->func != NULL)
    json_put_string_member(file, "func", event->func->name);
  if (event->task != NULL)
    json_put_number_member(file, "depth", (int64_t)r->queue.count);
  log_json_fields(r, file);
  if (event->task != NULL && (event->kind == STRM_EV_PUSH || event->kind == STRM_EV_EXEC))
    put_origin(file, event->task);
}

void log_json(struct replay *r, FILE *file, int with_queue) {
  replay_survey(r);
  while (!ferror_unlocked(file) && replay_next_in_window(r)) {
    put_event(r, file);
    if (with_queue)
      put_queue(file, &r->queue);
    fputs_unlocked("}\n", file);
  }
  if (r->partial != NULL) {
    begin_line(file, "partial", r->total.time, 0, r->total.steps);
    json_put_string_member(file, "reason", endings[r->ending]);
    json_put_string_member(file, "text", r->partial);
    fputs_unlocked("}\n", file);
  }
}
