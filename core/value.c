/* The container: where a payload lives, and what copying, writing and dropping it mean. */
#include "strm_value.h"

#include "trace/hook.h"

static void copy_payload(const strm_type *type, void *to, const void *from) {
  if (type->copy != NULL)
    type->copy(to, from);
  else
    memcpy(to, from, type->size);
}

/* Gives `*value` a box of its own, and returns the place in it for the payload. */
static void *give_box(strm_value *value) {
  const strm_type *type = value->type;
  size_t slack = type->align > _Alignof(strm_box) ? type->align - 1 : 0;
  strm_box *box = strm_box_new(type->size + slack, type->name);
  value->as.boxed.box = box;
  value->as.boxed.payload = box->bytes + (-(uintptr_t)box->bytes & slack);
  return value->as.boxed.payload;
}

strm_value strm_value_new(const strm_type *type, const strm_protocol *protocol,
                          const void *payload) {
  strm_value value = {.type = type, .protocol = protocol};
  copy_payload(type, type->storage == STRM_BOXED ? give_box(&value) : &value.as, payload);
  return value;
}

const void *strm_value_read(const strm_value *value) {
  return value->type->storage == STRM_BOXED ? value->as.boxed.payload : &value->as;
}

static void note_copy_on_write(const strm_type *type) {
  strm_box_counts.copied++;
  TRACE(COPY, .size = type->size, .text = type->name, .length = strlen(type->name));
}

void *strm_value_write(strm_value *value) {
  const strm_type *type = value->type;
  if (type->storage != STRM_BOXED)
    return &value->as;
  if (value->as.boxed.box->owners > 1) {
    strm_value shared = *value;
    note_copy_on_write(type);
    *value = strm_value_new(type, shared.protocol, shared.as.boxed.payload);
    strm_box_drop(shared.as.boxed.box);
  }
  return value->as.boxed.payload;
}

void strm_value_copy_payload(strm_value *to, const strm_value *from) {
  if (from->type->storage == STRM_BOXED)
    strm_box_share(from->as.boxed.box);
  else
    copy_payload(from->type, &to->as, &from->as);
}

void strm_value_drop_payload(strm_value *value) {
  const strm_type *type = value->type;
  if (type->storage != STRM_BOXED) {
    if (type->destroy != NULL)
      type->destroy(&value->as);
    return;
  }
  if (value->as.boxed.box->owners == 1 && type->destroy != NULL)
    type->destroy(value->as.boxed.payload);
  strm_box_drop(value->as.boxed.box);
}

/* ---- Through the protocol witness table ---- */

static const strm_protocol *protocol_of(const strm_value *value) {
  static const strm_protocol none = {.name = ""};
  return value->type != NULL && value->protocol != NULL ? value->protocol : &none;
}

const void *strm_value_as(const strm_value *value, const char *protocol_name) {
  const strm_protocol *protocol = protocol_of(value);
  return protocol->name != NULL && strcmp(protocol->name, protocol_name) == 0 ? protocol : NULL;
}

void strm_value_print(const strm_value *value, strm_buffer *out) {
  if (value->type == NULL)
    strm_buffer_add(out, "nil", 3);
  else if (protocol_of(value)->print != NULL)
    value->protocol->print(value, out);
  else
    strm_buffer_printf(out, "<%s>", value->type->name);
}

int strm_value_compare(const strm_value *a, const strm_value *b) {
  if (a->type == NULL && b->type == NULL)
    return 0;
  if (protocol_of(a)->compare == NULL || protocol_of(a)->compare != protocol_of(b)->compare)
    return STRM_UNORDERED;
  return a->protocol->compare(a, b);
}

uint64_t strm_value_hash(const strm_value *value) {
  return protocol_of(value)->hash != NULL ? value->protocol->hash(value) : 0;
}
