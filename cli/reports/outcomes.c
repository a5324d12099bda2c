/* The outcomes of an exploration, for people and for scripts. */
#include "cli/reports/outcomes.h"

#include <inttypes.h>
#include <jansson.h>

#include "cli/reports/wording.h"
#include "viz/text.h"

enum {
  LINES_SHOWN = 6
};

static const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

/* ---- Text ---- */

static void word_output(strm_buffer *text, const struct exploration *e,
                        const struct outcome *outcome) {
  const struct digest *digest = &outcome->seen.digest;
  if (digest->lines == 0)
    strm_buffer_printf(text, "  no output\n");
  else
    strm_buffer_printf(text, "  output, %s line%s:\n", count_label(digest->lines).text,
                       plural(digest->lines));
  word_head(text, "    | ", &outcome->seen.output, LINES_SHOWN);
  if (outcome->has_rival) {
    strm_buffer_printf(text,
                       "  %s outcome %zu%s: ", outcome->is_interleaving ? "the lines of" : "unlike",
                       e->first_success, outcome->is_interleaving ? " in another order" : "");
    word_difference(text, &outcome->difference);
    strm_buffer_printf(text, "\n");
  }
  if (outcome->seen.errors.length > 0)
    strm_buffer_printf(text, "  standard error:\n");
  word_head(text, "    | ", &outcome->seen.errors, LINES_SHOWN);
}

static void write_outcome(const struct exploration *e, size_t index,
                          const struct replay_command *replay, FILE *file) {
  const struct outcome *outcome = &e->outcomes[index];
  uint64_t tasks = outcome->seen.counts.tasks;
  fprintf(file, "Outcome %zu, in %s run%s: %s\n", index + 1, count_label(outcome->runs).text,
          plural(outcome->runs), child_describe(&e->subject->child, &outcome->seen.result).text);
  strm_buffer text = {0};
  word_output(&text, e, outcome);
  fputs(text.bytes, file);
  strm_buffer_free(&text);
  fprintf(file, "  shortest run: seed %" PRIu64 ", %s task%s\n", outcome->seed,
          count_label(tasks).text, plural(tasks));
  fprintf(file, "  replay%s: %s%" PRIu64 "%s\n\n",
          replay->lacks_input ? ", given the same input" : "", replay->before, outcome->seed,
          replay->after);
}

void exploration_write_text(const struct exploration *e, const struct replay_command *replay,
                            FILE *file) {
  for (size_t i = 0; i < e->outcome_count; i++)
    write_outcome(e, i, replay, file);
  if (e->runs < e->runs_wanted)
    fputs("Stopped early, since each run that meets a limit takes long.\n", file);
  fprintf(file, "%s outcome%s in %s run%s on %s%s\n", count_label(e->outcome_count).text,
          plural(e->outcome_count), count_label(e->runs).text, plural(e->runs), e->engine,
          exploration_is_sound(e) ? ": no schedule changed the result."
          : e->outcome_count > 1  ? ": the result is not always the same."
                                  : ", and it is no success.");
}

/* ---- JSON ---- */

static json_t *json_of_head(const struct head *head) {
  strm_buffer text = {0};
  word_head(&text, "", head, LINES_SHOWN);
  json_t *string = json_string(text.length > 0 ? text.bytes : "");
  strm_buffer_free(&text);
  return string;
}

static json_t *json_of_outcome(const struct exploration *e, const struct outcome *outcome,
                               const struct replay_command *replay) {
  const struct observation *seen = &outcome->seen;
  return json_pack("{ss ss sI sI sI sI so so so}", "status", child_status(&seen->result), "ending",
                   child_describe(&e->subject->child, &seen->result).text, "runs",
                   (json_int_t)outcome->runs, "seed", (json_int_t)outcome->seed, "tasks",
                   (json_int_t)seen->counts.tasks, "output_lines", (json_int_t)seen->digest.lines,
                   "output", json_of_head(&seen->output), "errors", json_of_head(&seen->errors),
                   "replay",
                   json_sprintf("%s%" PRIu64 "%s", replay->before, outcome->seed, replay->after));
}

void exploration_write_json(const struct exploration *e, const struct replay_command *replay,
                            FILE *file) {
  json_t *outcomes = json_array();
  for (size_t i = 0; i < e->outcome_count; i++)
    json_array_append_new(outcomes, json_of_outcome(e, &e->outcomes[i], replay));
  json_t *all = json_pack("{sb ss sI so}", "ok", exploration_is_sound(e), "engine", e->engine,
                          "runs", (json_int_t)e->runs, "outcomes", outcomes);
  json_dumpf(all, file, JSON_INDENT(2));
  fputc('\n', file);
  json_decref(all);
}
