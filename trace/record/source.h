/* The source text of a callback, which a trace keeps so that it stands alone. */
#ifndef STRM_RECORD_SOURCE_H
#define STRM_RECORD_SOURCE_H

#include "trace/format.h"

struct source {
  char text[TRACE_TEXT_BYTES];
  size_t length; /* of whole lines; 0 if the file cannot be read */
  int first_line;
};

/* Reads the function that begins at `line` of a C file, with the lines that lead up to it, such
 * as its comment. */
void source_read(struct source *source, const char *path, int line);

#endif
