/* What the commands that show a trace share: their options, and opening trace and output. */
#ifndef STRM_CLI_VIEW_H
#define STRM_CLI_VIEW_H

#include "cli/command.h"
#include "trace/replay.h"
#include "viz/output.h"

/* Rows for a table of options. `formats` is as "dot|svg|png": the first is for standard output. */
#define OPTION_FROM                                                                                \
  { "from", 0, "STEP", "begin at this step (one step is one exec; set-up is step 0)" }
#define OPTION_TO                                                                                  \
  { "to", 0, "STEP", "end with this step" }
#define OPTION_STEP                                                                                \
  { "step", 0, "STEP", "show just this step" }
#define OPTION_OUTPUT                                                                              \
  { "output", 'o', "FILE", "write to FILE, in the format that its extension names" }
#define OPTION_FORMAT(formats)                                                                     \
  { "format", 0, formats, "write this format, whatever the file is called" }

/* Opens the trace that an operand names, with the window that --from, --to or --step give.
 * Returns NULL after a message. */
struct replay *open_trace(const struct arguments *args, int operand);

/* Opens -o FILE or standard output, which must be none of the operands. If the command has
 * OPTION_FORMAT, out->format is --format, or else the extension, or else the first format; an
 * extension that is none of them is wrong usage. Returns 0, or -1 after a message. */
int open_output(const struct arguments *args, struct output *out);

/* All of a command that shows its one operand. `show` returns 0, or -1 after a message; the
 * output is kept only if all went well. Returns the exit status. */
int show_trace(const struct arguments *args,
               int (*show)(struct replay *r, struct output *out, const struct arguments *args));

#endif
