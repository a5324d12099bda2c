/* The film: all that the page needs to draw a window of a run, as JSON. page/film.js reads it.
 *
 * A film is a row of moments, one for each sentence. Whatever changes is a track, which lists the
 * moments at which it takes a new value. So the page can show any moment without replaying the
 * ones before it. Texts, and other things that repeat, stand once in a table. */
#ifndef STRM_FILM_H
#define STRM_FILM_H

#include <jansson.h>
#include <stdint.h>

struct film {
  json_t *root;    /* what the page gets */
  json_t *indexes; /* for each table, where each of its entries stands */
  json_t *cast;    /* the streams, edges and tasks that it has so far, by key */
  size_t moments;  /* so far; a track that is set now changes at the next one */
  size_t bytes;    /* about how long the JSON is */
};

struct film film_new(void);
void film_free(struct film *film);

/* Every function takes over the JSON values that it is given. */

/* Appends to the list of that name, and returns the place. */
json_int_t film_append(struct film *film, const char *list, json_t *value);

/* As film_append(), unless the table already has an equal entry. */
json_int_t film_intern(struct film *film, const char *table, json_t *value);

/* The place of a safe text in the table of texts. That of "" is 0. */
json_int_t film_text(struct film *film, const char *text);

/* A track is a JSON array: moment, value, moment, value, ... It begins empty.
 * This gives it a value from the next moment on. */
void film_set(struct film *film, json_t *track, json_t *value);

/* A line of source or output as a safe string, with `ending` after it. Tabs stay as they are, and
 * the return of a CRLF goes. */
json_t *film_line(const char *line, size_t length, const char *ending);

#endif
