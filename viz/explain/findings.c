/* The named findings. Each has a test that picks the streams it applies to, evidence from the
 * trace, and a remedy. docs/examples/findings/ has a program for each. */
#include <inttypes.h>

#include "viz/explain/sections.h"

/* The loop holds a source when 1,024 items wait for a receiver, so twice that has escaped it. */
#define LONGEST_BACKLOG 2048

#define BLOCKED_NS (150 * MILLISECOND)
#define SURELY_BLOCKED_NS (1000 * MILLISECOND)

struct report {
  const struct facts *facts;
  struct output *out;
  size_t count;
  uint64_t noise_ns; /* the longest stall that may be the machine's doing */
};

static void begin_finding(struct report *report, const char *name) {
  if (report->count++ > 0)
    fputc('\n', report->out->file);
  say_heading(report->out, phrase("Finding: %s", name).text);
}

#define EVIDENCE "Evidence: "
#define REMEDY "Remedy:   "
#define MORE "          "

/* ---- A callback blocked the loop ----
 *
 * A trace has only the time on the wall, and a busy machine can set any callback aside for a
 * while. But it does not pick the same one on most of its runs, and it holds up the rest of the
 * program too. So a single stall counts only if it dwarfs those elsewhere. */

static bool stalls_by_habit(const struct facts *facts, const struct replay_stream *stream) {
  uint64_t count = facts_of(facts, stream)->stalls.count;
  return stream != NULL && count >= 2 && 2 * count >= stream->execs + stream->calls;
}

static void measure_noise(struct report *report) {
  const struct replay *r = report->facts->replay;
  report->noise_ns = report->facts->longest_gap_ns;
  for (size_t id = 0; id < r->stream_count; id++) {
    uint64_t ns = report->facts->streams[id].stalls.longest_ns;
    if (ns > report->noise_ns && ns < BLOCKED_NS && !stalls_by_habit(report->facts, r->streams[id]))
      report->noise_ns = ns;
  }
}

static bool has_blocked(const struct report *report, const struct replay_stream *stream) {
  const struct stalls *stalls = &facts_of(report->facts, stream)->stalls;
  if (stalls_by_habit(report->facts, stream))
    return stalls->total_ns >= BLOCKED_NS;
  return stalls->longest_ns >= SURELY_BLOCKED_NS ||
         (stalls->longest_ns >= BLOCKED_NS && stalls->longest_ns / 3 >= report->noise_ns);
}

static void tell_blocked(const struct report *report, const struct replay_stream *stream) {
  const struct stalls *stalls = &facts_of(report->facts, stream)->stalls;
  struct output *out = report->out;
  say(out, EVIDENCE "%s%s took %s in task %" PRIu64 ", at step %" PRIu64 ".",
      callback_phrase(stalls->func, stream).text, place_phrase(stalls->func).text,
      duration_label(stalls->longest_ns).text, stalls->task, stalls->step);
  if (stalls->count > 1)
    say(out, MORE "It was slow %s, for %s in all.", times_phrase(stalls->count).text,
        duration_label(stalls->total_ns).text);
  say(out, MORE "Callbacks share one thread, so nothing else ran: %s and %s stood by.",
      counted(stalls->queued, "queued task").text, counted(stalls->waits, "wait").text);
  say(out, REMEDY "Return at once, and have the loop call you back: strm_timer_start in place of");
  say(out, MORE "sleep, strm_io_start_read before read. Cut long work into several tasks.");
}

/* ---- A growing queue ---- */

static bool has_backlog(const struct report *report, const struct replay_stream *stream) {
  return facts_of(report->facts, stream)->backlog.tasks > LONGEST_BACKLOG;
}

static void tell_backlog(const struct report *report, const struct replay_stream *stream) {
  const struct stream_facts *record = facts_of(report->facts, stream);
  const struct backlog *backlog = &record->backlog;
  struct output *out = report->out;
  say(out, EVIDENCE "By step %" PRIu64 ", %s were waiting for %s, and each takes memory.",
      backlog->step, counted(backlog->tasks, "task").text, stream_label(stream).text);
  if (backlog->pushing != NULL)
    say(out, MORE "%s%s pushed %s in that one step.",
        callback_phrase(backlog->pushing, backlog->pusher).text,
        place_phrase(backlog->pushing).text, counted(backlog->pushed_in_step, "task").text);
  else
    say(out, MORE "They were pushed from outside any callback, where the loop cannot hold back.");
  if (record->pauses > 0)
    say(out, MORE "%s was paused, and took none of them meanwhile.", stream_label(stream).text);
  say(out, REMEDY "Let each task push one successor at most. To send many items, emit one and");
  say(out, MORE "name the callback for the next: strm_emit(strm, item, cb).");
}

/* ---- A stream was never connected ---- */

/* A run that is not over may yet connect it. A server makes streams that no client comes to use. */
static bool is_unconnected(const struct report *report, const struct replay_stream *stream) {
  const struct replay *r = report->facts->replay;
  return stream != NULL && is_unused(report->facts, stream) &&
         (stream->is_closed || r->partial == NULL) &&
         !(stream->is_value_stream && stream->born_step > 0);
}

