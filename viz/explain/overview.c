/* The run as a whole, and then a few sentences for each stream. */
#include <inttypes.h>

#include "viz/explain/sections.h"

enum {
  MOST_STREAMS = 12,
};

/* Less than this in write() may be the machine's doing, and is not worth a word. */
#define LONG_WRITE_NS (250 * MILLISECOND)

static void tell_sleep(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  uint64_t sleeps = facts->events[STRM_EV_SLEEP];
  struct phrase length = phrase(", for %s in all,", duration_label(facts->asleep_ns).text);
  if (sleeps > 0) /* a sleep that has not ended has no length */
    say(out, "The loop slept %s%s when no task was queued and a stream waited.",
        times_phrase(sleeps).text, r->is_asleep ? "," : length.text);
  else if (r->step > 0)
    say(out, "The loop did not sleep: there was always a task to run.");
}

static void tell_totals(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  struct phrase engine = {""};
  if (r->engine != NULL)
    engine = phrase(" on the %s engine", text_label(r->engine).text);
  say(out, "%s made %s and took %s%s, in %s.", text_label(r->program).text,
      counted(r->stream_count, "stream").text, counted(r->step, "step").text, engine.text,
      duration_label(r->time).text);
  say(out, "In each step, the loop takes the oldest task from its queue and runs that callback.");
  if (facts->max_depth > 0)
    say(out, "The queue held %s at most, first in step %" PRIu64 ".",
        counted(facts->max_depth, "task").text, facts->max_depth_step);
  tell_sleep(facts, out);
  if (facts->events[STRM_EV_CALL] > 0)
    say(out, "Stages were fused: %s an emit called the next stage at once, with no task.",
        times_phrase(facts->events[STRM_EV_CALL]).text);
  if (facts->events[STRM_EV_DROP] > 0)
    say(out, "The loop dropped %s whose stream had closed in the meantime.",
        counted(facts->events[STRM_EV_DROP], "task").text);
}

/* ---- One stream ---- */

static void add_deed(struct phrase *deeds, struct phrase deed) {
  *deeds = phrase("%s%s%s", deeds->text, deeds->text[0] != '\0' ? ", and " : "", deed.text);
}

static struct phrase deeds_of(const struct facts *facts, const struct replay_stream *stream) {
  const struct stream_facts *record = facts_of(facts, stream);
  struct phrase deeds = {""};
  if (record->reads > 0)
    add_deed(&deeds, phrase("read %s in %s", counted(record->bytes_read, "byte").text,
                            counted(record->reads, "call").text));
  if (stream->sources != NULL)
    add_deed(&deeds, phrase("received %s", counted(stream->items_in, "item").text));
  if (record->receivers > 0)
    add_deed(&deeds, phrase("emitted %s to %s", counted(stream->items_out, "item").text,
                            receivers_phrase(facts->replay, stream).text));
  else if (stream->items_out > 0)
    add_deed(&deeds, phrase("emitted %s, though it has no receiver",
                            counted(stream->items_out, "item").text));
  if (record->writes > 0)
    add_deed(&deeds, phrase("wrote %s in %s", counted(record->bytes_written, "byte").text,
                            counted(record->writes, "call").text));
  if (deeds.text[0] == '\0')
    deeds = phrase("ran %s", counted(stream->execs, "task").text);
  return deeds;
}

static void tell_waiting(const struct stream_facts *record, struct output *out) {
  static const char *const places[] = {
      [STRM_STYLE_CALLBACK] = "its own data",
      [STRM_STYLE_MACHINE] = "a state machine",
      [STRM_STYLE_COROUTINE] = "a coroutine's stack",
      [STRM_STYLE_WAKER] = "a future",
  };
  if (record->suspensions > 0)
    say(out, "  It was suspended %s and resumed %s, and kept its place in %s.",
        times_phrase(record->suspensions).text, times_phrase(record->resumes).text,
        places[record->suspension.style]);
  if (record->polls > 0)
    say(out, "  Its future was polled %s, and answered \"pending\" %s.",
        times_phrase(record->polls).text, times_phrase(record->pending_polls).text);
  if (record->wakes > 0)
    say(out, "  Its waker was woken %s, and %s of those needed no poll of their own.",
        times_phrase(record->wakes).text, count_label(record->merged_wakes).text);
  if (record->holds > 0)
    say(out, "  It was held back while %s was full: the loop set aside %s.",
        stream_label(record->held_for).text, counted(record->holds, "task").text);
  if (record->pauses > 0)
    say(out, "  While it was paused, the loop set aside %s.", counted(record->pauses, "task").text);
}

static void tell_stream(const struct facts *facts, const struct replay_stream *stream,
                        struct output *out) {
  const struct stream_facts *record = facts_of(facts, stream);
  say(out, "%s, a %s, %s.", stream_label(stream).text, role_word(stream),
      deeds_of(facts, stream).text);
  if (record->largest_batch > 1)
    say(out, "  It emitted them in batches: %s, with %s in the largest.",
        counted(record->emits, "emit").text, counted(record->largest_batch, "item").text);
  if (stream->calls > 0)
    say(out, "  It ran in %s, and in %s of its own.", counted(stream->calls, "fused call").text,
        counted(stream->execs, "task").text);
  if (record->stalled_in_write_ns >= LONG_WRITE_NS)
    say(out, "  It kept the loop waiting for %s in write(), until its output was taken.",
        duration_label(record->stalled_in_write_ns).text);
  tell_waiting(record, out);
}

static void tell_busiest(const struct replay *r, struct output *out) {
  const struct replay_stream *busiest = NULL;
  uint64_t total = 0;
  for (size_t id = 0; id < r->stream_count; id++) {
    total += r->streams[id]->busy_ns;
    if (busiest == NULL || r->streams[id]->busy_ns > busiest->busy_ns)
      busiest = r->streams[id];
  }
  if (r->stream_count > 1 && total >= MILLISECOND)
    say(out, "The busiest was %s, with %.0f%% of the %s spent in callbacks.",
        stream_label(busiest).text, 100.0 * (double)busiest->busy_ns / (double)total,
        duration_label(total).text);
}

void tell_overview(const struct facts *facts, struct output *out) {
  const struct replay *r = facts->replay;
  say_heading(out, "The run");
  if (r->partial != NULL)
    say(out, "This trace is partial: %s.", safe_phrase(r->partial).text);
  tell_totals(facts, out);
  if (r->stream_count == 0)
    return;

  fputc('\n', out->file);
  say_heading(out, "The streams");
  for (enum replay_mode mode = REPLAY_PRODUCER; mode <= REPLAY_CONSUMER; mode++)
    for (size_t id = 0; id < r->stream_count && id < MOST_STREAMS; id++)
      if (r->streams[id]->mode == mode)
        tell_stream(facts, r->streams[id], out);
  if (r->stream_count > MOST_STREAMS)
    say(out, "That leaves out %s; strm graph draws them.",
        counted(r->stream_count - MOST_STREAMS, "more stream").text);
  tell_busiest(r, out);
}
