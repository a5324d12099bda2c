/* Makes starters: empties the functions that a lab names, and plants its faults. */
#include "labs/tool/starter.h"

#include <ctype.h>

#include "viz/output.h"

/* Puts `replacement` in place of the bytes from `first` up to `end`. */
static void splice_text(strm_buffer *text, const char *first, const char *end,
                        const char *replacement) {
  strm_buffer result = {0};
  strm_buffer_printf(&result, "%.*s%s%s", (int)(first - text->bytes), text->bytes, replacement,
                     end);
  strm_buffer_free(text);
  *text = result;
}

/* The source is laid out by clang-format. So a definition begins at the left edge, its head ends
 * with "{", and the next "}" at the left edge ends it. Returns the start of the body, or NULL. */
static const char *find_body(const char *text, const char *function) {
  size_t length = strlen(function);
  for (const char *at = text; (at = strstr(at + 1, function)) != NULL;) {
    const char *line = at, *head_end = at + strcspn(at, "{;");
    while (line > text && line[-1] != '\n')
      line--;
    if (isalpha((unsigned char)*line) && strchr(" *", at[-1]) && at[length] == '(' &&
        *head_end == '{')
      return head_end + 1;
  }
  return NULL;
}

/* The comment above a function often gives its answer away, so the task takes its place. */
static void remove_comment_above(strm_buffer *text, const char *body) {
  const char *comment = NULL, *blank = NULL;
  for (const char *at = text->bytes; (at = strstr(at + 1, "\n\n")) != NULL && at < body;)
    blank = at;
  if (blank != NULL && strncmp(comment = blank + 2, "/*", 2) == 0)
    splice_text(text, comment, strstr(comment, "*/\n") + 3, "");
}

static int empty_function(strm_buffer *text, const json_t *order, const char *source) {
  const char *name = text_at(order, "function"), *body = find_body(text->bytes, name);
  const char *end = body != NULL ? strstr(body, "\n}\n") : NULL;
  if (end == NULL)
    return complain("the course is out of date: %s does not define %s", source, name);
  strm_buffer stub = {0};
  strm_buffer_printf(&stub, "\n  /* TODO, %s */", text_at(order, "todo"));
  if (*text_at(order, "stub") != '\0')
    strm_buffer_printf(&stub, "\n  %s", text_at(order, "stub"));
  splice_text(text, body, end, stub.bytes);
  strm_buffer_free(&stub);
  remove_comment_above(text, find_body(text->bytes, name));
  return 0;
}

static int plant_fault(strm_buffer *text, const json_t *order, const char *source) {
  const char *right = text_at(order, "find"), *place = strstr(text->bytes, right);
  if (place == NULL || strstr(place + 1, right) != NULL)
    return complain("the course is out of date: %s does not have \"%s\" once", source, right);
  splice_text(text, place, place + strlen(right), text_at(order, "replace"));
  return 0;
}

int starter_make(const json_t *file, strm_buffer *text) {
  const char *source = text_at(file, *text_at(file, "starter") ? "starter" : "source");
  const char *cause = file_read(course_source(source).text, LARGEST_SOURCE, text);
  if (cause != NULL)
    return complain("cannot read %s: %s", course_source(source).text, cause);
  size_t i;
  const json_t *order;
  json_array_foreach (json_object_get(file, "empty"), i, order) {
    if (empty_function(text, order, source) != 0)
      return -1;
  }
  json_array_foreach (json_object_get(file, "plant"), i, order) {
    if (plant_fault(text, order, source) != 0)
      return -1;
  }
  return 0;
}
