/* Works on a run of lines without finding where each one ends. */
#include "lang/stages/lines.h"

#include "lang/text/scan.h"

/* Whether the block only passes its item through built-ins that all have `flag`. */
static int is_chain_of(const struct function *function, unsigned flag) {
  if (function->parameters.count != 1)
    return 0;
  const struct reg *item = function->parameters.items[0];
  const struct instruction *at = function->code;
  for (; at->op == OP_BUILTIN && at->builtin->flags & flag && at->a == item; at++)
    if ((item = at->to)->function != function)
      return 0;
  return at->op == OP_RETURN && at->a == item;
}

int map_lines(struct stage *stage, strm_value *text) {
  if (!is_chain_of(function_of(&stage->block), KEEPS_LINES))
    return 0;
  strm_value result;
  struct tray tray = {.out = &result, .full = &result + 1, .block = &stage->block};
  machine_call(&tray, text, NULL);
  strm_emit_lines(stage->strm, &result);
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
  const strm_value *part = needed_part(function_of(&stage->block));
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
    lines[count++] = strm_substring(text, start - first, at - start);
    if (count == TRAY_ITEMS) {
      stage_take(stage, lines, count);
      count = 0;
    }
  }
  if (count > 0)
    stage_take(stage, lines, count);
  return 1;
}
