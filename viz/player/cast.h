/* Brings streams, callbacks and tasks into a film. Each enters when it is first named, so a film
 * holds only those that it shows. */
#ifndef STRM_CAST_H
#define STRM_CAST_H

#include "trace/replay.h"
#include "viz/player/film.h"

/* These two return a place in the film's list, or -1 for NULL. */
json_int_t cast_stream(struct film *film, const struct replay_stream *stream);
json_int_t cast_func(struct film *film, const struct replay_func *func);

/* Returns the task's number. */
json_int_t cast_task(struct film *film, const struct replay_task *task);

/* Returns a list of tasks as runs: first number, length, first number, length, ... The middle of
 * a long list is left out, as a run whose first number is 0. */
json_t *cast_tasks(struct film *film, const struct replay_tasks *tasks);

/* Brings in the oldest streams that are alive, for a film that begins in the middle of a run. */
void cast_early_streams(struct film *film, const struct replay *r);

/* Brings the tracks of streams and edges up to date with the replay's latest event. */
void cast_follow(struct film *film, const struct replay *r);

#endif
