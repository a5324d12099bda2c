/* Open addressing with linear probing. A short string, the usual key, is hashed and compared as
 * three words, with no loop over its bytes. */
#include "lang/values/table.h"

#include "lang/values/words.h"

#define FIRST_BUCKETS 16
#define BUCKETS_PER_ENTRY 4 /* at least; a sparse table seldom needs a second probe */

struct bucket {
  uint32_t hash;
  uint32_t entry; /* from 1; 0 in an empty bucket */
};

ALWAYS_INLINE uint64_t mix(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The table's address differs from run to run, so no fixed input makes all keys collide. */
ALWAYS_INLINE uint32_t hash_words(const struct table *table, struct words key) {
  uint64_t seed = (uintptr_t)table * 0x9e3779b97f4a7c15;
  return mix(mix(key.word[0] ^ seed, key.word[1] ^ ~seed << 7) ^ key.word[2], 0xd6e8feb86659fd93);
}

static struct bucket *empty_bucket(const struct table *table, uint32_t hash) {
  size_t at = hash & table->mask;
  while (table->buckets[at].entry != 0)
    at = (at + 1) & table->mask;
  return &table->buckets[at];
}

static void grow(struct table *table) {
  struct bucket *old = table->buckets;
  size_t old_size = old == NULL ? 0 : table->mask + 1;
  size_t size = old == NULL ? FIRST_BUCKETS : 2 * old_size;
  table->buckets = strm_allocate(size * sizeof *old);
  table->mask = size - 1;
  table->entries = strm_reallocate(table->entries, size / BUCKETS_PER_ENTRY * sizeof(struct entry));
  for (size_t i = 0; i < old_size; i++)
    if (old[i].entry != 0)
      *empty_bucket(table, old[i].hash) = old[i];
  free(old);
}

static strm_value *add(struct table *table, const strm_value *key, uint32_t hash) {
  if (table->count == (table->mask + 1) / BUCKETS_PER_ENTRY)
    grow(table);
  struct entry *entry = &table->entries[table->count++];
  *empty_bucket(table, hash) = (struct bucket){hash, table->count};
  *entry = (struct entry){.key = strm_value_copy(key)};
  unpin(&entry->key);
  if (key->type == &strm_short_string_type)
    memcpy(&entry->key.as, words_of(key).word, sizeof(struct words));
  return &entry->value;
}

ALWAYS_INLINE int has_words(const strm_value *key, struct words words) {
  return key->type == &strm_short_string_type &&
         ((load_word(&key->as, 0) ^ words.word[0]) | (load_word(&key->as, 1) ^ words.word[1]) |
          (load_word(&key->as, 2) ^ words.word[2])) == 0;
}

/* A float that is whole equals an integer, so both go by that. is_whole() leaves out one float. */
ALWAYS_INLINE uint64_t hash_of(const strm_value *key) {
  int64_t whole;
  return is_whole(key, &whole) && whole != INT64_MIN ? (uint64_t)whole : strm_value_hash(key);
}

ALWAYS_INLINE int is_same(const strm_value *a, const strm_value *b) {
  return is_int(a) && is_int(b) ? a->as.integer == b->as.integer : equal_values(a, b);
}

ALWAYS_INLINE strm_value *find(struct table *table, const strm_value *key, int is_short,
                               int may_add) {
  struct words words = is_short ? words_of(key) : (struct words){{hash_of(key)}};
  uint32_t hash = hash_words(table, words);
  for (size_t at = hash; table->buckets != NULL; at++) {
    struct bucket bucket = table->buckets[at & table->mask];
    if (bucket.entry == 0)
      break;
    struct entry *entry = &table->entries[bucket.entry - 1];
    if (bucket.hash == hash &&
        (is_short ? has_words(&entry->key, words) : is_same(&entry->key, key)))
      return &entry->value;
  }
  return may_add ? add(table, key, hash) : NULL;
}

/* Equal strings must go the same way, however they are stored. */
static __attribute__((noinline)) strm_value *find_any(struct table *table, const strm_value *key,
                                                      int may_add) {
  if (!strm_is_string(key) || strm_string_length(key) > STRM_SHORT_STRING)
    return find(table, key, 0, may_add);
  strm_value shortened = strm_string(strm_string_bytes(key), strm_string_length(key));
  return find(table, &shortened, 1, may_add);
}

strm_value *table_at(struct table *table, const strm_value *key) {
  return find_any(table, key, 1);
}

strm_value *table_find(struct table *table, const strm_value *key) {
  return key->type == &strm_short_string_type ? find(table, key, 1, 0) : find_any(table, key, 0);
}

void table_free(struct table *table) {
  for (size_t i = 0; i < table->count; i++) {
    strm_value_drop(&table->entries[i].key);
    strm_value_drop(&table->entries[i].value);
  }
  free(table->entries);
  free(table->buckets);
  *table = (struct table){0};
}
