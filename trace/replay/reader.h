/* Reads the records of a trace file in order, trusting none of its bytes. */
#ifndef STRM_READER_H
#define STRM_READER_H

#include "trace/format.h"

#define READER_BUFFER (256 * 1024)

struct trace_record {
  unsigned int kind;
  uint64_t thread, stream, task, func;
  int64_t first, second;
  const char *text; /* NULL if it has none; valid until the next record */
  size_t length;
  int is_cut;
};

struct reader {
  const uint8_t *at, *end; /* what is left in the buffer */
  uint64_t ticks;          /* the time of the latest record */
  uint64_t last_task[TRACE_TASK_KINDS];
  uint64_t offset, size; /* how far the file has been read; where its records end */
  int fd, is_truncated, is_growing;
  const char *error; /* why a call returned -1 */
  struct trace_header header;
  /* A record is decoded first and measured afterwards, so its numbers may run into the slack. */
  uint8_t buffer[READER_BUFFER + 128];
};

/* Checks the header and the checksum. Returns 0, or -1 with nothing left to close. */
int reader_open(struct reader *reader, const char *path);
void reader_close(struct reader *reader);
void reader_rewind(struct reader *reader);

/* Tops the buffer up. Returns 0 or -1. */
int reader_fill(struct reader *reader);

/* What reader_next() returns for a record that runs past the end of the file. */
int reader_overrun(struct reader *reader);

static inline uint64_t take_number(const uint8_t **at) {
  uint64_t byte = *(*at)++, number = byte & 0x7f;
  if (__builtin_expect(byte < 0x80, 1))
    return byte;
  for (int shift = 7; byte >= 0x80 && shift < 64; shift += 7) {
    byte = *(*at)++;
    number |= (byte & 0x7f) << shift;
  }
  return number;
}

/* Returns 1 if a record follows, whose kind is then `*reader->at`; 0 at the end; or -1. */
static inline int reader_peek(struct reader *reader) {
  if (reader->end - reader->at >= TRACE_RECORD_BYTES)
    return 1;
  if (reader->offset < reader->size && reader_fill(reader) != 0)
    return -1;
  return reader->at < reader->end;
}

/* Decodes the record that reader_peek() has found. Returns 1, 0 at the end of a truncated file, or
 * -1. It is inline because a viewer spends much of its time here. */
static inline int reader_next(struct reader *reader, struct trace_record *record) {
  const uint8_t *at = reader->at;
  unsigned int kind = *at++, fields = *at++;
  uint64_t ticks = fields & TRACE_HAS_TIME ? take_number(&at) : 0;
  record->kind = kind;
  record->thread = fields & TRACE_HAS_THREAD ? take_number(&at) : 0;
  record->stream = fields & TRACE_HAS_STREAM ? take_number(&at) : 0;
  record->task = fields & TRACE_HAS_TASK ? (uint64_t)trace_unzigzag(take_number(&at)) : 0;
  record->func = fields & TRACE_HAS_FUNC ? take_number(&at) : 0;
  record->first = fields & TRACE_HAS_FIRST ? trace_unzigzag(take_number(&at)) : 0;
  record->second = fields & TRACE_HAS_SECOND ? trace_unzigzag(take_number(&at)) : 0;
  uint64_t text = fields & TRACE_HAS_TEXT ? take_number(&at) : 0;
  record->text = fields & TRACE_HAS_TEXT ? (const char *)at : NULL;
  record->length = text / 2;
  record->is_cut = text & 1;
  if (record->length > TRACE_TEXT_BYTES || (long)record->length > reader->end - at)
    return reader_overrun(reader);
  if (kind < TRACE_TASK_KINDS)
    record->task = reader->last_task[kind] += record->task + 1;
  reader->at = at + record->length;
  if (__builtin_add_overflow(reader->ticks, ticks, &reader->ticks))
    reader->ticks = UINT64_MAX;
  return 1;
}

#endif
