/* Closing, as the loop and the I/O code see it. */
#ifndef STRM_CLOSE_H
#define STRM_CLOSE_H

#include <stdbool.h>

#include "strm.h"

/* Something that a stream has outside the core, such as a wait, and that must end with it. */
struct strm_cleanup {
  void (*cancel)(struct strm_cleanup *self); /* stop waiting; may be NULL */
  void (*free)(struct strm_cleanup *self);   /* the stream has closed for good */
  struct strm_cleanup *next;
};

void strm_add_cleanup(strm_stream *strm, struct strm_cleanup *cleanup);

/* Lets `dst` know that `src` has closed, and how. */
void strm_tell_closed(strm_stream *src, strm_stream *dst);

/* The task that traces call strm_close: the stream's last source has closed. */
void strm_sources_closed(strm_stream *strm);

/* Takes a closing stream as far as it can go, now that one of its tasks has ended. */
void strm_close_if_done(strm_stream *strm);

/* Closes each source of a closed stream that no longer leads to an open end of the graph. This
 * waits until a task ends, so that no stream is closed under its own callback. */
void strm_close_unwanted(void);
bool strm_has_unwanted(void);

/* With nothing left to run or wait for, closes one stream. Returns false if all have closed. */
bool strm_close_when_dry(void);

#endif
