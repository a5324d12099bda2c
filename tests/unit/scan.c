/* The portable and the vector loops of lang/text give the answers that libc does, and do not fault
 * on a text that ends where the memory does. They are part of the command, so they are included. */
#include <ctype.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lang/text/scan.c"      /* NOLINT(bugprone-suspicious-include) */
#include "lang/text/scan_avx2.c" /* NOLINT(bugprone-suspicious-include) */
#include "tests/unit/suite.h"

#define LONGEST 200

static void check_text(const struct scan_ops *ops, const char *text, size_t length) {
  char changed[LONGEST];
  size_t ascii = 0, commas = 0;
  uint64_t blank_bits = 0, comma_bits = 0;
  for (size_t at = 0; at < length; at++) {
    ascii += ascii == at && isascii((unsigned char)text[at]);
    commas += text[at] == ',';
    blank_bits |= at < 64 ? (uint64_t)(isspace((unsigned char)text[at]) != 0) << at : 0;
    comma_bits |= at < 64 ? (uint64_t)(text[at] == ',') << at : 0;
  }
  CU_ASSERT_EQUAL(ops->ascii_length(text, length), ascii);
  CU_ASSERT_EQUAL(ops->count(text, length, ','), commas);
  CU_ASSERT_EQUAL(ops->blanks(text, length), blank_bits);
  CU_ASSERT_EQUAL(ops->matches(text, length, ','), comma_bits);
  CU_ASSERT_EQUAL_FATAL(ops->change_case(changed, text, length, 'a'), ascii);
  for (size_t at = 0; at < ascii; at++)
    CU_ASSERT_EQUAL(changed[at], toupper(text[at]));
  for (size_t size = 0; size <= length && size < 80; size += 1 + size / 4) {
    const char *part = text + length - size;
    CU_ASSERT_PTR_EQUAL(ops->find(text, length, part, size), memmem(text, length, part, size));
  }
  CU_ASSERT_PTR_EQUAL(ops->find(text, length, "a,a", 3), memmem(text, length, "a,a", 3));
}

static void check(const struct scan_ops *ops) {
  static const char alphabet[] = "aaaz`{AZ@[,, \t\r\b\016\0";
  size_t page = sysconf(_SC_PAGESIZE);
  char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned seed = 1;
  CU_ASSERT_EQUAL_FATAL(mprotect(memory + page, page, PROT_NONE), 0);
  for (size_t round = 0; round < 10 * LONGEST; round++) {
    size_t length = round % LONGEST;
    char *text = memory + page - length - (round / LONGEST % 2 ? 0 : rand_r(&seed) % 100);
    for (size_t at = 0; at < length; at++)
      text[at] = rand_r(&seed) % 200 ? alphabet[rand_r(&seed) % (sizeof alphabet - 1)] : '\xe1';
    check_text(ops, text, length);
  }
  munmap(memory, 2 * page);
}

/* Valid characters of every size, and each way in which UTF-8 can be wrong. */
static void check_characters(const struct scan_ops *ops) {
  static const char *const pieces[] = {"a",
                                       "é",
                                       "я",
                                       "ก",
                                       "東",
                                       "한",
                                       "\xef\xbf\xbd",
                                       "😀",
                                       "\xf4\x8f\xbf\xbf", /* the valid ones */
                                       "\x80",
                                       "\xbf",
                                       "\xc0\x80",
                                       "\xc1\xbf",
                                       "\xc2",
                                       "\xe0\x9f\xbf",
                                       "\xe1\x80",
                                       "\xed\xa0\x80",
                                       "\xf0\x8f\xbf\xbf",
                                       "\xf0\x90\x80",
                                       "\xf4\x90\x80\x80",
                                       "\xf5\x80\x80\x80",
                                       "\xff"};
  unsigned seed = 1;
  for (size_t round = 0; round < 100 * LONGEST; round++) {
    char text[LONGEST + 8], *end = text;
    while (end < text + round % LONGEST)
      end = stpcpy(
          end, pieces[rand_r(&seed) % (rand_r(&seed) % 30 ? 8 : sizeof pieces / sizeof *pieces)]);
    size_t expected = 0;
    for (const char *at = text; at < end; expected++) {
      int size = u8_mblen((const uint8_t *)at, end - at);
      at += size > 0 ? size : 1;
    }
    CU_ASSERT_EQUAL_FATAL(ops->characters(text, end - text), expected);
  }
}

static void portable_loops(void) {
  check(&scan_portable);
  check_characters(&scan_portable);
}

static void chosen_loops(void) {
  check(&scan);
  check_characters(&scan);
}

int main(void) {
  return RUN_SUITE("scan", TEST(portable_loops), TEST(chosen_loops));
}
