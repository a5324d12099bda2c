/* Maps guarded stacks, and keeps a few for reuse. */
#include "variants/styles/stack.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "variants/styles/sanitizers.h"

enum {
  MOST_SPARES = 64
};

static struct strm_guarded_stack spares[MOST_SPARES];
static size_t spare_count;

static char *take_spare(size_t size) {
  for (size_t i = spare_count; i-- > 0;) {
    if (spares[i].size == size) {
      char *low = spares[i].low;
      spares[i] = spares[--spare_count];
      return low;
    }
  }
  return NULL;
}

static void unmap(char *low, size_t size) {
  munmap(low - STRM_GUARD_SIZE, STRM_GUARD_SIZE + size);
}

/* The kernel counts the guard and the stack as two mappings, of the 65,530 that it allows. */
static char *map(size_t size) {
  char *guard = mmap(NULL, STRM_GUARD_SIZE + size, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (guard == MAP_FAILED)
    return NULL;
  char *low = guard + STRM_GUARD_SIZE;
  if (mprotect(low, size, PROT_READ | PROT_WRITE) == 0)
    return low;
  unmap(low, size);
  return NULL;
}

bool strm_stack_acquire(struct strm_guarded_stack *stack, size_t size) {
  if (size > SIZE_MAX / 2) {
    errno = ENOMEM;
    return false;
  }
  size_t page = sysconf(_SC_PAGESIZE);
  size = (size + page - 1) / page * page;
  char *low = take_spare(size);
  if (low == NULL && (low = map(size)) == NULL)
    return false;
  *stack = (struct strm_guarded_stack){low, size, announce_stack(low, size)};
  return true;
}

void strm_stack_release(const struct strm_guarded_stack *stack) {
  announce_stack_gone(stack->low, stack->size, stack->valgrind_id);
  if (spare_count < MOST_SPARES && madvise(stack->low, stack->size, MADV_DONTNEED) == 0)
    spares[spare_count++] = *stack;
  else
    unmap(stack->low, stack->size);
}

/* The stack began as zeros, so the lowest word that is not zero marks the deepest frame. */
__attribute__((no_sanitize("address"))) size_t
strm_stack_high_water(const struct strm_guarded_stack *stack) {
  const uintptr_t *word = (const uintptr_t *)stack->low;
  const uintptr_t *top = (const uintptr_t *)(stack->low + stack->size);
  excuse_dead_frames(true);
  while (word < top && *word == 0)
    word++;
  size_t used = (top - word) * sizeof *word;
  excuse_dead_frames(false);
  return used;
}
