/* Short cuts for a stage that is offered many lines as one string. They go by what the built-ins in
 * its block declare about themselves, and return 0, having done nothing, if that is not enough. */
#ifndef STRM_LANG_LINES_H
#define STRM_LANG_LINES_H

#include "lang/stages/stage.h"

/* If the block is a chain of KEEPS_LINES functions, calls each once for all the lines. */
int map_lines(struct stage *stage, strm_value *text);

/* If the block is a FINDS_PART function with a constant, calls it only for the lines that hold
 * that constant. */
int filter_lines(struct stage *stage, strm_value *text);

/* For a stage that pauses: takes all the lines as one batch, so that none has to be queued. */
int take_all_lines(struct stage *stage, strm_value *text);

#endif
