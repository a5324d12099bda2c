/* One job in each of the four styles: what does it cost to wait in that way? */
#ifndef STRM_REPORTS_STYLES_H
#define STRM_REPORTS_STYLES_H

#include "viz/scores.h"

struct style_trial {
  char *command; /* the path of the strm command */
  const char *engine;
  int runs;
  double seconds; /* the limit for each */
};

/* Runs `strm rally` many times, and fills in `scores`. Returns false, after a message, if there
 * is nothing to show. It leaves standard input at /dev/null. */
bool compare_styles(const struct style_trial *trial, struct scores *scores);

#endif
