/* Tells a replay in plain English: what just happened, and why.
 *
 *   struct narrator narrator = {0};
 *   struct sentence s;
 *   while (replay_next(r))
 *     if (narrate_event(&narrator, r, &s))
 *       ... s.what, s.why ...
 *
 * The sentence of an exec sums up its step. Those that follow tell what the step does. */
#ifndef STRM_NARRATE_H
#define STRM_NARRATE_H

#include "trace/replay.h"
#include "viz/text.h"

/* `what` and `why` are constant patterns, so that a view can colour and link their parts. A name
 * in braces stands for the field of that name. {callback} is {func}, followed by "for {stream}"
 * unless the two have one name. Backticks surround names from the C interface. */
struct sentence {
  const char *what, *why; /* `why` may be empty */
  enum replay_cause actor;
  const struct replay_stream *stream, *peer;
  const struct replay_func *func;
  uint64_t task, step;
  struct label item; /* safe text, as is `detail` */
  char detail[400];
};

/* What one sentence must remember for a later one. It begins as zeroes. */
struct narrator {
  uint32_t loop_thread;
  int has_io_thread;
  uint64_t asleep_since;
  const char *awakening;      /* how to tell the end of this sleep, once a push has settled that */
  struct replay_wait ready;   /* the wait whose task is about to be pushed */
  struct replay_item emitted; /* by the latest emit */
  const struct replay_stream *emitter, *receiver; /* its source, and the last that it pushed for */
  const char *reason_to_push; /* why the running callback is about to push for its own stream */
};

/* Call it after each event. Returns 1 and fills in `s`, or returns 0 if the event needs no
 * sentence of its own: an emit, for one, is told together with the push that it causes. */
int narrate_event(struct narrator *narrator, const struct replay *r, struct sentence *s);

/* The sentence that sums up step 0, which has no exec. */
struct sentence narrate_setup(void);

/* For the end of a task that has given nothing else to tell. */
struct sentence narrate_quiet_end(void);

/* Stands for `count` sentences of a long step that a view leaves out. */
struct sentence narrate_omission(uint64_t count);

/* The last sentence of a trace that is partial. */
struct sentence narrate_early_end(const struct replay *r);

/* What a task carries: the item in quotes, or "an item", or "a batch of 512 items". */
struct label items_label(const struct replay_item *item);

/* What a wait is for, as "input on fd 0" or "a timer of 100 ms". */
struct label wait_label(const struct replay_wait *wait);

#endif
