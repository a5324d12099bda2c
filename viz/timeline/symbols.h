/* How each kind of thing looks, in a lane and in the legend. */
#ifndef STRM_TIMELINE_SYMBOLS_H
#define STRM_TIMELINE_SYMBOLS_H

#include "viz/canvas.h"
#include "viz/palette.h"

enum symbol {
  SYMBOL_PUSH,
  SYMBOL_NUMBERED_PUSH,
  SYMBOL_LATE_PUSH,
  SYMBOL_CAUSE,
  SYMBOL_QUEUED,
  SYMBOL_RUN,
  SYMBOL_CALL,
  SYMBOL_SHARE,
  SYMBOL_HELD,
  SYMBOL_DROP,
  SYMBOL_SLEEP,
  SYMBOL_WAIT,
  SYMBOL_READY,
  SYMBOL_SUSPENDED,
  SYMBOL_WAKER,
  SYMBOL_PENDING,
  SYMBOL_POLLED,
  SYMBOL_FAIL,
  SYMBOL_CUT,
  SYMBOL_DEPTH,
  SYMBOL_DEPTH_RANGE,
  SYMBOLS,
};

/* A canvas that knows which symbols its legend must explain. */
struct sheet {
  struct canvas canvas;
  int is_used[SYMBOLS];
};

/* A line goes from the top left of `box` to its bottom right, a sign stands in its middle, and a
 * bar fills it. */
void symbol_draw(struct sheet *sheet, enum symbol symbol, struct box box,
                 const struct colour *colour);

/* Explains the symbols that were drawn, inside `area`, and returns how far down that went. */
double legend_draw(struct sheet *sheet, struct box area);

#endif
