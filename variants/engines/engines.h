/* The ladder of engines, and the choice of one. */
#ifndef STRM_ENGINES_H
#define STRM_ENGINES_H

#include <stddef.h>
#include <stdint.h>

/* One rung. `install` overwrites the few entries that it changes in the tables of core/ and io/. */
struct strm_rung {
  const char *name;
  const char *change; /* what it does differently from the rung below, in a few words */
  void (*install)(void);
};

extern const struct strm_rung strm_ladder[];
extern const size_t strm_ladder_height;

/* Chooses the engine, in place of STRM_ENGINE's. Call it before the first stream is made.
 * Returns NULL, or for an unknown name a message that lists the known ones. */
const char *strm_use_engine(const char *name);

/* Runs the engine on the schedule that `seed` gives, in place of STRM_SEED's. Call it before the
 * first stream is made; it may come before or after strm_use_engine(). */
void strm_use_seed(uint64_t seed);

#endif
