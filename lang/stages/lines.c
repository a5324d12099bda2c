/* Works on a run of lines without finding where each one ends. */
#include "lang/stages/lines.h"

#include "lang/text/strings.h"

/* Whether the block only passes its item through built-ins that all have `flag`. */
static int is_chain_of(const struct function *function, unsigned flag) {
  if (function->parameters.count != 1)
    return 0;
  const struct reg *item = function->parameters.items[0];
  const struct instruction *at = function->code;
  for (; at->op == OP_BUILTIN && at->builtin->flags & flag && at->a == item; at++)
    if ((item = at->to)->function != function)
      return 0;
  return (at->op == OP_RETURN || at->op == OP_RETURN_SCALAR) && at->a == item;
}

int map_lines(struct stage *stage, strm_value *text) {
  if (!is_chain_of(stage->block.function, KEEPS_LINES))
    return 0;
  /* As a temporary, the text is theirs to change in place. */
  struct reg all = {.value = strm_value_move(text), .kind = REG_TEMPORARY};
  for (const struct instruction *at = stage->block.function->code; at->op != OP_RETURN; at++)
    at->run(&(struct instruction){OP_BUILTIN, 1, .to = &all, .a = &all, .builtin = at->builtin});
  strm_emit_lines(stage->strm, &all.value);
  return 1;
}

/* The string that every line must hold to pass, or NULL. */
static const strm_value *needed_part(const struct function *function) {
  if (function->length != 2 || !is_chain_of(function, FINDS_PART))
    return NULL;
  const struct reg *part = function->code->b;
  return part->kind == REG_CONSTANT && strm_is_string(&part->value) ? &part->value : NULL;
}

int filter_lines(struct stage *stage, strm_value *text) {
  const strm_value *part = needed_part(stage->block.function);
  if (part == NULL)
    return 0;
  strm_stream *strm = stage->strm;
  const char *first = strm_string_bytes(text), *end = first + strm_string_length(text);
  strm_value lines[TRAY_ITEMS];
  size_t count = 0;
  for (const char *at = first, *found; at < end && strm_is_open(strm); at++) {
    if ((found = scan.find(at, end - at, strm_string_bytes(part), strm_string_length(part))) ==
        NULL)
      break;
    const char *before = memrchr(at, '\n', found - at), *start = before != NULL ? before + 1 : at;
    at = memchr(found, '\n', end - found);
    cut_string(&lines[count++], text, start, at - start);
    if (count == TRAY_ITEMS) {
      stage_take(stage, lines, count);
      count = 0;
    }
  }
  if (count > 0)
    stage_take(stage, lines, count);
  return 1;
}

int take_all_lines(struct stage *stage, strm_value *text) {
  const char *at = strm_string_bytes(text), *end = at + strm_string_length(text);
  size_t count = scan.count(at, end - at, '\n');
  strm_value *lines = strm_reallocate(NULL, count * sizeof *lines);
  for (size_t i = 0; i < count; i++) {
    const char *newline = memchr(at, '\n', end - at);
    cut_string(&lines[i], text, at, newline - at);
    at = newline + 1;
  }
  stage_take(stage, lines, count);
  free(lines);
  return 1;
}
