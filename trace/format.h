/* The trace file, as the recorder writes it and the reader reads it. See docs/trace-format.md. */
#ifndef STRM_FORMAT_H
#define STRM_FORMAT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TRACE_MAGIC "\x89strm\r\n\x1a"
#define TRACE_VERSION 1

/* The most bytes that are kept of each kind of text. */
#define TRACE_ITEM_BYTES 32
#define TRACE_WRITE_BYTES 120
#define TRACE_TEXT_BYTES 4096
#define TRACE_PROGRAM_BYTES 56

/* No record is longer than this. */
#define TRACE_RECORD_BYTES (TRACE_TEXT_BYTES + 128)

enum trace_state {
  TRACE_RECORDING, /* and so it stays if the program is killed */
  TRACE_COMPLETE,
  TRACE_EXITED, /* inside strm_loop() */
  TRACE_AT_LIMIT,
  TRACE_DISK_FULL,
};

struct trace_header {
  char magic[8];
  uint16_t version;
  uint8_t state;
  uint8_t has_items;
  uint32_t reserved;
  uint64_t length;    /* bytes of whole records after the header; stored after each record */
  uint64_t ticks, ns; /* one span of time in both units, which gives the length of a tick */
  uint64_t steps;     /* these four are filled in when recording stops */
  uint64_t events;
  uint64_t last_tick;
  uint64_t checksum;
  char program[TRACE_PROGRAM_BYTES];
};

_Static_assert(sizeof(struct trace_header) == 128 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the header is mapped as it lies in the file");

/* A record is a byte for its kind, a byte of these bits, and a number for each bit that is set.
 * A number that is left out is 0. */
enum trace_field {
  TRACE_HAS_TIME = 1, /* ticks since the record before */
  TRACE_HAS_THREAD = 2,
  TRACE_HAS_STREAM = 4,
  TRACE_HAS_TASK = 8, /* signed: how far it is from the task after the last one of this kind */
  TRACE_HAS_FUNC = 16,
  TRACE_HAS_FIRST = 32,  /* signed */
  TRACE_HAS_SECOND = 64, /* signed */
  TRACE_HAS_TEXT = 128,  /* twice its length, + 1 if it was cut; the bytes follow */
};

/* Kinds below these are events. These describe a callback, before the first event to name it. */
enum trace_note {
  TRACE_FUNC_NAME = 240, /* func, text */
  TRACE_FUNC_FILE,       /* func, text, first (the line) */
  TRACE_FUNC_SOURCE,     /* func, text, first (the line that the text begins at) */
};

/* Only the kinds below this one name a task: PUSH to RELEASE. */
#define TRACE_TASK_KINDS 7

/* The checksum weighs each 64-bit word by an odd number, so a change to any one word shows. */
struct trace_sum {
  uint64_t words, sums;
};

/* Adds whole words, and a last part of one as if zeros followed it. */
static inline void trace_sum_add(struct trace_sum *sum, const void *bytes, size_t length) {
  struct trace_sum next = *sum;
  for (size_t at = 0; at < length; at += 8) {
    uint64_t word = 0;
    if (length - at >= 8)
      memcpy(&word, (const char *)bytes + at, 8);
    else
      memcpy(&word, (const char *)bytes + at, length - at);
    next.words += word;
    next.sums += next.words;
  }
  *sum = next;
}

/* The checksum of a file, from the sum of its records and from its header. */
static inline uint64_t trace_checksum(struct trace_sum sum, struct trace_header header) {
  header.checksum = 0;
  trace_sum_add(&sum, &header, sizeof header);
  return sum.words + 2 * sum.sums;
}

/* Signed numbers are stored as 0, -1, 1, -2, ... so that small ones stay short. */
static inline uint64_t trace_zigzag(int64_t number) {
  return ((uint64_t)number << 1) ^ (uint64_t)(number >> 63);
}

static inline int64_t trace_unzigzag(uint64_t number) {
  return (int64_t)((number >> 1) ^ -(number & 1));
}

#endif
