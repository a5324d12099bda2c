/* The words on a picture: phrases that are cut or wrapped to fit, and the heading that says which
 * run, and which part of it, a picture shows. */
#ifndef STRM_CAPTION_H
#define STRM_CAPTION_H

#include "viz/phrase.h"

/* Colours that are no stream's. */
#define INK "#222222"
#define INK_FAINT "#666666"
#define INK_ALARM "#b00020"

/* As "1 push" or "1,024 pushes". */
struct phrase counted_pushes(uint64_t count);

/* The text of the latest event, made safe. */
struct phrase event_text(const struct replay_event *event);

/* The first line of why a stream failed by itself. */
struct phrase failure_cause(const struct replay_stream *stream);

/* As "37%", or "<1%" for a part that is not nothing. */
struct phrase percent(uint64_t part, uint64_t whole);

/* Safe `text` in at most `columns` columns. "…" replaces its middle, since names often differ
 * only at the end. */
struct phrase clipped(const char *text, int columns);

/* Takes one line of at most `columns` columns off the front of safe `*text`, at a space if there
 * is one. With `is_last`, it takes all that is left, and clips it. */
struct phrase take_line(const char **text, int columns, int is_last);

/* As "upper on the reference engine, steps 5 to 9 of 11". */
struct phrase run_title(const struct replay *r);

/* As "Partial trace: the program was killed". Empty if the trace is complete. */
struct phrase partial_notice(const struct replay *r);

#endif
