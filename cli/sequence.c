/* strm sequence: who pushes what to whom. */
#include "viz/sequence/sequence.h"
#include "cli/view.h"

/* Unless --to asks for more, a picture stops at what can be read on a few pages. */
enum {
  USUAL_PICTURE_ROWS = 150,
  MOST_ROWS = 700,
};

static int show(struct replay *r, struct output *out, const struct arguments *args) {
  bool is_mermaid = output_is(out, "mmd");
  size_t most_rows = is_mermaid || option_text(args, "to") != NULL ? MOST_ROWS : USUAL_PICTURE_ROWS;
  struct sequence sequence;
  int status = sequence_read(&sequence, r, most_rows);
  if (status == 0 && is_mermaid)
    sequence_write_mermaid(&sequence, out->file);
  else if (status == 0)
    status = sequence_draw(&sequence, out);
  sequence_free(&sequence);
  return status;
}

static int run(const struct arguments *args) {
  return show_trace(args, show);
}

static const struct command_option options[] = {
    OPTION_FROM, OPTION_TO, OPTION_FORMAT("mmd|svg|png|pdf"), OPTION_OUTPUT, {0}};

COMMAND(.name = "sequence", .summary = "draw who pushes what to whom", .operands = "TRACE",
        .least = 1, .most = 1, .options = options,
        .details = "A sequence diagram has a lane for each stream, an arrow for each push and a "
                   "bar for each task that runs. Without -o it is written as Mermaid. Of a long "
                   "run it shows the first steps of the window, and says which.",
        .example = "strm sequence run.trace -o run.svg\nstrm sequence --from 5 --to 8 run.trace",
        .run = run)
