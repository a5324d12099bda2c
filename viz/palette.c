/* The palette of Okabe and Ito, in an order that keeps neighbours far apart. */
#include "viz/palette.h"

#include "strm_trace.h"

static const struct colour colours[PALETTE_SIZE] = {
    {"#0072b2", "#c4dfee", "\033[38;5;32m"},  /* blue */
    {"#e69f00", "#f9e7bf", "\033[38;5;172m"}, /* orange */
    {"#009e73", "#bfe7dc", "\033[38;5;36m"},  /* bluish green */
    {"#cc79a7", "#f2dde9", "\033[38;5;175m"}, /* reddish purple */
    {"#56b4e9", "#dff1fb", "\033[38;5;74m"},  /* sky blue */
    {"#d55e00", "#f5d2b8", "\033[38;5;166m"}, /* vermilion */
    {"#c9bd1f", "#faf6c6", "\033[38;5;142m"}, /* yellow, darkened to show on white */
};

static const struct colour grey = {"#6b6b6b", "#e6e6e6", "\033[38;5;244m"};

const struct colour *stream_colour(uint32_t stream) {
  return stream == STRM_NO_STREAM ? &grey : &colours[stream % PALETTE_SIZE];
}
