/* Chooses the steps to film, and writes the page around the film. */
#include "viz/player/player.h"

#include <string.h>

#include "viz/output.h"
#include "viz/player/shoot.h"
#include "viz/text.h"

/* From page.S: all of the page before the film, and all of it after. */
extern const char player_opening[], player_closing[];

/* How many steps lead up to the one asked for, where the window must be moved to hold it. */
#define RUN_UP 1000

/* Reads the whole trace, which also makes the last name of each stream known. */
static int survey_for_io_thread(struct replay *r) {
  int found = 0;
  while (replay_next(r))
    found |= r->event.kind == STRM_EV_IO_THREAD;
  return found;
}

/* Films from the start of the window. If that stops short of `at`, it begins nearer to it. */
static struct film shoot_around(struct replay *r, uint64_t at) {
  uint64_t from = r->from, to = r->to;
  for (;;) {
    struct film film = film_new();
    replay_rewind(r);
    uint64_t last = shoot(&film, r, from, to);
    if (last >= at || r->failed) {
      replay_set_window(r, from, last);
      return film;
    }
    film_free(&film);
    from = at - from > RUN_UP ? at - RUN_UP : at;
  }
}

static json_t *describe_run(const struct replay *r, uint64_t at, int has_io_thread) {
  char partial[400] = "";
  if (r->partial != NULL)
    text_safe(partial, sizeof partial, r->partial, strlen(r->partial));
  return json_pack("{s:s,s:s,s:s,s:I,s:I,s:I,s:I,s:I,s:b,s:b}", "program",
                   text_label(r->program).text, "engine",
                   text_label(r->engine != NULL ? r->engine : "").text, "partial", partial, "from",
                   (json_int_t)r->from, "to", (json_int_t)r->to, "at", (json_int_t)at, "steps",
                   (json_int_t)r->total.steps, "streams", (json_int_t)r->total.streams, "hasItems",
                   r->has_items, "hasIoThread", has_io_thread);
}

/* Without a `<`, nothing in the film can end its script element, or open a comment. */
static int write_without_tags(const char *bytes, size_t length, void *file) {
  for (size_t i = 0; i < length; i++) {
    if (bytes[i] == '<')
      fputs_unlocked("\\u003c", file);
    else
      putc_unlocked(bytes[i], file);
  }
  return 0;
}

int player_write(struct replay *r, FILE *file, uint64_t at) {
  int has_io_thread = survey_for_io_thread(r);
  if (r->failed)
    return -1;
  struct film film = shoot_around(r, at);
  json_object_set_new(film.root, "run", describe_run(r, at, has_io_thread));
  fputs(player_opening, file);
  json_dump_callback(film.root, write_without_tags, file, JSON_COMPACT);
  fputs(player_closing, file);
  film_free(&film);
  return r->failed ? -1 : 0;
}

int player_save(const char *trace_path, const char *html_path, uint64_t at, uint64_t reach) {
  struct output out;
  struct replay *r = replay_open(trace_path);
  if (r == NULL)
    return -1;
  at = at < r->to ? at : r->to;
  r->from = at > reach ? at - reach : 0;
  r->to = r->to - at > reach ? at + reach : r->to;
  int status = output_open(&out, html_path, (char *const[]){(char *)trace_path, NULL});
  if (status == 0)
    status = output_close(&out, player_write(r, out.file, at));
  replay_close(r);
  return status;
}
