/* What several sections of an explanation say in the same way. */
#include <inttypes.h>

#include "viz/explain/sections.h"

#define IDLE_STEPS 1000
#define QUIET_NS (250 * MILLISECOND)

void list_add(struct list *list, const char *item) {
  if (list->count < MOST_NAMED)
    list->items[list->count] = phrase("%s", item);
  list->count++;
}

struct phrase list_phrase(const struct list *list) {
  struct phrase all = {""};
  for (size_t i = 0; i < list->count && i < MOST_NAMED; i++) {
    const char *joint = i + 1 == list->count ? " and " : ", ";
    all = phrase("%s%s%s", all.text, i > 0 ? joint : "", list->items[i].text);
  }
  if (list->count > MOST_NAMED)
    all = phrase("%s and %s more", all.text, count_label(list->count - MOST_NAMED).text);
  return all;
}

struct phrase receivers_phrase(const struct replay *r, const struct replay_stream *stream) {
  struct list list = {0};
  for (size_t i = 0; i < r->edge_count; i++)
    if (r->edges[i]->source == stream)
      list_add(&list, stream_label(r->edges[i]->receiver).text);
  return list_phrase(&list);
}

struct phrase recent_phrase(const struct facts *facts) {
  struct recent_step distinct[RECENT_STEPS];
  uint64_t times[RECENT_STEPS] = {0}, last = facts->replay->step;
  size_t count = 0;
  for (uint64_t step = last; step > 0 && last - step < RECENT_STEPS; step--) {
    struct recent_step ran = facts->recent[step % RECENT_STEPS];
    size_t i = 0;
    while (i < count && (distinct[i].stream != ran.stream || distinct[i].func != ran.func))
      i++;
    count += i == count;
    distinct[i] = ran;
    times[i]++;
  }
  struct list list = {0};
  for (size_t i = 0; i < count; i++) {
    struct phrase callback = callback_phrase(distinct[i].func, distinct[i].stream);
    list_add(&list, phrase("%s (%s)", callback.text, times_phrase(times[i]).text).text);
  }
  return list_phrase(&list);
}

struct phrase suspension_phrase(const struct suspension *suspension) {
  return phrase("in step %" PRIu64 "%s%s", suspension->step,
                suspension->awaits[0] != '\0' ? ", to wait for " : "",
                text_label(suspension->awaits).text);
}

bool is_spinning(const struct facts *facts) {
  return facts->replay->is_looping && facts->replay->step - facts->progress_step >= IDLE_STEPS;
}

bool is_busy_in_silence(const struct facts *facts) {
  const struct replay *r = facts->replay;
  return r->is_looping && !r->is_asleep && r->ending != REPLAY_EXITED && !is_spinning(facts) &&
         r->step - facts->io_step >= IDLE_STEPS && r->step - facts->timer_step >= IDLE_STEPS &&
         r->time - facts->io_time >= QUIET_NS;
}

bool is_unused(const struct facts *facts, const struct replay_stream *stream) {
  return stream->sources == NULL && stream->execs + stream->queued + stream->items_out == 0 &&
         stream->fd < 0 && facts_of(facts, stream)->backlog.tasks == 0 && stream->waits == NULL &&
         (!stream->is_closed || stream->reason == STRM_CLOSED_DRY);
}
