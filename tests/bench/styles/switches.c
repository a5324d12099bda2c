/* Prints the nanoseconds of one bare switch: `switches boost|x86-64|ucontext COUNT`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "variants/styles/fiber.h"

/* Boost.Context's switch is assembly with C linkage, so this is all of it but its C++ wrappers. */
struct transfer {
  void *from, *data;
};
struct transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t size, void (*entry)(struct transfer));

static _Alignas(64) char stack[64 * 1024];
static void *inside, *outside;

static void bounce_with_boost(struct transfer transfer) {
  for (;;)
    transfer = jump_fcontext(transfer.from, NULL);
}

static void run_boost(long round_trips) {
  void *context = make_fcontext(stack + sizeof stack, sizeof stack, bounce_with_boost);
  while (round_trips-- > 0)
    context = jump_fcontext(context, NULL).from;
}

static void bounce(void) {
  for (;;)
    strm_switch->jump(&inside, outside);
}

static void run_ours(long round_trips) {
  inside = strm_switch->first_place(stack, sizeof stack, bounce);
  while (round_trips-- > 0)
    strm_switch->jump(&outside, inside);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  long count = strtol(argv[2], NULL, 10);
  if (strcmp(argv[1], "ucontext") == 0)
    strm_switch = &strm_switch_ucontext;
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  (strcmp(argv[1], "boost") == 0 ? run_boost : run_ours)(count / 2);
  clock_gettime(CLOCK_MONOTONIC, &end);
  long ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
  printf("%.3f\n", (double)ns / (double)count);
  return 0;
}
