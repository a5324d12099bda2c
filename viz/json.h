/* Writes JSON piece by piece, for results that are too large to build as a tree first. */
#ifndef STRM_JSON_H
#define STRM_JSON_H

#include <stdint.h>
#include <stdio.h>

/* A string in quotes. Invalid UTF-8 becomes U+FFFD. Whatever is not printable is escaped, and so
 * is `<`: the result is safe on a terminal and inside <script>. */
void json_put_string(FILE *file, const char *bytes, size_t length);

/* Each of these writes `,"key":value`. A key is a short plain word. A NULL string is null. */
void json_put_number_member(FILE *file, const char *key, int64_t number);
void json_put_string_member(FILE *file, const char *key, const char *string);

/* Writes `,"key":`. */
void json_put_key(FILE *file, const char *key);

#endif