static void tell_unconnected(const struct report *report, const struct replay_stream *stream) {
  struct label name = stream_label(stream);
  struct output *out = report->out;
  if (stream->mode == REPLAY_PRODUCER) {
    say(out, EVIDENCE "%s has no receiver, and a producer starts only when it gets one.",
        name.text);
    say(out, REMEDY "Call strm_connect with %s first, and its receiver second.", name.text);
  } else {
    say(out, EVIDENCE "%s has no source, so no item reached it and it did not run.", name.text);
    say(out, REMEDY "Call strm_connect with its source first, and %s second.", name.text);
  }
  say(out, MORE "In the notation, put it in a pipeline with |. If it is not needed, remove it.");
}

/* ---- A stream was never closed by its source ---- */

static bool just_stopped(const struct report *report, const struct replay_stream *stream) {
  return stream != NULL && stream->mode == REPLAY_PRODUCER && stream->is_closed &&
         stream->reason == STRM_CLOSED_DRY && stream->sources == NULL && stream->execs > 0 &&
         facts_of(report->facts, stream)->receivers > 0 &&
         !facts_of(report->facts, stream)->is_abandoned;
}

static void tell_unclosed(const struct report *report, const struct replay_stream *stream) {
  const struct stream_facts *record = facts_of(report->facts, stream);
  struct output *out = report->out;
  say(out, EVIDENCE "%s%s returned in step %" PRIu64 " with no task to follow and no close.",
      callback_phrase(record->last_func, stream).text, place_phrase(record->last_func).text,
      record->last_step);
  say(out, MORE "So nothing told %s that the input was over, until the loop ran dry.",
      receivers_phrase(report->facts->replay, stream).text);
  say(out, MORE "Beside a stream that goes on waiting, such as a server, that would not happen.");
  say(out, REMEDY "Call strm_close(strm) in %s after its last item.", stream_label(stream).text);
  say(out, MORE "If it has more to send, name the next callback: strm_emit(strm, item, cb).");
}

/* ---- A stage was never woken ---- */

static bool is_abandoned(const struct report *report, const struct replay_stream *stream) {
  return stream != NULL && facts_of(report->facts, stream)->is_abandoned;
}

static void tell_abandoned(const struct report *report, const struct replay_stream *stream) {
  const struct stream_facts *record = facts_of(report->facts, stream);
  struct output *out = report->out;
  if (record->suspension.is_on)
    say(out, EVIDENCE "%s was suspended %s, and did not run again.", stream_label(stream).text,
        suspension_phrase(&record->suspension).text);
  else
    say(out, EVIDENCE "%s paused, and did not run after step %" PRIu64 ".",
        stream_label(stream).text, record->last_step);
  if (record->stranded > 0)
    say(out, MORE "When the loop ran dry, it still had %s set aside.",
        counted(record->stranded, "task").text);
  if (record->polls > 0) {
    say(out, REMEDY "Before poll returns pending, clone the waker and leave it with whatever");
    say(out, MORE "will wake it. Only a wake brings another poll.");
  } else {
    say(out,
        REMEDY "Before it waits, arrange what ends the wait: a timer, a descriptor or another");
    say(out, MORE "stream whose callback calls strm_resume.");
  }
}

/* ---- Findings about the end of the trace ---- */

static void find_spin(struct report *report) {
  const struct facts *facts = report->facts;
  const struct replay *r = facts->replay;
  struct output *out = report->out;
  if (!is_spinning(facts))
    return;
  begin_finding(report, "the loop was spinning");
  say(out, EVIDENCE "The last %s passed on no item.",
      counted(r->step - facts->progress_step, "step").text);
  say(out, MORE "The last %d of them ran %s.", RECENT_STEPS, recent_phrase(facts).text);
  say(out, REMEDY "A callback that asks for itself again needs a way out. When read returns 0,");
  say(out, MORE "call strm_io_stop: a descriptor at its end is always ready. To wait for");
  say(out, MORE "something, use a descriptor or a timer, so that the loop can sleep.");
}

/* Of the streams that have no source and more to do, the one that ran last; or NULL. */
static const struct replay_stream *busy_source(const struct facts *facts) {
  const struct replay *r = facts->replay;
  const struct replay_stream *found = NULL;
  uint64_t latest = facts->io_step;
  for (size_t id = 0; id < r->stream_count; id++) {
    const struct replay_stream *stream = r->streams[id];
    bool has_more =
        stream->queued + stream->held > 0 || (r->running && r->running->stream == stream);
    if (stream->sources == NULL && has_more && facts_of(facts, stream)->last_step > latest) {
      found = stream;
      latest = facts_of(facts, stream)->last_step;
    }
  }
  return found;
}

