/* A fiber is a function that runs on a stack of its own, and can stop in the middle of any call.
 * It knows nothing of streams. Fibers belong to the loop's thread. */
#ifndef STRM_FIBER_H
#define STRM_FIBER_H

#include "variants/styles/sanitizers.h"
#include "variants/styles/stack.h"
#include "variants/styles/switch.h"

struct strm_fiber {
  void *place;         /* where it goes on; see switch.h */
  void *resumer_place; /* while it runs: where strm_fiber_resume() goes on */
  void (*body)(struct strm_fiber *self);
  bool is_done;
  struct strm_guarded_stack stack;
  struct strm_side inside, outside; /* for the sanitizers */
};

/* The fiber whose stack is in use, or NULL. */
extern struct strm_fiber *strm_running_fiber;

/* The switch in use: this machine's own, unless there is none or STRM_SWITCH is "ucontext". */
extern const struct strm_switch_ops *strm_switch;

/* Gives `fiber` a stack, on which the first resume calls `body`. Returns false with errno set. */
bool strm_fiber_init(struct strm_fiber *fiber, void (*body)(struct strm_fiber *), size_t size);

/* Runs the fiber until it suspends or is done. */
void strm_fiber_resume(struct strm_fiber *fiber);

/* For the running fiber: returns from strm_fiber_resume(), and itself returns at the next one. */
void strm_fiber_suspend(struct strm_fiber *fiber);

/* For the running fiber: ends it as if its body had returned. Its frames are abandoned. */
_Noreturn void strm_fiber_exit(struct strm_fiber *fiber);

/* Frees the stack of a fiber that is done. */
void strm_fiber_destroy(struct strm_fiber *fiber);

#endif
