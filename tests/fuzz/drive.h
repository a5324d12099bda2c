/* What the fuzzers share: running a `strm` command in this process, on bytes in memory. */
#ifndef STRM_FUZZ_DRIVE_H
#define STRM_FUZZ_DRIVE_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer calls this with each input. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum form {
  FORM_TEXT, /* UTF-8 with no control byte but the newline */
  FORM_JSON, /* that, and JSON values one after another */
  FORM_PAGE, /* that, and a web page whose data holds no markup */
};

enum input {
  INPUT,
  OTHER,
};

/* Replaces the contents of the file that the word INPUT, or OTHER, stands for. */
void set_input(enum input which, const void *bytes, size_t size);

/* Runs `line`, words with one space between them, as "log --queue INPUT". Returns its exit status.
 * Aborts if that is 0 and what it printed does not have the form, or if it fails in silence. In
 * place of a picture, a command prints the script that would draw it. */
int drive(const char *line, enum form form);

#endif
