/* A hash table from values to values, which remembers the order in which keys came. */
#ifndef STRM_LANG_TABLE_H
#define STRM_LANG_TABLE_H

#include "lang/values/values.h"

struct entry {
  strm_value key, value;
};

/* All zero bytes is an empty table. */
struct table {
  struct entry *entries; /* oldest first */
  size_t count;
  struct bucket *buckets;
  size_t mask; /* one less than the number of buckets */
};

/* Returns the value of `key`, first adding a copy of the key, with nil, if it is new. The pointer
 * lasts until the next key is added. */
strm_value *table_at(struct table *table, const strm_value *key);

/* The same, but it returns NULL for a key that is new. */
strm_value *table_find(struct table *table, const strm_value *key);

/* Drops all keys and values, and leaves the table empty. */
void table_free(struct table *table);

#endif
