/* The loops of scan.h with AVX2: 64 bytes at a time, and one bit for each. */
#include "lang/text/scan.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

/* Most lines are shorter than one step. As memchr() does, these read past the end of the text if
 * that stays within its page, where it cannot fault, and then ignore what they saw there. */
#define VECTOR __attribute__((target("avx2,bmi,bmi2,popcnt"), no_sanitize("address", "thread")))
#define STEP 64
#define PAGE 4096

struct block {
  __m256i low, high;
};

VECTOR static inline struct block load_whole(const char *bytes) {
  return (struct block){_mm256_loadu_si256((const __m256i *)bytes),
                        _mm256_loadu_si256((const __m256i *)bytes + 1)};
}

VECTOR __attribute__((noinline)) static const char *copy_out(const char *bytes, size_t length) {
  static char copy[STEP];
  return memcpy(copy, bytes, length);
}

VECTOR static inline struct block load(const char *bytes, size_t length) {
  if (__builtin_expect((uintptr_t)bytes % PAGE - 1 >= PAGE - STEP, 0) && length < STEP)
    bytes = copy_out(bytes, length);
  return load_whole(bytes);
}

/* The top bit of each of the first `length` bytes. */
VECTOR static inline uint64_t bits_of(struct block block, size_t length) {
  uint64_t high = _mm256_movemask_epi8(block.high);
  return _bzhi_u64((uint32_t)_mm256_movemask_epi8(block.low) | high << 32,
                   length < STEP ? length : STEP);
}

VECTOR static inline struct block equal(struct block block, char byte) {
  __m256i wanted = _mm256_set1_epi8(byte);
  return (struct block){_mm256_cmpeq_epi8(block.low, wanted),
                        _mm256_cmpeq_epi8(block.high, wanted)};
}

/* All ones in each byte that is one of the `count` from `first`. */
VECTOR static inline __m256i in_range(__m256i bytes, char first, char count) {
  __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(-128 - first)));
  return _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(-128 + count)), moved);
}

VECTOR static size_t ascii_length_avx2(const char *bytes, size_t length) {
  size_t at = 0;
  do {
    uint64_t bits = bits_of(load(bytes + at, length - at), length - at);
    if (bits != 0)
      return at + _tzcnt_u64(bits);
  } while ((at += STEP) < length);
  return length;
}

VECTOR static inline __m256i flip_case(__m256i bytes, char first) {
  return bytes ^ (in_range(bytes, first, 26) & _mm256_set1_epi8('a' ^ 'A'));
}

VECTOR static size_t change_case_avx2(char *to, const char *bytes, size_t length, char first) {
  size_t at = 0;
  for (; length - at >= STEP; at += STEP) {
    struct block block = load_whole(bytes + at);
    _mm256_storeu_si256((__m256i *)(to + at), flip_case(block.low, first));
    _mm256_storeu_si256((__m256i *)(to + at) + 1, flip_case(block.high, first));
    if (_mm256_movemask_epi8(block.low | block.high) != 0)
      return at + _tzcnt_u64(bits_of(block, STEP));
  }
  if (at == length)
    return length;
  struct block block = load(bytes + at, length - at);
  struct block changed = {flip_case(block.low, first), flip_case(block.high, first)};
  memcpy(to + at, &changed, length - at);
  uint64_t bits = bits_of(block, length - at);
  return bits != 0 ? at + _tzcnt_u64(bits) : length;
}

VECTOR static inline uint64_t matches_avx2(const char *bytes, size_t length, char byte) {
  return bits_of(equal(load(bytes, length), byte), length);
}

/* The bytes among `high`, those that are not ASCII, that are `least` or more. */
VECTOR static inline uint64_t at_least(struct block block, uint64_t high, int least) {
  __m256i below = _mm256_set1_epi8((char)(least - 1));
  struct block above = {_mm256_cmpgt_epi8(block.low, below), _mm256_cmpgt_epi8(block.high, below)};
  return bits_of(above, STEP) & high;
}

