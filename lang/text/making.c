/* Where the bytes of new strings go. Strings of the usual size are laid one after another in a
 * shared box, so that making one allocates nothing. No string looks past its own end, so `+` may
 * write there if that is the box's unused room, even though the box is shared. */
#include "lang/text/strings.h"

#include <sys/param.h>

#define LONG_STRING 512
#define SHARED_BOX 4096

static strm_box *shared; /* with a share in it; NULL at first */

ALWAYS_INLINE char *room_of(strm_box *box) {
  return box->bytes + box->size - box->unused;
}

/* Gives `*string` a box of its own, with `room` to spare after it. Returns its bytes. */
static char *begin_in_own_box(strm_value *string, size_t length, uint32_t room) {
  strm_box *box = strm_box_new(length + room, "string");
  box->unused = room;
  set_slice(string, box, box->bytes, length);
  return box->bytes;
}

static void renew_shared(void) {
  if (shared != NULL)
    strm_box_drop(shared);
  shared = strm_box_new(SHARED_BOX, "string");
  shared->unused = SHARED_BOX;
}

char *begin_long_string(strm_value *string, size_t length) {
  if (length >= LONG_STRING || !strm_may_share_boxes())
    return begin_in_own_box(string, length, 0);
  if (shared == NULL || shared->unused < length)
    renew_shared();
  char *bytes = room_of(shared);
  shared->unused -= length;
  set_slice(string, share_box(shared), bytes, length);
  return bytes;
}

ALWAYS_INLINE int can_extend(const strm_value *string, size_t more) {
  const struct strm_slice *slice = &string->as.slice;
  return string->type == &strm_slice_type && slice->box->unused >= more &&
         slice->bytes + slice->length == room_of(slice->box);
}

void put_joined(strm_value *to, const strm_value *a, const strm_value *b) {
  struct text first = text_of(a), second = text_of(b);
  size_t length = first.length + second.length;
  strm_value result;
  if (can_extend(a, second.length)) {
    strm_box *box = a->as.slice.box;
    memcpy(room_of(box), second.bytes, second.length);
    box->unused -= second.length;
    set_slice(&result, share_box(box), first.bytes, length);
  } else {
    char *bytes = length < LONG_STRING
                      ? begin_string(&result, length)
                      : begin_in_own_box(&result, length, MIN(length / 2, UINT32_MAX));
    memcpy(mempcpy(bytes, first.bytes, first.length), second.bytes, second.length);
  }
  put_moved(to, &result);
}
