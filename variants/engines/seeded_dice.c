/* The numbers behind a seeded run, and the temper that its first few choose. */
#include "variants/engines/seeded.h"

#define PICK(...)                                                                                  \
  ((const uint32_t[]){                                                                             \
      __VA_ARGS__})[strm_dice_roll(sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))]

struct strm_temper strm_temper;

static uint64_t state;

/* SplitMix64. A seed must mean the same schedule everywhere, which rand() does not promise. */
uint64_t strm_dice_roll(uint64_t sides) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) % sides;
}

static void pick_flow(struct strm_flow *flow) {
  flow->most_bytes = PICK(0, 0, 1, 4, 16, 128, 2048);
  flow->fault_odds = PICK(0, 0, 32, 8, 3);
  flow->moved = 0;
}

/* One statement for each roll: C leaves the order within an initializer to the compiler. */
void strm_dice_seed(uint64_t seed) {
  state = seed;
  strm_temper.delivery_odds = PICK(1, 1, 2, 8, 64, 1024);
  strm_temper.delay_odds = PICK(0, 8, 2);
  strm_temper.spurious_odds = PICK(0, 0, 16, 3);
  strm_temper.ns_per_task = PICK(200, 200, 20000, 1000000);
  strm_temper.favour = PICK(STRM_FAVOUR_NONE, STRM_FAVOUR_OLDEST, STRM_FAVOUR_NEWEST);
  pick_flow(&strm_temper.reads);
  pick_flow(&strm_temper.writes);
}
