/* When the loop runs dry, streams may still be open: a producer just stopped, or a cycle keeps
 * itself fed. They are closed from the top of the graph down, so that nothing is lost. */
#ifndef STRM_DRY_H
#define STRM_DRY_H

#include "strm.h"

/* Returns the oldest stream that nothing open feeds from outside its own cycle, or NULL if every
 * stream has closed. */
strm_stream *strm_first_to_close(void);

#endif
