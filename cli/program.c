/* Loads a program in the pipeline notation, from -e or from a file. */
#include "cli/program.h"

#include <elf.h>
#include <errno.h>

#include "strm.h"
#include "strm_buffer.h"
#include "viz/output.h"

/* Reads one byte more than the limit at most. Returns 0, or -1 after a message. */
static int read_program(const char *path, strm_buffer *text) {
  FILE *file = fopen(path, "re");
  if (file == NULL)
    return complain("cannot read %s: %s", path, strerror(errno));
  text->length =
      fread(strm_buffer_room(text, MAX_PROGRAM_BYTES + 1), 1, MAX_PROGRAM_BYTES + 1, file);
  int status = ferror(file) ? complain("cannot read %s: %s", path, strerror(errno)) : 0;
  fclose(file);
  return status;
}

static int is_c_program(const char *path, const strm_buffer *text) {
  return strcmp(strrchr(path, '.') ?: "", ".c") == 0 ||
         (text->length >= SELFMAG && memcmp(text->bytes, ELFMAG, SELFMAG) == 0);
}

struct program *load_program(const struct arguments *args) {
  const char *written = option_text(args, "eval"), *name = written ? "-e" : args->operands[0];
  if ((written != NULL) + args->count != 1)
    usage_error(args, "give one program: either -e PROGRAM or a FILE");
  strm_buffer text = {0};
  struct program *program = NULL;
  if (written != NULL)
    strm_buffer_add(&text, written, strlen(written));
  if (written != NULL || read_program(name, &text) == 0) {
    if (is_c_program(name, &text))
      complain("%s is not in the pipeline notation; %s", name,
               args->command->takes_program
                   ? "a C program, once built, goes after --, as in `-- ./program`"
                   : "build a C program with cc, and run it with STRM_TRACE=FILE");
    else if (text.length > MAX_PROGRAM_BYTES)
      complain("%s: a program may have 1 MiB at most", name);
    else
      program = program_compile(name, text.bytes, text.length);
  }
  strm_buffer_free(&text);
  return program;
}
