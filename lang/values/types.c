/* The witness tables of arrays, blocks and streams. */
#include "lang/values/values.h"
#include "strm_net.h"

#define UNPIN_DEPTH 2

/* The payload of all three. */
struct pair {
  void *first, *second;
};

static void share_object(void *to, const void *from) {
  struct object *object = ((const struct pair *)from)->first;
  memcpy(to, from, sizeof(struct pair));
  if (object != NULL)
    object->owners++;
}

static void drop_object(void *payload) {
  struct object *object = ((struct pair *)payload)->first;
  if (object != NULL)
    object_drop(object);
}

static void share_stream(void *to, const void *from) {
  memcpy(to, from, sizeof(struct pair));
  strm_retain(((struct pair *)to)->first);
}

static void drop_stream(void *payload) {
  strm_release(((struct pair *)payload)->first);
}

#define PAIR_TYPE(name, copy, destroy)                                                             \
  { name, sizeof(struct pair), _Alignof(struct pair), STRM_INLINE, copy, destroy }

const strm_type array_type = PAIR_TYPE("array", share_object, drop_object);
const strm_type block_type = PAIR_TYPE("block", share_object, drop_object);
const strm_type stream_type = PAIR_TYPE("stream", share_stream, drop_stream);

static void print_array(const strm_value *array, strm_buffer *out) {
  show_value(array, SIZE_MAX, out);
}

static int compare_arrays(const strm_value *a, const strm_value *b) {
  const strm_value *culprits[2];
  return order_values(a, b, culprits);
}

static int compare_identity(const strm_value *a, const strm_value *b) {
  return memcmp(a->as.words, b->as.words, sizeof(struct pair)) == 0 ? 0 : STRM_UNORDERED;
}

static uint64_t hash_identity(const strm_value *value) {
  return (uintptr_t)value->as.words[0] ^ (uintptr_t)value->as.words[1];
}

const strm_protocol array_protocol = {"array", print_array, compare_arrays, hash_array};
const strm_protocol block_protocol = {"block", NULL, compare_identity, hash_identity};
const strm_protocol stream_protocol = {"stream", NULL, compare_identity, hash_identity};

const char *kind_of(const strm_value *value) {
  if (value->type == NULL)
    return "nil";
  if (value->type == &strm_bool_type)
    return value->as.integer ? "true" : "false";
  if (is_number(value))
    return "a number";
  if (strm_is_string(value))
    return "a string";
  if (is_array(value))
    return "an array";
  if (value->type == &strm_connection_type)
    return "a connection";
  return value->type == &block_type ? "a block" : "a stream";
}

static void unpin_within(strm_value *value, int depth) {
  if (value->type == &strm_slice_type) {
    const struct strm_slice *slice = &value->as.slice;
    if (slice->box->size / 4 > slice->length)
      put(value, strm_string(slice->bytes, slice->length));
  } else if (is_array(value) && depth > 0 && object_of(value)->size_class < POOL_COUNT) {
    for (size_t i = 0; i < object_of(value)->length; i++)
      unpin_within(&object_of(value)->items[i], depth - 1);
  }
}

void unpin(strm_value *value) {
  unpin_within(value, UNPIN_DEPTH);
}
