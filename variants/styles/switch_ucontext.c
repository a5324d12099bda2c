/* The portable switch, made of the C library's ucontext calls. */
#include "variants/styles/switch.h"

#include <ucontext.h>

/* The first context lies at the top of the stack, and the frames grow down from below it. */
static void *make_first_context(char *low, size_t size, void (*entry)(void)) {
  ucontext_t *context = (ucontext_t *)(low + size) - 1;
  getcontext(context);
  context->uc_stack = (stack_t){.ss_sp = low, .ss_size = (char *)context - low};
  context->uc_link = NULL;
  makecontext(context, entry, 0);
  return context;
}

static void swap_contexts(void **from, void *to) {
  ucontext_t here;
  here.uc_stack = (stack_t){0}; /* swapcontext leaves this as it is, and ASan reads it */
  *from = &here;
  swapcontext(&here, to);
  *from = NULL;
}

const struct strm_switch_ops strm_switch_ucontext = {"ucontext", make_first_context, swap_contexts};
