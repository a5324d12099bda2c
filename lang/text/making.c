/* Where the bytes of new strings go. Strings of the usual size are laid one after another in a
 * shared box, so that making one allocates nothing. No string looks past its own end, so `+` may
 * write there if the room is unused, even though the box is shared. */
#include "lang/text/strings.h"

#define LONG_STRING 512
#define SHARED_BOX 4096
#define GROWING_BOXES 8

/* A box, with a share in it, and where its unused room begins. */
struct room {
  strm_box *box;
  char *end;
};

static struct room shared;
static struct room growing[GROWING_BOXES]; /* those of the latest long results of `+` */
static unsigned oldest;

ALWAYS_INLINE int has_room(const struct room *room, size_t length) {
  return room->box != NULL && (size_t)(room->box->bytes + room->box->size - room->end) >= length;
}

ALWAYS_INLINE int can_extend(const struct room *room, struct text text, size_t more) {
  return room->end == text.bytes + text.length && has_room(room, more);
}

static void renew(struct room *room, size_t size) {
  if (room->box != NULL)
    strm_box_drop(room->box);
  room->box = strm_box_new(size, "string");
  room->end = room->box->bytes;
}

char *begin_long_string(strm_value *string, size_t length) {
  if (length >= LONG_STRING || !strm_may_share_boxes()) {
    strm_box *box = strm_box_new(length, "string");
    set_slice(string, box, box->bytes, length);
    return box->bytes;
  }
  if (!has_room(&shared, length))
    renew(&shared, SHARED_BOX);
  set_slice(string, share_box(shared.box), shared.end, length);
  shared.end += length;
  return shared.end - length;
}

/* Returns a room that ends with the bytes of `start`, and that `more` will fit into. */
static struct room *growing_room(struct text start, size_t more) {
  for (struct room *room = growing; room < growing + GROWING_BOXES; room++)
    if (can_extend(room, start, more))
      return room;
  struct room *room = &growing[oldest++ % GROWING_BOXES];
  renew(room, (start.length + more) / 2 * 3);
  room->end = mempcpy(room->end, start.bytes, start.length);
  return room;
}

void put_joined(strm_value *to, const strm_value *a, const strm_value *b) {
  struct text first = text_of(a), second = text_of(b);
  size_t length = first.length + second.length;
  struct room *room = can_extend(&shared, first, second.length) ? &shared
                      : length >= LONG_STRING                   ? growing_room(first, second.length)
                                                                : NULL;
  strm_value result;
  if (room != NULL) {
    room->end = mempcpy(room->end, second.bytes, second.length);
    set_slice(&result, share_box(room->box), room->end - length, length);
  } else {
    memcpy(mempcpy(begin_string(&result, length), first.bytes, first.length), second.bytes,
           second.length);
  }
  put_moved(to, &result);
}