/* In valid UTF-8, the characters are the bytes that do not continue one. */
VECTOR static size_t characters_in_step(const char *bytes, size_t length) {
  struct block block = load(bytes, length);
  uint64_t high = bits_of(block, length);
#define FROM(least) at_least(block, high, least)
#define JUST(byte) (FROM(byte) & ~FROM((byte) + 1))
  uint64_t two = FROM(0xc2), three = FROM(0xe0), four = FROM(0xf0); /* begin so many, or more */
  uint64_t continuing = high & ~FROM(0xc0), expected = two << 1 | three << 2 | four << 3;
  uint64_t cut_short = two >> 63 | three >> 62 | four >> 61;
  uint64_t overlong =
      (FROM(0xc0) & ~two) | (JUST(0xe0) << 1 & ~FROM(0xa0)) | (JUST(0xf0) << 1 & ~FROM(0x90));
  uint64_t no_character = (JUST(0xed) << 1 & FROM(0xa0)) | FROM(0xf4); /* or a rare one */
#undef FROM
#undef JUST
  if ((continuing ^ expected) | cut_short | overlong | no_character)
    return scan_portable.characters(bytes, length);
  return length - _mm_popcnt_u64(continuing);
}

VECTOR __attribute__((noinline)) static size_t characters_of_any(const char *bytes, size_t length) {
  size_t at = ascii_length_avx2(bytes, length), total = at;
  while (at < length) {
    size_t end = length - at > STEP ? at + STEP : length;
    for (size_t back = 0; end < length && back < 4; back++)
      if ((bytes[end - back] & 0xc0) != 0x80) { /* so that no character is split */
        end -= back;
        break;
      }
    total += characters_in_step(bytes + at, end - at);
    at = end;
  }
  return total;
}

/* Most texts are one step of ASCII, or two. */
VECTOR static size_t characters_avx2(const char *bytes, size_t length) {
  if (length == 0 || length > 2 * STEP || (uintptr_t)bytes % PAGE > PAGE - 2 * STEP)
    return characters_of_any(bytes, length);
  uint64_t high = bits_of(load_whole(bytes), length) |
                  bits_of(load_whole(bytes + STEP), length > STEP ? length - STEP : 0);
  return high == 0 ? length : characters_of_any(bytes, length);
}

VECTOR static size_t count_avx2(const char *bytes, size_t length, char byte) {
  size_t total = 0;
  for (size_t at = 0; at < length; at += STEP)
    total += _mm_popcnt_u64(matches_avx2(bytes + at, length - at, byte));
  return total;
}

/* Looks closer only where the part's first and last bytes are both in place. */
VECTOR static const char *find_avx2(const char *bytes, size_t length, const char *part,
                                    size_t part_length) {
  if (part_length == 0 || part_length > STEP || part_length > length)
    return memmem(bytes, length, part, part_length);
  size_t last = part_length - 1, places = length - last;
  for (size_t at = 0; at < places; at += STEP) {
    uint64_t bits = matches_avx2(bytes + at, places - at, part[0]);
    bits &= matches_avx2(bytes + at + last, places - at, part[last]);
    for (; bits != 0; bits = _blsr_u64(bits)) {
      const char *start = bytes + at + _tzcnt_u64(bits);
      size_t same = 1;
      while (same < last && start[same] == part[same])
        same++;
      if (same >= last)
        return start;
    }
  }
  return NULL;
}

VECTOR static uint64_t blanks_avx2(const char *bytes, size_t length) {
  struct block block = load(bytes, length), spaces = equal(block, ' ');
  return bits_of((struct block){spaces.low | in_range(block.low, '\t', 5),
                                spaces.high | in_range(block.high, '\t', 5)},
                 length);
}
#endif

const struct scan_ops *scan_avx2(void) {
#ifdef __x86_64__
  static const struct scan_ops ops = {ascii_length_avx2, change_case_avx2, characters_avx2,
                                      count_avx2,        find_avx2,        blanks_avx2,
                                      matches_avx2};
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return &ops;
#endif
  return NULL;
}
