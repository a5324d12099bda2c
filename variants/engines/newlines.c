/* Finds newlines 64 bytes at a time: one comparison gives a bit for each byte. */
#include "variants/engines/newlines.h"

#include <stdint.h>
#include <string.h>

size_t strm_find_newlines_portably(const char *text, size_t length, const char **places,
                                   size_t wanted) {
  const char *end = text + length;
  size_t count = 0;
  while (count < wanted && (text = memchr(text, '\n', end - text)) != NULL)
    places[count++] = text++;
  return count;
}

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2,bmi,popcnt")))

WITH_AVX2 static uint64_t newline_bits(const char *block) {
  __m256i newline = _mm256_set1_epi8('\n');
  __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block), newline);
  __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block + 1), newline);
  return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

WITH_AVX2 static size_t find_with_avx2(const char *text, size_t length, const char **places,
                                       size_t wanted) {
  const char *end = text + length;
  size_t count = 0;
  for (; count < wanted && end - text >= 64; text += 64) {
    uint64_t bits = newline_bits(text);
    const char **place = places + count;
    count += _mm_popcnt_u64(bits);
    /* Four at a time, needed or not: a loop that stopped exactly would be mispredicted. */
    do {
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++, bits = _blsr_u64(bits))
        *place++ = text + _tzcnt_u64(bits);
    } while (bits != 0);
  }
  if (count >= wanted)
    return count;
  return count + strm_find_newlines_portably(text, end - text, places + count, wanted - count);
}
#endif

size_t strm_find_newlines(const char *text, size_t length, const char **places, size_t wanted) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
    return find_with_avx2(text, length, places, wanted);
#endif
  return strm_find_newlines_portably(text, length, places, wanted);
}
