/* Fuzzes the notation: parses, resolves and compiles a program, and lists and draws its machines.
 * It never runs one, since a program can open files and sockets. */
#include "tests/fuzz/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  set_input(INPUT, data, size);
  if (drive("machine INPUT", FORM_TEXT) == 0)
    drive("machine --format dot INPUT", FORM_TEXT);
  return 0;
}
