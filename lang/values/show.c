/* Writes values as a program would: [1, "a", nil]. */
#include <unictype.h>
#include <unistr.h>

#include "lang/values/values.h"

/* An array whose "]" is still to come. */
struct open_array {
  const struct object *object;
  size_t next;
};

static void add(strm_buffer *out, const char *text) {
  strm_buffer_add(out, text, strlen(text));
}

static void add_escape(unsigned char byte, strm_buffer *out) {
  static const char plain[] = "\n\t\r\"\\", letters[] = "ntr\"\\";
  const char *found = memchr(plain, byte, sizeof plain - 1);
  if (found != NULL)
    strm_buffer_printf(out, "\\%c", letters[found - plain]);
  else
    strm_buffer_printf(out, "\\x%02x", byte);
}

void show_text(const char *bytes, size_t length, strm_buffer *out) {
  for (size_t at = 0; at < length;) {
    ucs4_t code;
    int size = u8_mbtoucr(&code, (const uint8_t *)bytes + at, length - at);
    if (size < 0 || uc_is_cntrl(code) || uc_is_property_bidi_control(code)) {
      add_escape(bytes[at++], out);
    } else {
      strm_buffer_add(out, bytes + at, size);
      at += size;
    }
  }
}

static void add_quoted(const char *bytes, size_t length, strm_buffer *out) {
  size_t start = 0;
  add(out, "\"");
  for (size_t at = 0; at < length; at++) {
    unsigned char byte = bytes[at];
    if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f)
      continue;
    strm_buffer_add(out, bytes + start, at - start);
    add_escape(byte, out);
    start = at + 1;
  }
  strm_buffer_add(out, bytes + start, length - start);
  add(out, "\"");
}

void print_value(const strm_value *value, strm_buffer *out) {
  if (value->type == NULL)
    add(out, "nil");
  else
    strm_value_print(value, out);
}

static void add_single(const strm_value *value, size_t most, strm_buffer *out) {
  if (strm_is_string(value)) {
    size_t length = strm_string_length(value);
    add_quoted(strm_string_bytes(value), length < most ? length : most, out);
  } else {
    print_value(value, out);
  }
}

/* Writes the brackets and the comma before the next value, and returns that, or NULL at the end. */
static const strm_value *advance(struct open_array *inner, strm_buffer *outer, strm_buffer *out) {
  while (inner->object != NULL && inner->next == inner->object->length) {
    add(out, "]");
    inner->object = NULL;
    if (outer->length > 0) {
      outer->length -= sizeof *inner;
      memcpy(inner, outer->bytes + outer->length, sizeof *inner);
    }
  }
  if (inner->object == NULL)
    return NULL;
  if (inner->next > 0)
    add(out, ", ");
  return &inner->object->items[inner->next++];
}

void show_value(const strm_value *value, size_t most, strm_buffer *out) {
  struct open_array inner = {0};
  strm_buffer outer = {0}; /* a stack of the open arrays round `inner` */
  size_t start = out->length;
  for (; value != NULL && out->length - start <= most; value = advance(&inner, &outer, out)) {
    if (!is_array(value)) {
      add_single(value, most, out);
      continue;
    }
    if (inner.object != NULL)
      strm_buffer_add(&outer, (char *)&inner, sizeof inner);
    inner = (struct open_array){object_of(value), 0};
    add(out, "[");
  }
  if (out->length - start > most) {
    out->length = start + most;
    while (out->length > start && (out->bytes[out->length] & 0xc0) == 0x80)
      out->length--;
    add(out, "...");
  }
  strm_buffer_free(&outer);
}
