/* The phrases that the reports of `strm compare` and `strm explore` share. All are safe text. */
#ifndef STRM_WORDING_H
#define STRM_WORDING_H

#include "strm_buffer.h"
#include "variants/runner/subject.h"

/* Each appends to `text`, and leaves a NUL after it. */

/* As: line 3 is "b\n", not "c\n" */
void word_difference(strm_buffer *text, const struct difference *difference);

/* The first `most` lines of `head`, each after `prefix` and with a newline; then one that holds
 * "…" if there was more. */
void word_head(strm_buffer *text, const char *prefix, const struct head *head, int most);

/* `word` as a shell needs it, in order to take it as one word and do nothing with it. */
void word_for_shell(strm_buffer *text, const char *word);

#endif
