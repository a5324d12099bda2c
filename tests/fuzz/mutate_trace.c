/* Mutates a trace record by record. Most changes of a byte make all that follows unreadable, while
 * these make runs that are well formed and strange, which is what the viewers must survive. */
#include <stdlib.h>

#include "trace/kinds.h"
#include "trace/replay/reader.h"

#define MOST_RECORDS 8192
#define COUNT(array) (sizeof(array) / sizeof *(array))

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);

static struct reader reader;
static struct timed_record {
  struct trace_record is;
  uint64_t ticks; /* since the record before */
} records[MOST_RECORDS];
static size_t count;
static unsigned int dice;

static size_t below(size_t limit) {
  return (size_t)rand_r(&dice) % limit;
}

static void decode(const uint8_t *body, size_t length) {
  reader_rewind(&reader);
  reader.end = (uint8_t *)memcpy(reader.buffer, body, length) + length;
  for (count = 0; count < MOST_RECORDS / 2 && reader_peek(&reader) > 0; count++) {
    reader.ticks = 0;
    if (reader_next(&reader, &records[count].is) <= 0)
      break;
    records[count].ticks = reader.ticks;
  }
}

/* ---- Changes ---- */

static uint64_t odd_number(void) {
  return below(2) ? below(8) - 1 : (UINT64_C(1) << below(64)) - below(2);
}

static void change_text(struct trace_record *record) {
  static uint8_t text[TRACE_TEXT_BYTES];
  size_t room = record->kind == STRM_EV_EMIT ? TRACE_ITEM_BYTES : sizeof text;
  size_t length = record->length < room ? record->length : room;
  if (length > 0)
    memmove(text, record->text, length);
  record->length = LLVMFuzzerMutate(text, length, room);
  record->text = below(8) ? (const char *)text : NULL;
  record->is_cut = below(4) == 0;
}

/* The tasks from the copy on are numbered anew, so a lap of a loop can be repeated. */
static void repeat(size_t first, size_t length) {
  uint64_t shift = 0;
  if (first + length > count || count + length > MOST_RECORDS)
    return;
  memmove(&records[first + length], &records[first], (count - first) * sizeof *records);
  count += length;
  for (size_t i = first; i < first + length; i++)
    shift += records[i].is.kind == STRM_EV_PUSH;
  for (size_t i = first + length; i < count; i++)
    records[i].is.task += shift;
}

/* Adds streams that are born and connected, since the views summarise when there are many. */
static void add_streams(size_t more) {
  size_t known = 0;
  for (size_t i = 0; i < count; i++)
    known += records[i].is.kind == STRM_EV_NEW;
  for (size_t id = known, shape = below(3); id < known + more && count + 2 < MOST_RECORDS; id++) {
    size_t other = shape == 0 ? 0 : shape == 1 ? id - (id > 0) : below(id + 1);
    records[count++].is = (struct trace_record){STRM_EV_NEW, .stream = id, .first = 1};
    records[count++].is = (struct trace_record){STRM_EV_CONNECT, .stream = other, .first = id};
  }
}

static void change(void) {
  size_t index = below(count);
  struct timed_record *one = &records[index], other = records[below(count)];
  struct trace_record *record = &one->is;
  uint64_t *numbers[] = {&one->ticks,
                         &record->thread,
                         &record->stream,
                         &record->func,
                         (uint64_t *)&record->first,
                         (uint64_t *)&record->second};
  switch (below(10)) {
  case 0:
    memmove(one, one + 1, (--count - index) * sizeof *one);
    break;
  case 1:
    for (size_t length = 1 + below(12), times = below(2) ? 1 : below(100); times > 0; times--)
      repeat(index, length);
    break;
  case 2:
    repeat(index, 1);
    *one = other;
    break;
  case 3:
    repeat(index, 1);
    record->kind = 1 + below(EVENT_KINDS);
    break;
  case 4:
    count = index + 1;
    break;
  case 5:
    add_streams(below(100));
    break;
  case 6:
    change_text(record);
    break;
  default:
    *numbers[below(COUNT(numbers))] = odd_number();
  }
}

/* ---- Writing it back ---- */

static uint8_t *put_number(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

/* `jump` is the task as it is stored. */
static uint8_t *put_record(uint8_t *start, const struct timed_record *one, uint64_t jump) {
  const struct trace_record *record = &one->is;
  const uint64_t numbers[] = {one->ticks,
                              record->thread,
                              record->stream,
                              trace_zigzag((int64_t)jump),
                              record->func,
                              trace_zigzag(record->first),
                              trace_zigzag(record->second)};
  uint8_t *at = start + 2;
  start[0] = (uint8_t)record->kind;
  start[1] = record->text != NULL ? TRACE_HAS_TEXT : 0;
  for (size_t field = 0; field < COUNT(numbers); field++) {
    if (numbers[field] != 0) {
      start[1] |= 1 << field;
      at = put_number(at, numbers[field]);
    }
  }
  if (record->text == NULL)
    return at;
  at = put_number(at, 2 * record->length + (size_t)record->is_cut);
  return mempcpy(at, record->text, record->length);
}

/* Writes as many records as fit, and makes the header's totals theirs. Returns the size. */
static size_t encode(uint8_t *data, size_t room) {
  struct trace_header header;
  uint64_t last_task[TRACE_TASK_KINDS] = {0};
  uint8_t *at = data + sizeof header;
  memcpy(&header, data, sizeof header);
  header.steps = header.events = header.last_tick = 0;
  for (const struct timed_record *one = records; one < records + count; one++) {
    unsigned int kind = one->is.kind;
    uint64_t jump = 0;
    if (TRACE_RECORD_BYTES - TRACE_TEXT_BYTES + one->is.length > (size_t)(data + room - at))
      break;
    if (kind < TRACE_TASK_KINDS) {
      jump = one->is.task - last_task[kind] - 1;
      last_task[kind] = one->is.task;
    }
    at = put_record(at, one, jump);
    header.steps += kind == STRM_EV_EXEC;
    header.events += kind < EVENT_KINDS;
    header.last_tick += one->ticks;
  }
  memcpy(data, &header, sizeof header);
  return (size_t)(at - data);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed) {
  const size_t header = sizeof(struct trace_header);
  dice = seed;
  if (size <= header || size > READER_BUFFER || room < size || below(5) == 0)
    return LLVMFuzzerMutate(data, size, room);
  if (below(4) == 0) { /* another view, window or ending */
    size_t byte = below(4);
    if (byte == 3)
      data[offsetof(struct trace_header, state)] = (uint8_t)below(TRACE_DISK_FULL + 1);
    else
      data[offsetof(struct trace_header, reserved) + byte] = (uint8_t)below(32);
    return size;
  }
  decode(data + header, size - header);
  if (count > 0)
    change();
  return encode(data, room);
}
