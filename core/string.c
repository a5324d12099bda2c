/* Strings. A short one lies in the container; any other is a slice of a box, which many strings
 * may share. They are two types, with one protocol. */
#include "strm_value.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "trace/hook.h"

static void copy_slice(void *to, const void *from) {
  struct strm_slice *slice = to;
  *slice = *(const struct strm_slice *)from;
  strm_box_share(slice->box);
}

static void destroy_slice(void *payload) {
  strm_box_drop(((struct strm_slice *)payload)->box);
}

const strm_type strm_short_string_type = {"string", STRM_SHORT_STRING + 1, 1, STRM_TRIVIAL, NULL,
                                          NULL};
const strm_type strm_slice_type = {
    "string", sizeof(struct strm_slice), _Alignof(void *), STRM_INLINE, copy_slice, destroy_slice};

/* Takes over one of the box's owners. */
static strm_value slice_of(strm_box *box, const char *bytes, size_t length) {
  return (strm_value){{.slice = {bytes, length, box}}, &strm_slice_type, &strm_string_protocol};
}

strm_value strm_string(const char *bytes, size_t length) {
  if (length > STRM_SHORT_STRING) {
    strm_box *box = strm_box_new(length, "string");
    return slice_of(box, memcpy(box->bytes, bytes, length), length);
  }
  strm_value string = {.type = &strm_short_string_type, .protocol = &strm_string_protocol};
  if (length > 0)
    memcpy(string.as.small.bytes, bytes, length);
  string.as.small.length = length;
  return string;
}

strm_value strm_string_in(strm_box *box, const char *bytes, size_t length) {
  if (length <= STRM_SHORT_STRING)
    return strm_string(bytes, length);
  return slice_of(strm_box_share(box), bytes, length);
}

strm_value strm_substring(const strm_value *string, size_t start, size_t length) {
  const char *bytes = strm_string_bytes(string) + start;
  if (string->type == &strm_slice_type)
    return strm_string_in(string->as.slice.box, bytes, length);
  return strm_string(bytes, length);
}

char *strm_string_write(strm_value *string) {
  if (string->type == &strm_slice_type && string->as.slice.box->owners > 1) {
    struct strm_slice shared = string->as.slice;
    strm_box_counts.copied++;
    TRACE(COPY, .size = shared.length, .text = "string", .length = strlen("string"));
    *string = strm_string(shared.bytes, shared.length);
    strm_box_drop(shared.box);
  }
  return (char *)strm_string_bytes(string);
}

static void print_string(const strm_value *string, strm_buffer *out) {
  strm_buffer_add(out, strm_string_bytes(string), strm_string_length(string));
}

static int compare_strings(const strm_value *a, const strm_value *b) {
  size_t a_length = strm_string_length(a), b_length = strm_string_length(b);
  int order =
      memcmp(strm_string_bytes(a), strm_string_bytes(b), a_length < b_length ? a_length : b_length);
  if (order != 0)
    return order < 0 ? -1 : 1;
  return (a_length > b_length) - (a_length < b_length);
}

static uint64_t hash_string(const strm_value *string) {
  return XXH3_64bits(strm_string_bytes(string), strm_string_length(string));
}

const strm_protocol strm_string_protocol = {"string", print_string, compare_strings, hash_string};
