/* Memory for the replay, which has nothing useful to do without it. */
#include "trace/replay/state.h"

#include <err.h>
#include <stdlib.h>

void *replay_checked(void *memory) {
  if (memory == NULL)
    errx(EXIT_FAILURE, "out of memory while reading the trace");
  return memory;
}

void *replay_allocate(size_t size) {
  return replay_checked(calloc(1, size));
}

char *replay_string(const char *bytes, size_t length) {
  return replay_checked(strndup(bytes != NULL ? bytes : "", length));
}

void *replay_room(void *array, size_t *room, size_t index, size_t element_size) {
  if (index < *room)
    return array;
  *room = *room > 0 ? 2 * *room : 16;
  return replay_checked(reallocarray(array, *room, element_size));
}
