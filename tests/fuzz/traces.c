/* Fuzzes the reader, the replay and each viewer. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/drive.h"
#include "trace/format.h"

/* The header's four reserved bytes say what to do with the trace. */
struct choice {
  uint8_t view;
  uint8_t from, steps; /* the window, unless `steps` is 0 */
  uint8_t is_unsealed; /* if odd, its length and checksum stay as they are */
};

static const struct view {
  const char *line;
  enum form form;
} views[] = {
    {"log INPUT", FORM_TEXT},
    {"log --queue INPUT", FORM_TEXT},
    {"log --queue --format json INPUT", FORM_JSON},
    {"log --format perfetto INPUT", FORM_JSON},
    {"explain INPUT", FORM_TEXT},
    {"explain INPUT --task", FORM_TEXT},
    {"diff INPUT OTHER", FORM_TEXT},
    {"graph INPUT", FORM_TEXT},
    {"graph --view links INPUT", FORM_TEXT},
    {"graph --view tasks INPUT", FORM_TEXT},
    {"timeline INPUT", FORM_TEXT},
    {"timeline --format gp INPUT", FORM_TEXT},
    {"timeline --format gp --axis time INPUT", FORM_TEXT},
    {"timeline --format gp --axis time OTHER INPUT", FORM_TEXT},
    {"sequence INPUT", FORM_TEXT},
    {"sequence --format svg INPUT", FORM_TEXT},
    {"play INPUT", FORM_PAGE},
};

/* Hardly any mutation would get past the checksum. */
static void seal(uint8_t *trace, size_t size) {
  struct trace_header header;
  struct trace_sum sum = {0};
  memcpy(&header, trace, sizeof header);
  header.length = size - sizeof header;
  trace_sum_add(&sum, trace + sizeof header, header.length);
  header.checksum = trace_checksum(sum, header);
  memcpy(trace, &header, sizeof header);
}

/* A second trace that parts from the first, since one of its callbacks has another name. */
static void set_other(uint8_t *trace, size_t size) {
  uint8_t *name = size > sizeof(struct trace_header) ? memmem(trace, size, "write_", 6) : NULL;
  if (name != NULL) {
    *name = 'W';
    seal(trace, size);
  }
  set_input(OTHER, trace, size);
}

static void show(struct choice choice) {
  const struct view *view = &views[choice.view % (sizeof views / sizeof *views)];
  char line[128];
  if (strstr(view->line, "--task") != NULL)
    snprintf(line, sizeof line, "%s %d", view->line, choice.from + 1);
  else if (choice.steps > 0)
    snprintf(line, sizeof line, "%s --from %d --to %d", view->line, choice.from,
             choice.from + choice.steps - 1);
  else
    snprintf(line, sizeof line, "%s", view->line);
  drive(line, view->form);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct choice choice = {.is_unsealed = 1};
  uint8_t *trace = memcpy(malloc(size + 1), data, size);
  if (size >= sizeof(struct trace_header))
    memcpy(&choice, data + offsetof(struct trace_header, reserved), sizeof choice);
  if (choice.is_unsealed % 2 == 0)
    seal(trace, size);
  set_input(INPUT, trace, size);
  set_other(trace, size);
  free(trace);
  show(choice);
  return 0;
}
