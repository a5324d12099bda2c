/* toupper and tolower: each code point by itself, whatever the locale. */
#include <unicase.h>

#include "lang/builtins.h"
#include "lang/text/strings.h"

#define TWO_BYTE_CODES 0x800
#define SHORT_RUN 8 /* of ASCII: not worth starting the vector loop for */

struct casing {
  char first; /* of the ASCII letters that change */
  ucs4_t (*change)(ucs4_t code);
  uint16_t known[TWO_BYTE_CODES]; /* what change() has said; 0 if it has not been asked */
};

static struct casing upper = {'a', uc_toupper, {0}}, lower = {'A', uc_tolower, {0}};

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
  if (size == 2) {
    code = (bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f);
    code = casing->known[code] ?: (casing->known[code] = casing->change(code));
  } else {
    u8_mbtouc_unsafe(&code, bytes, size);
    code = casing->change(code);
  }
  if (code < 0x80 || code >= TWO_BYTE_CODES) {
    *to += u8_uctomb((uint8_t *)*to, code, 4);
    return;
  }
  *(*to)++ = (char)(0xc0 | code >> 6);
  *(*to)++ = (char)(0x80 | (code & 0x3f));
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
  return strm_string(start, to - start);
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
