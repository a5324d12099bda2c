/* Outputs on disk: hashing them, and finding where two part, in constant memory. */
#include "variants/runner/transcript.h"

#include <fcntl.h>
#include <limits.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "strm_stage.h"

enum {
  LINE_PIECE = 4096,
  BYTES_BEFORE_DIFFERENCE = 24,
};

FILE *nameless_file(void) {
  const char *directory = getenv("TMPDIR");
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/strm-XXXXXX", directory && *directory ? directory : P_tmpdir);
  int fd = mkostemp(path, O_CLOEXEC);
  if (fd < 0)
    return NULL;
  unlink(path);
  fd = strm_fd_above_stdio(fd);
  return fd < 0 ? NULL : fdopen(fd, "w+");
}

void transcript_take(void *transcript, const char *bytes, size_t length) {
  fwrite(bytes, 1, length, transcript);
}

bool transcript_clear(FILE *transcript) {
  rewind(transcript);
  /* The flush drops what stdio has read ahead. */
  return fflush(transcript) == 0 && ftruncate(fileno(transcript), 0) == 0;
}

bool transcript_finish(FILE *transcript) {
  return fflush(transcript) == 0 && !ferror(transcript);
}

/* Reads a line of any length, piece by piece. Returns its length, which is 0 at the end. */
static uint64_t hash_line(FILE *file, uint64_t *hash) {
  char piece[LINE_PIECE];
  uint64_t length = 0;
  *hash = 0;
  for (int c = 0; c != '\n' && c != EOF;) {
    size_t count = 0;
    while (count < sizeof piece && c != '\n' && (c = getc_unlocked(file)) != EOF)
      piece[count++] = (char)c;
    *hash = XXH64(piece, count, *hash);
    length += count;
  }
  return length;
}

struct digest transcript_digest(FILE *transcript) {
  struct digest digest = {0};
  rewind(transcript);
  for (uint64_t hash; hash_line(transcript, &hash) > 0;) {
    digest.lines++;
    digest.in_order = XXH64(&hash, sizeof hash, digest.in_order);
    digest.any_order += hash;
  }
  return digest;
}

/* The newline is part of it: that may be the whole difference. */
static struct excerpt excerpt_at(FILE *file, off_t start, bool is_late) {
  struct excerpt excerpt = {.is_late = is_late};
  fseeko(file, start, SEEK_SET);
  int c = 0;
  while (excerpt.length < sizeof excerpt.bytes && c != '\n' && (c = getc(file)) != EOF)
    excerpt.bytes[excerpt.length++] = (char)c;
  excerpt.is_broken = c != '\n' && getc(file) != EOF;
  return excerpt;
}

struct difference transcript_difference(FILE *expected, FILE *found) {
  rewind(expected);
  rewind(found);
  uint64_t line = 1;
  off_t place = 0, line_start = 0;
  for (int c; (c = getc_unlocked(expected)) == getc_unlocked(found) && c != EOF;) {
    place++;
    if (c == '\n') {
      line++;
      line_start = place;
    }
  }
  bool is_late = place - line_start > 2 * (off_t)BYTES_BEFORE_DIFFERENCE;
  off_t start = is_late ? place - BYTES_BEFORE_DIFFERENCE : line_start;
  return (struct difference){line, excerpt_at(expected, start, is_late),
                             excerpt_at(found, start, is_late)};
}
