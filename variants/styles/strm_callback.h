/* Callbacks: a stage keeps its place by hand, in strm->data, and waits by returning.
 *
 * It needs nothing but strm_stage.h. The runtime cannot tell such a wait from any other return, so
 * a stage that wants it shown in traces and pictures says so. These calls have no other effect. */
#ifndef STRM_CALLBACK_H
#define STRM_CALLBACK_H

#include "strm_stage.h"

/* `awaited` is a few words, such as "the second line". */
void strm_mark_suspend(const strm_stream *strm, const char *awaited);
void strm_mark_resume(const strm_stream *strm);

#endif
