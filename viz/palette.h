/* The colours of streams: the same in every view, and distinct to colour-blind readers. */
#ifndef STRM_PALETTE_H
#define STRM_PALETTE_H

#include <stdint.h>

#define PALETTE_SIZE 7

struct colour {
  const char *strong;   /* "#rrggbb", for lines and bars */
  const char *pale;     /* the same hue, to go behind black text */
  const char *terminal; /* the escape sequence that starts it */
};

#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_DIM "\033[2m"
#define TERMINAL_PLAIN "\033[0m"

/* Colours repeat after PALETTE_SIZE streams. STRM_NO_STREAM gets grey, which also serves for the
 * I/O thread, the loop and set-up. */
const struct colour *stream_colour(uint32_t stream);

#endif
