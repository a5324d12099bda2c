/* What ASan, TSan and Valgrind must be told about stacks and switches. Each assumes that a thread
 * has one stack. In an ordinary build, a switch pays nothing for any of this. */
#ifndef STRM_SANITIZERS_H
#define STRM_SANITIZERS_H

#include <stdbool.h>
#include <stddef.h>

/* gcc defines these two macros; clang has to be asked. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__ 1
#endif
#if __has_feature(thread_sanitizer) && !defined(__SANITIZE_THREAD__)
#define __SANITIZE_THREAD__ 1
#endif
#endif

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define IF_ASAN(call) call
#else
#define IF_ASAN(call)
#endif

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define IF_TSAN(call) call
#else
#define IF_TSAN(call)
#endif

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define IF_VALGRIND(call) call
#else
#define IF_VALGRIND(call)
#endif

/* TSan follows calls and returns, so a function that tells it of a switch must not be a call. */
#define ANNOUNCER static inline __attribute__((always_inline))
#define MAYBE_UNUSED __attribute__((unused))

/* ---- Stacks ---- */

/* Returns the number by which Valgrind knows the stack. */
ANNOUNCER unsigned announce_stack(MAYBE_UNUSED char *low, MAYBE_UNUSED size_t size) {
  unsigned id = 0;
  IF_VALGRIND(VALGRIND_MAKE_MEM_DEFINED(low, size));
  IF_VALGRIND(id = VALGRIND_STACK_REGISTER(low, low + size));
  return id;
}

ANNOUNCER void announce_stack_gone(MAYBE_UNUSED char *low, MAYBE_UNUSED size_t size,
                                   MAYBE_UNUSED unsigned id) {
  IF_ASAN(__asan_unpoison_memory_region(low, size));
  IF_VALGRIND(VALGRIND_STACK_DEREGISTER(id));
}

/* To read below the stack pointer is a fault, except in search of the high-water mark. */
ANNOUNCER void excuse_dead_frames(bool is_excused) {
  if (is_excused) {
    IF_VALGRIND(VALGRIND_DISABLE_ERROR_REPORTING);
    return;
  }
  IF_VALGRIND(VALGRIND_ENABLE_ERROR_REPORTING);
}

/* ---- Switches ---- */

/* What the tools know about one of the two sides of a switch. */
struct strm_side {
  const void *low;
  size_t size;
  void *asan_frames;
  void *tsan_fiber;
};

ANNOUNCER void announce_side(struct strm_side *side, const char *low, size_t size) {
  *side = (struct strm_side){.low = low, .size = size};
  IF_TSAN(side->tsan_fiber = __tsan_create_fiber(0));
}

ANNOUNCER void announce_side_gone(MAYBE_UNUSED struct strm_side *side) {
  IF_TSAN(__tsan_destroy_fiber(side->tsan_fiber));
}

ANNOUNCER void announce_departure(MAYBE_UNUSED struct strm_side *from,
                                  MAYBE_UNUSED const struct strm_side *to,
                                  MAYBE_UNUSED bool is_for_good) {
  IF_ASAN(
      __sanitizer_start_switch_fiber(is_for_good ? NULL : &from->asan_frames, to->low, to->size));
  IF_TSAN(from->tsan_fiber = __tsan_get_current_fiber());
  IF_TSAN(__tsan_switch_to_fiber(to->tsan_fiber, 0));
}

ANNOUNCER void announce_arrival(MAYBE_UNUSED struct strm_side *from,
                                MAYBE_UNUSED const struct strm_side *at) {
  IF_ASAN(__sanitizer_finish_switch_fiber(at->asan_frames, &from->low, &from->size));
}

#endif
