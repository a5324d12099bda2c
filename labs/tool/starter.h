/* A starter is cut from the real source file, so there is no second copy to drift. */
#ifndef STRM_LAB_STARTER_H
#define STRM_LAB_STARTER_H

#include "labs/tool/course.h"

/* Puts the starter for one of lab->files in the empty buffer. Returns 0, or -1 after a message. */
int starter_make(const json_t *file, strm_buffer *text);

#endif