static void find_endless_work(struct report *report) {
  const struct facts *facts = report->facts;
  const struct replay *r = facts->replay;
  struct output *out = report->out;
  if (!is_busy_in_silence(facts))
    return;
  const struct replay_stream *source = busy_source(facts);
  begin_finding(report, "the loop was busy, but nothing came out");
  say(out, EVIDENCE "For the last %s, or %s, items moved but no stream read or wrote.",
      counted(r->step - facts->io_step, "step").text,
      duration_label(r->time - facts->io_time).text);
  if (source != NULL) {
    const struct replay_func *func = facts_of(facts, source)->last_func;
    say(out, MORE "%s%s had emitted %s, and had not closed.", callback_phrase(func, source).text,
        place_phrase(func).text, counted(source->items_out, "item").text);
    say(out, REMEDY "Unless the job is just long, give that source an end: strm_close after its");
    say(out, MORE "last item, or take(n) after it. A total comes only when its input has ended.");
  } else {
    say(out, MORE "No source was still sending. The last %d steps ran %s.", RECENT_STEPS,
        recent_phrase(facts).text);
    say(out, REMEDY "Look for a cycle, which strm graph shows, or a stage that goes on calling");
    say(out, MORE "itself. Some stream in a cycle must stop passing the item on.");
  }
}

static void tell_death_remedy(const struct report *report) {
  const struct replay *r = report->facts->replay;
  struct output *out = report->out;
  if (r->ending == REPLAY_EXITED) {
    say(out, REMEDY "Call strm_fail or strm_close instead, so that queued items are delivered.");
  } else if (facts_of(report->facts, r->current)->writes > 0) {
    say(out, REMEDY "If it hung, fd %d was full, and a write blocks the loop until it is read.",
        r->current->fd);
    say(out, MORE "If this program is to read it, set O_NONBLOCK on that end, so that the loop");
    say(out, MORE "can wait for room. If its reader has gone, SIGPIPE ended the program.");
  } else {
    say(out, REMEDY "If it hung, look there for an endless loop, or a read or write that blocks.");
    if (r->queue.count > 0)
      say(out, MORE "It must not wait for another stream: the %s cannot run until it returns.",
          counted(r->queue.count, "queued task").text);
    say(out, MORE "If C code crashed, build it with -g -fsanitize=address and run it again.");
  }
}

static void find_death(struct report *report) {
  const struct replay *r = report->facts->replay;
  struct output *out = report->out;
  if (r->running == NULL || (r->ending != REPLAY_KILLED && r->ending != REPLAY_EXITED))
    return;
  const struct replay_func *func = r->call_depth > 0 ? r->current->start_func : r->running->func;
  /* Ctrl-C finds a busy loop in whichever task happens to be running. */
  if (r->ending == REPLAY_KILLED &&
      (is_spinning(report->facts) || is_busy_in_silence(report->facts))) {
    say(out, MORE "If the program crashed, and was not stopped, it did so in %s%s.",
        callback_phrase(func, r->current).text, place_phrase(func).text);
    return;
  }
  begin_finding(report, "the program died in a task");
  say(out, EVIDENCE "Step %" PRIu64 " began %s, which did not return.", r->step,
      task_phrase(r->running).text);
  say(out, MORE "The program %s in %s%s.",
      r->ending == REPLAY_EXITED ? "called exit()" : "crashed or was killed",
      callback_phrase(func, r->current).text, place_phrase(func).text);
  tell_death_remedy(report);
  say(out, MORE "strm explain --task %" PRIu64 " shows what led to that task.", r->running->id);
}

/* ---- All of them ---- */

static const struct finding {
  const char *name;
  bool (*applies)(const struct report *report, const struct replay_stream *stream);
  void (*tell)(const struct report *report, const struct replay_stream *stream);
} findings[] = {
    {"a callback blocked the loop", has_blocked, tell_blocked},
    {"a growing queue", has_backlog, tell_backlog},
    {"a stream was never connected", is_unconnected, tell_unconnected},
    {"a stream was never closed by its source", just_stopped, tell_unclosed},
    {"a stage was never woken", is_abandoned, tell_abandoned},
};

/* After the streams comes NULL, which stands for the tasks that have none. */
static void find_in_streams(struct report *report, const struct finding *finding) {
  const struct replay *r = report->facts->replay;
  size_t count = 0;
  for (size_t id = 0; id <= r->stream_count; id++) {
    const struct replay_stream *stream = id < r->stream_count ? r->streams[id] : NULL;
    if (finding->applies(report, stream) && ++count <= MOST_NAMED) {
      begin_finding(report, finding->name);
      finding->tell(report, stream);
    }
  }
  if (count > MOST_NAMED)
    say(report->out, "The same goes for %s.", counted(count - MOST_NAMED, "more stream").text);
}

void tell_findings(const struct facts *facts, struct output *out) {
  struct report report = {.facts = facts, .out = out};
  measure_noise(&report);
  for (size_t i = 0; i < sizeof findings / sizeof *findings; i++)
    find_in_streams(&report, &findings[i]);
  find_spin(&report);
  find_endless_work(&report);
  find_death(&report);
  if (report.count == 0)
    say_heading(out, facts->replay->is_looping ? "No findings, but the run had not ended."
                                               : "No findings.");
}
