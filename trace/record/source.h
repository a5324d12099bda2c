/* The source text of a callback, which a trace keeps so that it stands alone. */
#ifndef STRM_RECORD_SOURCE_H
#define STRM_RECORD_SOURCE_H

#include "trace/format.h"
#include "trace/record/funcs.h"

struct source {
  char text[TRACE_TEXT_BYTES];
  size_t length; /* of whole lines; 0 if the file cannot be read */
  int first_line;
};

/* Reads the definition of a callback that has a `file`, with the lines that lead up to it, such as
 * its comment. */
void source_read(struct source *source, const struct known_func *func);

#endif
