/* For LD_PRELOAD: makes an allocation fail, be it the program's or a library's.
 *
 *     FAIL_ALLOCATION=7      the seventh fails; with 7+, so do all after it
 *     COUNT_ALLOCATIONS=FILE their number is written there at exit
 *
 * The programs that it starts are left alone. So is libdw, which does not check all its
 * allocations: the recorder makes sure of room before it calls that, and the runs with a limit on
 * their address space test it. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static atomic_long made;
static long first_to_fail = LONG_MAX, last_to_fail;

__attribute__((constructor)) static void read_settings(void) {
  char *setting = getenv("FAIL_ALLOCATION");
  if (setting != NULL) {
    first_to_fail = strtol(setting, &setting, 10);
    last_to_fail = *setting == '+' ? LONG_MAX : first_to_fail;
  }
  unsetenv("LD_PRELOAD");
  made = 0;
}

__attribute__((destructor)) static void write_count(void) {
  const char *path = getenv("COUNT_ALLOCATIONS");
  long count = made;
  FILE *file = path != NULL ? fopen(path, "w") : NULL;
  if (file != NULL) {
    fprintf(file, "%ld\n", count);
    fclose(file);
  }
}

static int is_in_libdw(const void *code) {
  Dl_info found;
  return dladdr(code, &found) != 0 && strstr(found.dli_fname, "/libdw") != NULL;
}

static int must_fail(const void *caller) {
  if (is_in_libdw(caller))
    return 0;
  long number = ++made;
  if (number < first_to_fail || number > last_to_fail)
    return 0;
  errno = ENOMEM;
  return 1;
}

void *malloc(size_t size) {
  return must_fail(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
  return must_fail(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
  return must_fail(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return must_fail(__builtin_return_address(0)) ? NULL : memalign(alignment, size);
}
