/* `+` on strings. A long result gets a box with room to spare. No string looks past its own end, so
 * the next `+` may write there, even though the box is shared. */
#include "lang/text/strings.h"

#define LONG_STRING 512
#define GROWING_BOXES 8

/* The boxes that were made last, each with a share in it, and where its unused room begins. */
static struct growing {
  strm_box *box;
  char *end;
} growing[GROWING_BOXES];
static unsigned oldest;

static struct growing *room_after(const strm_value *string, size_t more) {
  if (string->type != &strm_slice_type)
    return NULL;
  const struct strm_slice *slice = &string->as.slice;
  for (struct growing *place = growing; place < growing + GROWING_BOXES; place++)
    if (place->box == slice->box && place->end == slice->bytes + slice->length)
      return (size_t)(place->box->bytes + place->box->size - place->end) >= more ? place : NULL;
  return NULL;
}

static struct growing *new_growing(struct text start, size_t length) {
  struct growing *place = &growing[oldest++ % GROWING_BOXES];
  if (place->box != NULL)
    strm_box_drop(place->box);
  place->box = strm_box_new(length + length / 2, "string");
  place->end = mempcpy(place->box->bytes, start.bytes, start.length);
  return place;
}

void put_joined(strm_value *to, const strm_value *a, const strm_value *b) {
  struct text first = text_of(a), second = text_of(b);
  size_t length = first.length + second.length;
  strm_value result;
  if (length < LONG_STRING) {
    memcpy(mempcpy(begin_string(&result, length), first.bytes, first.length), second.bytes,
           second.length);
  } else {
    struct growing *place = room_after(a, second.length) ?: new_growing(first, length);
    place->end = mempcpy(place->end, second.bytes, second.length);
    result = strm_string_in(place->box, place->end - length, length);
  }
  put_moved(to, &result);
}
