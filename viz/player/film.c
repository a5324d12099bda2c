/* Lists, tables and tracks, and the count of the bytes that they take. */
#include "viz/player/film.h"

#include <stdlib.h>
#include <string.h>

#include "viz/text.h"

#define COMPACT (JSON_COMPACT | JSON_ENCODE_ANY)

struct film film_new(void) {
  struct film film = {.root = json_object(), .indexes = json_object(), .cast = json_object()};
  film_text(&film, "");
  return film;
}

void film_free(struct film *film) {
  json_decref(film->root);
  json_decref(film->indexes);
  json_decref(film->cast);
}

/* A `<` is written as six bytes, so that no text can end the script element. */
static int count_bytes(const char *bytes, size_t length, void *film) {
  for (size_t i = 0; i < length; i++)
    ((struct film *)film)->bytes += bytes[i] == '<' ? strlen("\\u003c") : 1;
  return 0;
}

static void append(struct film *film, json_t *array, json_t *value) {
  json_dump_callback(value, count_bytes, film, COMPACT);
  film->bytes += strlen(",");
  json_array_append_new(array, value);
}

static json_t *member(json_t *object, const char *name, json_t *(*make)(void)) {
  if (json_object_get(object, name) == NULL)
    json_object_set_new(object, name, make());
  return json_object_get(object, name);
}

json_int_t film_append(struct film *film, const char *list, json_t *value) {
  json_t *array = member(film->root, list, json_array);
  append(film, array, value);
  return (json_int_t)json_array_size(array) - 1;
}

/* With NULL for `value`, the entry is the key itself. */
static json_int_t place_for(struct film *film, const char *table, const char *key, json_t *value) {
  json_t *index = member(film->indexes, table, json_object), *place = json_object_get(index, key);
  if (place == NULL) {
    place = json_integer(film_append(film, table, json_incref(value) ?: json_string(key)));
    json_object_set_new_nocheck(index, key, place);
  }
  return json_integer_value(place);
}

json_int_t film_intern(struct film *film, const char *table, json_t *value) {
  char *key = json_dumps(value, COMPACT);
  json_int_t place = place_for(film, table, key, value);
  free(key);
  json_decref(value);
  return place;
}

json_int_t film_text(struct film *film, const char *text) {
  return place_for(film, "texts", text, NULL);
}

void film_set(struct film *film, json_t *track, json_t *value) {
  size_t size = json_array_size(track);
  if (size > 0 && json_equal(json_array_get(track, size - 1), value)) {
    json_decref(value);
  } else if (size > 0 &&
             (size_t)json_integer_value(json_array_get(track, size - 2)) == film->moments) {
    json_array_set_new(track, size - 1, value);
  } else {
    append(film, track, json_integer((json_int_t)film->moments));
    append(film, track, value);
  }
}

json_t *film_line(const char *line, size_t length, const char *ending) {
  char safe[TEXT_ROOM(TRACE_TEXT_BYTES)], *to = safe;
  const char *end = line + (length < TRACE_TEXT_BYTES ? length : TRACE_TEXT_BYTES);
  if (end > line && end[-1] == '\r')
    end--;
  for (const char *tab; (tab = memchr(line, '\t', (size_t)(end - line))) != NULL; line = tab + 1) {
    size_t part = (size_t)(tab - line);
    to = stpcpy(strchr(text_safe(to, TEXT_ROOM(part), line, part), '\0'), "\t");
  }
  text_safe(to, TEXT_ROOM((size_t)(end - line)), line, (size_t)(end - line));
  return json_sprintf("%s%s", safe, ending);
}
