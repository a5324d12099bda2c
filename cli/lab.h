/* What the `strm lab` commands share. */
#ifndef STRM_CLI_LAB_H
#define STRM_CLI_LAB_H

#include "cli/command.h"
#include "labs/tool/course.h"

/* The lab that `word` names, which may be a path to its folder. An unknown one is wrong usage. */
const struct lab *lab_argument(const struct arguments *args, const char *word);

#endif
