/* A failure travels downstream with the close of the stream that failed. This file decides when
 * it is reported: at once, unless a `take` further on may turn out not to need the bad item. */
#ifndef STRM_FAILURE_H
#define STRM_FAILURE_H

#include <stdbool.h>

#include "strm.h"

/* Notes that `strm` has failed, unless it has already. `text`, its report, is copied. */
void strm_failure_begin(strm_stream *strm, const char *text);

/* Hands the failure of `src`, which has closed, to a receiver that should share it. */
void strm_failure_pass(strm_stream *src, strm_stream *dst);

/* `strm` has taken all its input and found a source's failure at the end. */
void strm_failure_arrive(strm_stream *strm);

/* `strm` no longer carries a failure. The last to do so frees it. */
void strm_failure_forget(strm_stream *strm);

/* How many failures have counted since the last call. */
unsigned strm_failures_take_count(void);

#endif
