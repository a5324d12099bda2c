/* Tells the steps of a window one by one, in the narrator's sentences. */
#include <inttypes.h>
#include <string.h>

#include "viz/explain/sections.h"
#include "viz/narrate.h"

enum {
  MOST_SENTENCES = 20, /* in one step */
  MOST_REASONS = 64,   /* more than the narrator has */
};

struct telling {
  struct output *out;
  uint64_t sentences; /* in this step so far */
  const char *reasons[MOST_REASONS];
  size_t reason_count;
};

static struct phrase field_of(const struct sentence *s, const char *field) {
  if (strcmp(field, "stream") == 0)
    return phrase("%s", stream_label(s->stream).text);
  if (strcmp(field, "peer") == 0)
    return phrase("%s", stream_label(s->peer).text);
  if (strcmp(field, "func") == 0)
    return callback_phrase(s->func, NULL);
  if (strcmp(field, "callback") == 0)
    return callback_phrase(s->func, s->stream);
  if (strcmp(field, "task") == 0)
    return phrase("task %" PRIu64, s->task);
  if (strcmp(field, "step") == 0)
    return phrase("step %" PRIu64, s->step);
  return phrase("%s", strcmp(field, "item") == 0 ? s->item.text : s->detail);
}

static void write_pattern(const struct sentence *s, const char *pattern, FILE *file) {
  for (const char *at = pattern; *at != '\0'; at++) {
    char field[16];
    if (*at == '{' && sscanf(at, "{%15[a-z]", field) == 1) {
      fputs(field_of(s, field).text, file);
      at += strlen(field) + 1;
    } else if (*at != '`') {
      fputc(*at, file);
    }
  }
  fputc('\n', file);
}

/* A reason is worth giving once. */
static bool is_new_reason(struct telling *telling, const char *why) {
  for (size_t i = 0; i < telling->reason_count; i++)
    if (telling->reasons[i] == why)
      return false;
  if (*why == '\0' || telling->reason_count == MOST_REASONS)
    return false;
  telling->reasons[telling->reason_count++] = why;
  return true;
}

static void write_sentence(struct telling *telling, const struct sentence *s, const char *margin) {
  FILE *file = telling->out->file;
  fprintf(file, "  %8s  ", margin);
  write_pattern(s, s->what, file);
  if (is_new_reason(telling, s->why)) {
    fprintf(file, "  %8s    ", "");
    write_pattern(s, s->why, file);
  }
}

static void end_step(struct telling *telling) {
  if (telling->sentences > MOST_SENTENCES) {
    struct sentence s = narrate_omission(telling->sentences - MOST_SENTENCES);
    write_sentence(telling, &s, "");
  }
  telling->sentences = 0;
}

void tell_steps(struct replay *r, struct output *out) {
  struct telling telling = {.out = out};
  struct narrator narrator = {0};
  struct sentence s = narrate_setup();
  say_heading(out, "Step by step");
  if (r->from == 0)
    write_sentence(&telling, &s, "0");
  while (replay_next_in_window(r)) {
    bool is_exec = r->event.kind == STRM_EV_EXEC;
    if (is_exec)
      end_step(&telling);
    if (narrate_event(&narrator, r, &s) && ++telling.sentences <= MOST_SENTENCES)
      write_sentence(&telling, &s, is_exec ? phrase("%" PRIu64, r->step).text : "");
  }
  end_step(&telling);
}
