/* Turns tracing on, from the environment or by a call. */
#include "trace/record/file.h"
#include "trace/record/recorder.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* Returns the bytes that text such as "5000", "64K" or "2GiB" stands for, or 0. */
static uint64_t parse_size(const char *text) {
  static const char units[] = "KMGT";
  char *end;
  errno = 0;
  uint64_t size = strtoull(text, &end, 10);
  const char *unit = *end != '\0' ? strchr(units, toupper((unsigned char)*end)) : NULL;
  int shift = unit != NULL ? 10 * (int)(unit - units + 1) : 0;
  end += unit != NULL;
  int is_whole =
      *end == '\0' || strcasecmp(end, unit != NULL ? "iB" : "B") == 0 || strcasecmp(end, "B") == 0;
  if (!isdigit((unsigned char)text[0]) || errno != 0 || !is_whole || size > UINT64_MAX >> shift)
    return 0;
  return size << shift;
}

/* The variable's value, or `fallback` if it is not set or is empty. */
static const char *setting(const char *name, const char *fallback) {
  const char *value = secure_getenv(name);
  return value != NULL && *value != '\0' ? value : fallback;
}

static void refuse(const char *path, const char *why) {
  say_of_trace(path, "cannot record: %s", why);
  exit(EXIT_FAILURE);
}

void strm_trace_start(const char *path) {
  const char *items = setting("STRM_TRACE_ITEMS", "1");
  struct record_settings settings = {.limit = parse_size(setting("STRM_TRACE_LIMIT", "1G")),
                                     .has_items = strcmp(items, "1") == 0};
  if (settings.limit < 1024)
    refuse(path, "STRM_TRACE_LIMIT must be a size of 1K or more, such as 50000, 64M or 2G");
  /* To guess wrong here would write down text that the user meant to keep out. */
  if (!settings.has_items && strcmp(items, "0") != 0)
    refuse(path, "STRM_TRACE_ITEMS must be 0 or 1");
  if (strcmp(path, "-") == 0) {
    printer_start(settings);
    return;
  }
  if ((settings.path = strdup(path)) == NULL)
    refuse(path, strerror(errno));
  recorder_start(settings);
}

/* This runs before the program's own constructors, which may make streams. */
__attribute__((constructor(101))) static void start_from_environment(void) {
  const char *path = setting("STRM_TRACE", NULL);
  if (path != NULL)
    strm_trace_start(path);
}
