/* Seeded runs: a stand-in for the I/O thread, the kernel's whims and the clock.
 *
 *     seeded.c        when each ready descriptor and timer gets its task
 *     seeded_io.c     how many bytes each read and write moves
 *     seeded_world.c  which descriptors the seed can rule, and which are live
 *     seeded_dice.c   the numbers that decide
 *
 * Unless a comment says otherwise, all of it runs on the loop's thread. */
#ifndef STRM_SEEDED_H
#define STRM_SEEDED_H

#include <stdbool.h>
#include <stdint.h>

#include "io/descriptor.h"

/* Wraps the queue that is installed, and replaces the thread that would watch descriptors. */
void strm_install_seeded(uint64_t seed);

/* ---- Dice ---- */

/* The seed first picks a temper for the whole run. With even odds at every step, long runs would
 * all look alike, and none would starve a descriptor or read a byte at a time throughout.
 * Odds of n mean one time in n, and 0 means never. */
extern struct strm_temper {
  uint32_t delivery_odds; /* that readiness arrives between two tasks */
  uint32_t delay_odds;    /* that a sleeping loop gets its next timer before a descriptor */
  uint32_t spurious_odds; /* that a wake-up is for nothing */
  uint32_t ns_per_task;   /* at most */
  enum {
    STRM_FAVOUR_NONE,
    STRM_FAVOUR_OLDEST,
    STRM_FAVOUR_NEWEST,
  } favour; /* among descriptors that are ready together */
  struct strm_flow {
    uint32_t most_bytes; /* in one call; 0 for all that is asked for */
    uint32_t fault_odds; /* of EINTR or EAGAIN */
    uint64_t moved;      /* bytes so far */
  } reads, writes;
} strm_temper;

void strm_dice_seed(uint64_t seed);

/* A number from 0 to `sides` - 1. */
uint64_t strm_dice_roll(uint64_t sides);

static inline bool strm_dice_chance(uint32_t odds) {
  return odds != 0 && strm_dice_roll(odds) == 0;
}

/* ---- The world outside ---- */

/* Notes which descriptors the process has inherited. */
void strm_world_survey(void);

/* Whether the seed alone says when `fd` has `events`: it is an inherited pipe, or an inherited
 * output of any kind. The run then waits for the other end, as if no time passed meanwhile. */
bool strm_world_is_scripted(int fd, uint32_t events);

/* A run is live once it has a second thread, or has waited for something that may be waiting for
 * it in turn, such as a socket or a terminal. It never again stops for one descriptor alone. */
bool strm_world_is_live(void);
void strm_world_go_live(void);

/* Returns true when `fd` really has `events`, or false if it has not and the run is live. */
bool strm_world_await(int fd, uint32_t events);

/* ---- Reading and writing ---- */

/* Puts seeded reads and writes in strm_system_ops. They make their calls through `real`. */
void strm_install_seeded_io(const struct strm_system_ops *real);

/* Outside the loop nobody would hear of readiness, so no call gives EAGAIN. */
extern bool strm_seeded_is_looping;

#endif
