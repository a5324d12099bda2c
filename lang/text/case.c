/* toupper and tolower: each code point by itself, whatever the locale. */
#include <unicase.h>

#include "lang/builtins.h"
#include "lang/text/strings.h"

#define REMEMBERED 0x10000 /* a code below this changes to another below it */
#define SHORT_RUN 8        /* of ASCII: not worth starting the vector loop for */

struct casing {
  char first; /* of the ASCII letters that change */
  ucs4_t (*change)(ucs4_t code);
  uint16_t *known; /* what change() has said; 0 if it has not been asked */
};

static uint16_t known_upper[REMEMBERED], known_lower[REMEMBERED];
static struct casing upper = {'a', uc_toupper, known_upper}, lower = {'A', uc_tolower, known_lower};

/* Changes the character at `*from`, which is not ASCII, and moves both pointers past it. */
ALWAYS_INLINE void change_character(struct casing *casing, const char **from, const char *end,
                                    char **to) {
  const uint8_t *bytes = (const uint8_t *)*from;
  size_t size = character_size(*from, end - *from);
  ucs4_t code;
  *from += size;
  if (size == 1) {
    *(*to)++ = (char)bytes[0];
    return;
  }
  if (size == 2)
    code = (bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f);
  else if (size == 3)
    code = (bytes[0] & 0x0f) << 12 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f);
  else
    u8_mbtouc_unsafe(&code, bytes, size);
  ucs4_t changed = code >= REMEMBERED ? casing->change(code)
                                      : casing->known[code] ?: (casing->known[code] = casing->change(code));
  if (size == 3 && changed == code) { /* as in all scripts that have no case */
    *to = mempcpy(*to, bytes, 3);
  } else if (changed < 0x80 || changed >= 0x800) {
    *to += u8_uctomb((uint8_t *)*to, changed, 4);
  } else {
    *(*to)++ = (char)(0xc0 | changed >> 6);
    *(*to)++ = (char)(0x80 | (changed & 0x3f));
  }
}

/* The result may be shorter, or up to half as long again. */
static strm_value change_unicode(struct casing *casing, struct text text) {
  static strm_buffer scratch;
  char *start = strm_buffer_room(&scratch, text.length + text.length / 2), *to = start;
  const char *from = text.bytes, *end = from + text.length;
  for (int run = 0; from < end;) {
    if ((uint8_t)*from >= 0x80) {
      change_character(casing, &from, end, &to);
      run = 0;
    } else if (++run <= SHORT_RUN) {
      *to++ = flip_letter(*from++, casing->first);
    } else {
      size_t done = scan.change_case(to, from, end - from, casing->first);
      from += done;
      to += done;
    }
  }
  strm_value result;
  copy_string(&result, start, to - start);
  return result;
}

static int change_case(const struct instruction *pc, struct casing *casing) {
  if (!need_string(pc, A))
    return 0;
  struct text text = text_of(A);
  strm_value result;
  char *to = (char *)text.bytes;
  if (pc->a->kind == REG_TEMPORARY && A->type == &strm_slice_type && A->as.slice.box->owners == 1)
    take_from(&result, pc->a); /* nobody else can see these bytes */
  else
    to = begin_string(&result, text.length);
  if (scan.change_case(to, text.bytes, text.length, casing->first) < text.length)
    put(&result, change_unicode(casing, text));
  put_moved(TO, &result);
  return 1;
}

static int to_upper(const struct instruction *pc) {
  return change_case(pc, &upper);
}

static int to_lower(const struct instruction *pc) {
  return change_case(pc, &lower);
}

const struct builtin case_builtins[] = {
    {"toupper", 1, 1, to_upper, .flags = KEEPS_LINES},
    {"tolower", 1, 1, to_lower, .flags = KEEPS_LINES},
    {0},
};
