/* Ends a step with its verdict. */
#include "labs/harness/verdict.h"

#include <fcntl.h>
#include <stdatomic.h>

#include "labs/harness/lab.h"

static int verdict_fd = -1;
static const char *password;
static char last_line[200];
static atomic_bool is_given;

void verdict_prepare(const char *path, const char *word) {
  verdict_fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  password = word;
}

void add_to_verdict(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(last_line, sizeof last_line, format, arguments);
  va_end(arguments);
}

void verdict_pass(void) {
  if (!atomic_exchange(&is_given, true))
    dprintf(verdict_fd, "%s", password);
  exit(EXIT_SUCCESS);
}

void fail(const char *expected, const char *happened, ...) {
  if (atomic_exchange(&is_given, true))
    _exit(EXIT_FAILURE);
  va_list arguments;
  va_start(arguments, happened);
  dprintf(verdict_fd, "expected: %s\nhappened: ", expected);
  vdprintf(verdict_fd, happened, arguments);
  dprintf(verdict_fd, "\n%s", last_line);
  va_end(arguments);
  /* exit() finishes the trace, but only the main thread can be sure that nothing is running. */
  if (gettid() == getpid())
    exit(EXIT_FAILURE);
  _exit(EXIT_FAILURE);
}

/* At most 160 bytes of `text`, in quotes and on one line. */
static const char *quote(strm_buffer *to, const char *text) {
  strm_buffer_printf(to, "\"");
  for (int i = 0; *text != '\0' && i < 160; text++, i++)
    strm_buffer_printf(to, "%s", *text == '\n' ? "\\n" : (char[]){*text, '\0'});
  strm_buffer_printf(to, *text != '\0' ? "...\"" : "\"");
  return to->bytes;
}

void expect_text(const char *what, const char *got, const char *wanted, const char *advice) {
  if (strcmp(got, wanted) == 0)
    return;
  strm_buffer expected = {0}, happened = {0};
  strm_buffer_printf(&expected, "%s ", what);
  strm_buffer_printf(&happened, "%s ", what);
  fail(quote(&expected, wanted), "%s\n%s", quote(&happened, got), advice);
}
