/* Prints its input backwards, by recursion: each line waits in a frame of its own. The coroutine's
 * 64 KiB hold about a thousand such frames, and a longer input overflows them.
 *
 * Built with `gcc -fsplit-stack -fuse-ld=gold -DSPLIT_STACK`, it takes any length. Each function
 * then begins by comparing the stack pointer with a limit, and if there is too little room it goes
 * on in a new segment from the heap. No frame ever moves: moved_stack.c shows why none may. */
#include "lines.h"
#include "strm_coroutine.h"

#ifdef SPLIT_STACK
/* From libgcc: sets the limit to 16,000 bytes below the caller. There is one limit for each thread,
 * so a program with several such coroutines would have to save and restore it at every switch. */
void __stack_split_initialize(void);
#define UNSPLIT __attribute__((no_split_stack))
#else
#define __stack_split_initialize()
#define UNSPLIT
#endif

/* The library has no such checks, so gold has each function that calls it ask for a large segment.
 * These two spare the recursion that. */
__attribute__((noinline)) static int receive(strm_value *line) {
  return strm_co_recv(line);
}

__attribute__((noinline)) static void send_on(strm_value *line) {
  strm_co_emit(line);
}

__attribute__((noinline)) static void reverse_rest(void) {
  strm_value line;
  if (!receive(&line))
    return;
  reverse_rest();
  send_on(&line);
}

UNSPLIT static void reverse_body(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  __stack_split_initialize();
  reverse_rest();
}

UNSPLIT int main(void) {
  return filter_lines("reverse", strm_coroutine(strm_task_filt, reverse_body, NULL, 0));
}
