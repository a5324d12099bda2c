/* Phrases for pictures. */
#include "viz/caption.h"

#include <string.h>

struct phrase counted_pushes(uint64_t count) {
  return phrase("%s %s", count_label(count).text, count == 1 ? "push" : "pushes");
}

struct phrase event_text(const struct replay_event *event) {
  struct phrase safe;
  text_safe(safe.text, sizeof safe.text / 2, event->text, event->length);
  return safe;
}

struct phrase failure_cause(const struct replay_stream *stream) {
  const char *cause = stream->failure != NULL ? stream->failure : "";
  struct phrase safe;
  if (strncmp(cause, "strm: ", strlen("strm: ")) == 0)
    cause += strlen("strm: ");
  text_safe(safe.text, sizeof safe.text / 2, cause, strcspn(cause, "\n"));
  return safe;
}

struct phrase percent(uint64_t part, uint64_t whole) {
  double share = whole > 0 ? 100.0 * (double)part / (double)whole : 0;
  return share > 0 && share < 1 ? phrase("<1%%") : phrase("%.0f%%", share);
}

static const char *next_character(const char *text) {
  do
    text++;
  while ((*text & 0xc0) == 0x80);
  return text;
}

/* Where the longest beginning of `text` that fits in `columns` ends. */
static const char *end_of_fit(const char *text, int columns) {
  while (*text != '\0') {
    char character[5] = "";
    const char *next = next_character(text);
    memcpy(character, text, (size_t)(next - text));
    if ((columns -= text_width(character)) < 0)
      break;
    text = next;
  }
  return text;
}

struct phrase clipped(const char *text, int columns) {
  if (text_width(text) <= columns)
    return phrase("%s", text);
  const char *head_end = end_of_fit(text, columns - 1 - columns / 3), *tail = head_end;
  while (text_width(tail) > columns / 3)
    tail = next_character(tail);
  return phrase("%.*s…%s", (int)(head_end - text), text, tail);
}

struct phrase take_line(const char **text, int columns, int is_last) {
  const char *start = *text, *end = end_of_fit(start, columns);
  if (is_last || *end == '\0') {
    *text = strchr(start, '\0');
    return clipped(start, columns);
  }
  const char *space = memrchr(start, ' ', (size_t)(end - start) + 1);
  if (space != NULL && space - start > (end - start) / 6)
    end = space;
  *text = end + (*end == ' ');
  return phrase("%.*s", (int)(end - start), start);
}

struct phrase run_title(const struct replay *r) {
  struct phrase title = safe_phrase(basename(r->path));
  title = phrase("%s: %s", clipped(title.text, 32).text, text_label(r->program).text);
  if (r->engine != NULL)
    title = phrase("%s on the %s engine", title.text, text_label(r->engine).text);
  if (r->from == 0 && r->to == r->total.steps)
    return phrase("%s, %s", title.text, counted(r->to, "step").text);
  if (r->from == r->to)
    return phrase("%s, step %s of %s", title.text, count_label(r->to).text,
                  count_label(r->total.steps).text);
  return phrase("%s, steps %s to %s of %s", title.text, count_label(r->from).text,
                count_label(r->to).text, count_label(r->total.steps).text);
}

struct phrase partial_notice(const struct replay *r) {
  return r->partial != NULL
             ? phrase("Partial trace: %s", clipped(safe_phrase(r->partial).text, 140).text)
             : (struct phrase){""};
}
