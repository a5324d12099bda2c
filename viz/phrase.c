/* Names tasks, callbacks, waits and amounts in English. */
#include "viz/phrase.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "trace/kinds.h"
#include "viz/palette.h"

struct phrase phrase(const char *format, ...) {
  struct phrase result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

struct phrase safe_phrase(const char *string) {
  struct phrase result;
  text_safe(result.text, sizeof result.text, string, strlen(string));
  return result;
}

struct phrase counted(uint64_t count, const char *noun) {
  return phrase("%s %s%s", count_label(count).text, noun, count == 1 ? "" : "s");
}

struct phrase times_phrase(uint64_t count) {
  return count == 1 ? phrase("once") : count == 2 ? phrase("twice") : counted(count, "time");
}

const char *role_word(const struct replay_stream *stream) {
  return strm_event_kinds[STRM_EV_NEW].first.words[stream->mode];
}

struct phrase callback_phrase(const struct replay_func *func, const struct replay_stream *stream) {
  struct label name = text_label(func != NULL ? func->name : "the callback");
  if (stream == NULL)
    return phrase("%s", name.text);
  if (strcmp(name.text, text_label(stream->name).text) == 0)
    return phrase("%s", stream_label(stream).text);
  return phrase("%s of %s", name.text, stream_label(stream).text);
}

static struct phrase item_phrase(const struct replay_item *item) {
  if (item->count > 1)
    return phrase(", with a batch of %s", counted(item->count, "item").text);
  return phrase("%s%s", item->has_text ? ", with " : "", item_label(item).text);
}

struct phrase task_phrase(const struct replay_task *task) {
  return phrase("task %" PRIu64 " (%s%s)", task->id, callback_phrase(task->func, task->stream).text,
                item_phrase(&task->item).text);
}

struct phrase place_phrase(const struct replay_func *func) {
  if (func == NULL || func->file == NULL)
    return phrase("%s", "");
  return phrase(" at %s:%" PRIu32, text_label(basename(func->file)).text, func->line);
}

void say_heading(struct output *out, const char *text) {
  fprintf(out->file, out->has_colour ? TERMINAL_BOLD "%s" TERMINAL_PLAIN "\n" : "%s\n", text);
}

void say(struct output *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("  ", out->file);
  vfprintf(out->file, format, arguments);
  fputc('\n', out->file);
  va_end(arguments);
}
