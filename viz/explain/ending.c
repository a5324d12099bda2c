/* How the run ended. For one that did not, such as a hang, where it stood at the last event. */
#include <inttypes.h>
#include <string.h>

#include "viz/explain/sections.h"
#include "viz/narrate.h"

/* Counts one more line of a kind, and returns true if there is room for it. */
static bool has_room(size_t *lines) {
  return ++*lines <= MOST_NAMED;
}

static void tell_the_rest(size_t lines, const char *noun, struct output *out) {
  if (lines > MOST_NAMED)
    say(out, "The same goes for %s.", counted(lines - MOST_NAMED, noun).text);
}

/* ---- Closing ---- */

static struct phrase first_line(const char *text) {
  struct phrase line;
  text_safe(line.text, sizeof line.text, text, strcspn(text, "\n"));
  return line;
}

static void tell_failures(const struct replay *r, struct output *out) {
  size_t lines = 0;
  for (size_t id = 0; id < r->stream_count; id++) {
    const struct replay_stream *stream = r->streams[id];
    if (stream->failure != NULL && has_room(&lines))
      say(out, "%s failed in step %" PRIu64 ": %s", stream_label(stream).text, stream->closed_step,
          first_line(stream->failure).text);
  }
  tell_the_rest(lines, "more stream", out);
}

/* Of the streams whose reason for closing has not been told, the one that closed first. */
static const struct replay_stream *first_closed(const struct replay *r, const bool *is_told) {
  const struct replay_stream *first = NULL;
  for (size_t id = 0; id < r->stream_count; id++) {
    const struct replay_stream *stream = r->streams[id];
    if (stream->is_closed && !is_told[stream->reason] &&
        (first == NULL || stream->closed_step < first->closed_step))
      first = stream;
  }
  return first;
}

static void tell_closings(const struct replay *r, struct output *out) {
  static const char *const reasons[] = {
      [STRM_CLOSED_DIRECTLY] = "by a call of strm_close, as a stream does when its work is done",
      [STRM_CLOSED_BY_SOURCE] = "in turn, once no source was left",
      [STRM_CLOSED_UNWANTED] = "because nothing wanted more of the output",
      [STRM_CLOSED_DRY] = "when the loop ran dry, with no task and no wait left",
      [STRM_CLOSED_FAILED] = "because of a failure",
  };
  bool is_told[sizeof reasons / sizeof *reasons] = {false};
  for (const struct replay_stream *first; (first = first_closed(r, is_told)) != NULL;) {
    enum strm_close_reason reason = first->reason;
    is_told[reason] = true;
    struct list list = {0};
    for (size_t id = 0; id < r->stream_count; id++)
      if (r->streams[id]->is_closed && r->streams[id]->reason == reason)
        list_add(&list, stream_label(r->streams[id]).text);
    say(out, "%s closed %s.", list_phrase(&list).text, reasons[reason]);
  }
}

/* ---- A run that has not ended ---- */

static void tell_waits(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  size_t lines = 0;
  bool is_for_input = false;
  for (const struct replay_wait *wait = r->waits.first; wait != NULL; wait = wait->next) {
    is_for_input |= wait->kind == STRM_WAIT_READ;
    if (has_room(&lines))
      say(out, "%s has been waiting since step %" PRIu64 " for %s, to run %s.",
          stream_label(wait->stream).text, wait->step, wait_label(wait).text,
          text_label(wait->func->name).text);
  }
  tell_the_rest(lines, "more wait", out);
  if (!r->is_asleep || is_spinning(facts))
    return;
  say(out, "strm_loop cannot return while any stream waits, and a server waits for ever.");
  if (is_for_input) {
    say(out,
        "Input ends with Ctrl-D at a terminal, and in a pipe when every writer has closed it.");
    say(out, "If the program made the pipe itself, see that it closes its own writing end,");
    say(out, "and that a child made by fork closes its copy too.");
  }
}

/* Only a call from elsewhere can make such a producer go on. */
static bool has_stopped(const struct replay_stream *stream) {
  return stream->mode == REPLAY_PRODUCER && stream->receivers.first != NULL &&
         stream->sources == NULL && !stream->is_suspended && stream->queued + stream->held == 0 &&
         stream->waits == NULL;
}

static void tell_stuck_streams(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  size_t lines = 0;
  for (size_t id = 0; id < r->stream_count; id++) {
    const struct replay_stream *stream = r->streams[id];
    const struct stream_facts *record = facts_of(facts, stream);
    if (stream->is_closed)
      continue;
    if (record->suspension.is_on && has_room(&lines))
      say(out, "%s was suspended %s.", stream_label(stream).text,
          suspension_phrase(&record->suspension).text);
    if (stream->held > 0 && has_room(&lines))
      say(out, "%s has %s set aside, as %s.", stream_label(stream).text,
          counted(stream->held, "task").text,
          record->held_for == NULL
              ? "it is paused"
              : phrase("%s is full", stream_label(record->held_for).text).text);
    if (r->is_asleep && has_stopped(stream) && has_room(&lines))
      say(out, "%s has stopped without strm_close, so it has not closed %s.",
          stream_label(stream).text, receivers_phrase(r, stream).text);
    if (is_unused(facts, stream) && has_room(&lines))
      say(out, "%s has had nothing to do: so far, strm_connect has given it no %s.",
          stream_label(stream).text, stream->mode == REPLAY_PRODUCER ? "receiver" : "source");
  }
  if (lines > MOST_NAMED)
    say(out, "Other streams stand still too; strm play shows them all.");
}

static void tell_activity(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  if (r->running != NULL)
    say(out, "At the last event, the loop was in step %" PRIu64 ", running %s.", r->step,
        task_phrase(r->running).text);
  else
    say(out, "At the last event, the loop was between two tasks, after step %" PRIu64 ".", r->step);
  if (r->running != NULL && r->ending == REPLAY_GROWING)
    say(out,
        "Ask again: if the step is still the same, that callback is blocked or loops for ever.");
  if (r->step < RECENT_STEPS)
    return;
  say(out, "Its last %d steps ran %s.", RECENT_STEPS, recent_phrase(facts).text);
  if (r->step - facts->io_step >= RECENT_STEPS)
    say(out, "No reader or writer has moved a byte for %s.",
        counted(r->step - facts->io_step, "step").text);
}

static void tell_unfinished(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  if (r->is_asleep)
    say(out, "At the last event, after step %" PRIu64 ", the loop was asleep with nothing to run.",
        r->step);
  else
    tell_activity(facts, out);
  tell_waits(facts, out);
  tell_stuck_streams(facts, out);
}

void tell_ending(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  say_heading(out, r->is_looping ? "Where it stood" : "How it ended");
  tell_failures(r, out);
  tell_closings(r, out);
  if (r->is_looping)
    tell_unfinished(facts, out);
  else if (facts->events[STRM_EV_LOOP_END] > 0)
    say(out, "No task was queued and nothing was waited for, so strm_loop returned %s.",
        facts->loop_result ? "1" : "0, which reports the failure");
  else
    say(out, "The program %s strm_loop, so no task ran: connecting and emitting only push tasks.",
        r->partial != NULL ? "had not yet called" : "did not call");
}
