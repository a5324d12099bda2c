/* Films a replay. */
#ifndef STRM_SHOOT_H
#define STRM_SHOOT_H

#include "trace/replay.h"
#include "viz/player/film.h"

/* Fills a new film with the steps from `from` to `to`, or with as many of them as fit into a page
 * that opens at once. Returns the last step that it has. `r` must be before its first event. */
uint64_t shoot(struct film *film, struct replay *r, uint64_t from, uint64_t to);

#endif
