/* length, reverse, trim, join, string, and the three that look for a part. */
#include "lang/text/strings.h"

#include "lang/builtins.h"
#include "lang/values/words.h"

static strm_buffer scratch;

ALWAYS_INLINE size_t count_characters(const strm_value *string) {
  struct text text = text_of(string);
  if (string->type == &strm_short_string_type) {
    struct words words = words_of(string);
    if (((words.word[0] | words.word[1] | words.word[2]) & 0x8080808080808080) == 0)
      return text.length;
  }
  return scan.characters(text.bytes, text.length);
}

ALWAYS_INLINE int need_string_or_array(const struct instruction *pc) {
  return strm_is_string(A) || is_array(A) ||
         throw_needs(pc->builtin->name, "a string or an array", A);
}

static int length(const struct instruction *pc) {
  if (!need_string_or_array(pc))
    return 0;
  put_int(TO, (int64_t)(is_array(A) ? object_of(A)->length : count_characters(A)));
  return 1;
}

static strm_value reversed_array(const struct object *array) {
  struct object *reversed = object_new(array->length);
  for (size_t i = 0; i < array->length; i++)
    copy_to(&reversed->items[i], &array->items[array->length - 1 - i]);
  return array_value(reversed);
}

static strm_value reversed_string(struct text text) {
  strm_value reversed;
  char *to = begin_string(&reversed, text.length) + text.length;
  size_t at = 0, ascii = scan.ascii_length(text.bytes, text.length);
  for (uint64_t word; at + sizeof word <= ascii; at += sizeof word) {
    memcpy(&word, text.bytes + at, sizeof word);
    word = __builtin_bswap64(word);
    memcpy(to -= sizeof word, &word, sizeof word);
  }
  while (at < text.length) {
    size_t size = character_size(text.bytes + at, text.length - at);
    to -= size;
    for (size_t i = 0; i < size; i++)
      to[i] = text.bytes[at++];
  }
  return reversed;
}

static int reverse(const struct instruction *pc) {
  if (!need_string_or_array(pc))
    return 0;
  put(TO, is_array(A) ? reversed_array(object_of(A)) : reversed_string(text_of(A)));
  return 1;
}

static int trim(const struct instruction *pc) {
  if (!need_string(pc, A))
    return 0;
  struct text text = trimmed(text_of(A));
  strm_value result;
  cut_string(&result, A, text.bytes, text.length);
  put_moved(TO, &result);
  return 1;
}

static int put_scratch(strm_value *to) {
  strm_value result;
  copy_string(&result, scratch.bytes, scratch.length);
  put_moved(to, &result);
  return 1;
}

static int join(const struct instruction *pc) {
  if (!is_array(A))
    return throw_needs("join", "an array", A);
  if (pc->count > 1 && !need_string(pc, B))
    return 0;
  const struct object *array = object_of(A);
  scratch.length = 0;
  for (size_t i = 0; i < array->length; i++) {
    if (i > 0 && pc->count > 1)
      strm_buffer_add(&scratch, strm_string_bytes(B), strm_string_length(B));
    if (strm_is_string(&array->items[i]))
      strm_buffer_add(&scratch, strm_string_bytes(&array->items[i]),
                      strm_string_length(&array->items[i]));
    else
      print_value(&array->items[i], &scratch);
  }
  return put_scratch(TO);
}

static int string(const struct instruction *pc) {
  if (strm_is_string(A)) {
    put_copy(TO, A);
    return 1;
  }
  scratch.length = 0;
  print_value(A, &scratch);
  return put_scratch(TO);
}

static int has_item(const struct object *array, const strm_value *item) {
  for (size_t i = 0; i < array->length; i++)
    if (equal_values(&array->items[i], item))
      return 1;
  return 0;
}

static int contains(const struct instruction *pc) {
  if (is_array(A)) {
    put_bool(TO, has_item(object_of(A), B));
    return 1;
  }
  if (!need_string_or_array(pc) || !need_string(pc, B))
    return 0;
  struct text text = text_of(A), part = text_of(B);
  put_bool(TO, scan.find(text.bytes, text.length, part.bytes, part.length) != NULL);
  return 1;
}

static int has_at_edge(const struct instruction *pc, int is_end) {
  if (!need_string(pc, A) || !need_string(pc, B))
    return 0;
  struct text text = text_of(A), part = text_of(B);
  put_bool(TO, text.length >= part.length &&
                   memcmp(text.bytes + (is_end ? text.length - part.length : 0), part.bytes,
                          part.length) == 0);
  return 1;
}

static int starts_with(const struct instruction *pc) {
  return has_at_edge(pc, 0);
}

static int ends_with(const struct instruction *pc) {
  return has_at_edge(pc, 1);
}

const struct builtin string_builtins[] = {
    {"length", 1, 1, length, .flags = GIVES_SCALAR | IS_LENGTH},
    {"reverse", 1, 1, .run = reverse},
    {"trim", 1, 1, .run = trim},
    {"join", 1, 2, .run = join},
    {"string", 1, 1, .run = string},
    {"contains", 2, 2, contains, .flags = GIVES_SCALAR | FINDS_PART},
    {"starts_with", 2, 2, starts_with, .flags = GIVES_SCALAR | FINDS_PART},
    {"ends_with", 2, 2, ends_with, .flags = GIVES_SCALAR | FINDS_PART},
    {0},
};
