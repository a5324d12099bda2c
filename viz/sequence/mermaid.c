/* A sequence diagram as Mermaid source. */
#include "viz/sequence/sequence.h"

#include <inttypes.h>
#include <string.h>

/* Writes safe text and ends the line. Whatever could mean something to Mermaid, or to the HTML,
 * Markdown or TeX in its labels, becomes an entity code. So does `\`, as `\n` breaks the line. */
static void write_text(const char *text, FILE *file) {
  if (text[strspn(text, " ")] == '\0')
    fputs("#160;", file);
  for (const char *at = text; *at != '\0'; at++) {
    bool is_after_number = at > text && at[-1] >= '0' && at[-1] <= '9' && at[1] == ' ';
    if (strchr("#;<>&%$`{}[]*~@\\", *at) != NULL || (*at == ':' && !is_after_number))
      fprintf(file, "#%d;", *at);
    else
      fputc(*at, file);
  }
  fputc('\n', file);
}

static void write_banner(const struct sequence *sequence, const char *text, FILE *file) {
  fprintf(file, "  Note over s%d", sequence->order[0]);
  if (sequence->lane_count > 1)
    fprintf(file, ",s%d", sequence->order[sequence->lane_count - 1]);
  fputs(": ", file);
  write_text(text, file);
}

static void write_row(const struct sequence *sequence, const struct row *row, FILE *file) {
  static const char *const arrows[] = {[ROW_CALL] = "->>+", [ROW_PUSH] = "-)", [ROW_WAIT] = "--)"};
  switch (row->kind) {
  case ROW_EXEC:
    fprintf(file, "  activate s%d\n  Note over s%d: step %" PRIu64 ", ", row->to, row->to,
            row->step);
    break;
  case ROW_RETURN:
    fprintf(file, "  deactivate s%d\n", row->to);
    return;
  case ROW_BANNER:
    write_banner(sequence, row->text.text, file);
    return;
  case ROW_NOTE:
    fprintf(file, "  Note right of s%d: ", row->to);
    break;
  default:
    fprintf(file, "  s%d%ss%d: ", row->from, arrows[row->kind], row->to);
  }
  write_text(row->text.text, file);
}

void sequence_write_mermaid(const struct sequence *sequence, FILE *file) {
  fputs("sequenceDiagram\n  title ", file);
  write_text(sequence->title.text, file);
  for (int i = 0; i < sequence->lane_count; i++) {
    fprintf(file, "  participant s%d as ", sequence->order[i]);
    write_text(lane_label(&sequence->lanes[sequence->order[i]]).text, file);
  }
  for (size_t i = 0; i < sequence->caveat_count; i++)
    write_banner(sequence, sequence->caveats[i].text, file);
  for (size_t i = 0; i < sequence->row_count; i++)
    write_row(sequence, &sequence->rows[i], file);
}
