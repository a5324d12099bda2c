/* The trace file, as the recorder writes it and the reader reads it. See docs/trace-format.md. */
#ifndef STRM_FORMAT_H
#define STRM_FORMAT_H

#include <stddef.h>
#include <stdint.h>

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

/* A record is a byte for its kind, a byte of these bits, and a number for each bit that is set. */
enum trace_field {
  TRACE_HAS_TIME = 1, /* ticks since the record before */
  TRACE_HAS_THREAD = 2,
  TRACE_HAS_STREAM = 4, /* its id + 1 */
  TRACE_HAS_TASK = 8,   /* signed: how far it is from the last task of this kind, + 1 */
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

/* Signed numbers are stored as 0, -1, 1, -2, ... so that small ones stay short. */
static inline uint64_t trace_zigzag(int64_t number) {
  return ((uint64_t)number << 1) ^ (uint64_t)(number >> 63);
}

static inline int64_t trace_unzigzag(uint64_t number) {
  return (int64_t)((number >> 1) ^ -(number & 1));
}

#endif
