/* The hook behind STRM_TRACE: turns each event into a record of a few bytes. */
#include "trace/record/recorder.h"

#include "trace/record/file.h"
#include "trace/record/funcs.h"
#include "trace/record/lock.h"
#include "trace/record/source.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

/* Reading the clock costs more than all the rest of a record. So after this many events, those
 * that come in crowds inside a task take the time of the event before them. */
#define EXACT_EVENTS 65536
#define CROWD_KINDS                                                                                \
  (1 << STRM_EV_PUSH | 1 << STRM_EV_EMIT | 1 << STRM_EV_WRITE | 1 << STRM_EV_BOX |                 \
   1 << STRM_EV_SHARE | 1 << STRM_EV_COPY | 1 << STRM_EV_UNBOX)

#define MOST_BYTES_BESIDE_TEXT (TRACE_RECORD_BYTES - TRACE_TEXT_BYTES)

static struct biased_lock lock = BIASED_LOCK; /* guards all of `recorder` */

static struct {
  enum {
    UNOPENED,
    RECORDING,
    STOPPED,
  } phase;
  struct trace_file file;
  struct record_settings settings;
  uint64_t events, steps;
  uint64_t last_task[TRACE_TASK_KINDS];
  uint64_t clock;   /* as it was read for the latest record */
  uint64_t elapsed; /* the sum of the records' times */
  uint64_t first_tick, first_ns;
  uint32_t threads;
  enum strm_event_kind last_kind;
  int is_looping, is_in_task;
} recorder;

/* Threads count from 1 here, and from 0 in the file. The first to record owns the lock. */
static _Thread_local uint32_t this_thread;

/* ---- Time ---- */

static uint64_t read_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t read_ticks(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return read_ns();
#endif
}

/* The longer the span, the better the length of a tick is known. */
static void calibrate(void) {
  recorder.file.header->ticks = read_ticks() - recorder.first_tick;
  recorder.file.header->ns = read_ns() - recorder.first_ns;
}

static int needs_own_time(enum strm_event_kind kind) {
  if (recorder.events < EXACT_EVENTS || this_thread != 1 || kind >= 32)
    return 1;
  if (kind == STRM_EV_EXEC)
    return recorder.last_kind != STRM_EV_END;
  return !(recorder.is_in_task && CROWD_KINDS >> kind & 1);
}

/* Two processors' counters may differ a little, and time must not go back. */
static uint64_t advance_clock(void) {
  uint64_t now = read_ticks(), passed = now > recorder.clock ? now - recorder.clock : 0;
  recorder.clock += passed;
  recorder.elapsed += passed;
  return passed;
}

/* To look a callback up or to grow the file takes far longer than a task does. So that no task is
 * blamed for it, the trace's clock stands still between these two calls. */
static uint64_t pause_clock(void) {
  return read_ticks() - recorder.clock;
}

static void resume_clock(uint64_t paused) {
  recorder.clock = read_ticks() - paused;
}

/* ---- Opening and closing ---- */

static void stop(enum trace_state state) {
  calibrate();
  recorder.file.header->steps = recorder.steps;
  recorder.file.header->events = recorder.events;
  recorder.file.header->last_tick = recorder.elapsed;
  recorder.phase = STOPPED;
  file_close(&recorder.file, state);
}

/* The file is the parent's. The child's one thread may not be the one that held the lock. */
static void stop_in_child(void) {
  lock = (struct biased_lock)BIASED_LOCK;
  if (recorder.phase == RECORDING)
    file_abandon(&recorder.file);
  recorder.phase = STOPPED;
}

static void open_file(void) {
  read_ns(); /* the first call is slow, and would spoil the calibration */
  recorder.first_tick = read_ticks();
  recorder.first_ns = read_ns();
  enum file_result result =
      file_open(&recorder.file, recorder.settings.path, recorder.settings.limit);
  recorder.phase = result == FILE_OPEN ? RECORDING : STOPPED;
  if (result == FILE_REFUSED)
    exit(EXIT_FAILURE);
  if (result == FILE_SKIPPED)
    return;
  recorder.file.header->has_items = (uint8_t)recorder.settings.has_items;
  pthread_atfork(NULL, NULL, stop_in_child);
  lock_allow_bias(&lock);
}

/* This runs after the program's atexit() functions, whose events therefore count. */
__attribute__((destructor(101))) static void finish(void) {
  int has_mutex = lock_enter(&lock, this_thread == 1);
  if (recorder.phase == RECORDING)
    stop(recorder.is_looping ? TRACE_EXITED : TRACE_COMPLETE);
  recorder.phase = STOPPED;
  lock_leave(&lock, has_mutex);
}

/* Returns 0 if recording has stopped. */
__attribute__((cold)) static int make_room(size_t bytes) {
  if (recorder.phase == RECORDING) {
    int saved_errno = errno;
    uint64_t paused = pause_clock();
    enum trace_state state = file_grow(&recorder.file, bytes);
    if (state == TRACE_RECORDING)
      calibrate();
    else
      stop(state);
    resume_clock(paused);
    errno = saved_errno;
  }
  return recorder.phase == RECORDING;
}

static int has_room(size_t text_length) {
  size_t bytes = MOST_BYTES_BESIDE_TEXT + text_length;
  return (size_t)(recorder.file.end - recorder.file.at) >= bytes || make_room(bytes);
}

/* ---- Encoding ---- */

struct record {
  uint8_t *at; /* where the next byte goes */
  unsigned int fields;
};

/* Seven bits to a byte, lowest first; the top bit says that more follow. */
static inline void put_number(struct record *record, enum trace_field field, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *record->at++ = (uint8_t)(number | 0x80);
  *record->at++ = (uint8_t)number;
  record->fields |= field;
}

static inline void put_unless_zero(struct record *record, enum trace_field field, uint64_t number) {
  if (number != 0)
    put_number(record, field, number);
}

static inline void put_text(struct record *record, const char *text, size_t length, int is_cut) {
  put_number(record, TRACE_HAS_TEXT, 2 * length + (size_t)is_cut);
  memmove(record->at, text, length); /* gcc turns memcpy() into a slow `rep movs` here */
  record->at += length;
}

static inline struct record begin_record(void) {
  return (struct record){.at = recorder.file.at + 2};
}

static inline void end_record(const struct record *record, unsigned int kind) {
  uint8_t *start = recorder.file.at;
  start[0] = (uint8_t)kind;
  start[1] = (uint8_t)record->fields;
  file_commit(&recorder.file, record->at);
}

static void write_note(enum trace_note kind, uint32_t func, int line, const char *text,
                       size_t length) {
  if (length == 0 || length > TRACE_TEXT_BYTES || !has_room(length))
    return;
  struct record record = begin_record();
  put_number(&record, TRACE_HAS_FUNC, func);
  put_unless_zero(&record, TRACE_HAS_FIRST, trace_zigzag(line));
  put_text(&record, text, length, 0);
  end_record(&record, kind);
}

__attribute__((cold)) static const struct known_func *introduce(uintptr_t address) {
  static struct source source;
  int saved_errno = errno;
  uint64_t paused = pause_clock();
  const struct known_func *func = func_add(address);
  if (func == NULL) {
    say_of_trace(recorder.settings.path, "out of memory; recording stops here");
    stop(TRACE_DISK_FULL);
    return NULL;
  }
  calibrate();
  write_note(TRACE_FUNC_NAME, func->id, 0, func->name, strlen(func->name));
  if (func->file != NULL) {
    source_read(&source, func);
    write_note(TRACE_FUNC_FILE, func->id, func->line, func->file, strlen(func->file));
    write_note(TRACE_FUNC_SOURCE, func->id, source.first_line, source.text, source.length);
  }
  resume_clock(paused);
  errno = saved_errno;
  return func;
}

/* Cuts a text that is too long, and not in the middle of a UTF-8 character. */
static size_t kept_length(const struct strm_event *event, size_t allowance) {
  if (event->length <= allowance)
    return event->length;
  size_t length = allowance;
  while (length > allowance - 3 && (event->text[length] & 0xc0) == 0x80)
    length--;
  return length;
}

static void count_event(enum strm_event_kind kind) {
  if (recorder.events++ == 0)
    recorder.clock = read_ticks();
  recorder.last_kind = kind;
  recorder.steps += kind == STRM_EV_EXEC;
  if (kind == STRM_EV_EXEC || kind == STRM_EV_END)
    recorder.is_in_task = kind == STRM_EV_EXEC;
  else if (kind == STRM_EV_LOOP_START || kind == STRM_EV_LOOP_END)
    recorder.is_looping = kind == STRM_EV_LOOP_START;
}

static void write_event(const struct strm_event *event) {
  enum strm_event_kind kind = event->kind;
  const struct known_func *func = NULL;
  if (event->func != NULL && (func = func_find((uintptr_t)event->func)) == NULL)
    func = introduce((uintptr_t)event->func);
  long allowance = event->text != NULL ? text_allowance(kind, recorder.settings.has_items) : -1;
  size_t length = allowance >= 0 ? kept_length(event, (size_t)allowance) : 0;
  if (!has_room(length))
    return;

  struct record record = begin_record();
  if (needs_own_time(kind) && recorder.events > 0)
    put_unless_zero(&record, TRACE_HAS_TIME, advance_clock());
  put_unless_zero(&record, TRACE_HAS_THREAD, this_thread - 1);
  put_unless_zero(&record, TRACE_HAS_STREAM, event->stream);
  if (kind < TRACE_TASK_KINDS) {
    uint64_t jump = event->task - (recorder.last_task[kind] + 1);
    put_unless_zero(&record, TRACE_HAS_TASK, trace_zigzag((int64_t)jump));
    recorder.last_task[kind] = event->task;
  }
  if (func != NULL)
    put_number(&record, TRACE_HAS_FUNC, func->id);
  put_unless_zero(&record, TRACE_HAS_FIRST, trace_zigzag(event->first));
  put_unless_zero(&record, TRACE_HAS_SECOND, trace_zigzag(event->second));
  if (allowance >= 0)
    put_text(&record, event->text, length, length < event->length);
  count_event(kind);
  end_record(&record, kind);
}

/* ---- The hook ---- */

__attribute__((cold)) static void meet_thread(void) {
  int saved_errno = errno;
  this_thread = ++recorder.threads;
  if (recorder.phase == UNOPENED)
    open_file();
  errno = saved_errno;
}

static void record_event(const struct strm_event *event) {
  int has_mutex = lock_enter(&lock, this_thread == 1);
  if (this_thread == 0)
    meet_thread();
  if (recorder.phase == RECORDING)
    write_event(event);
  lock_leave(&lock, has_mutex);
}

void recorder_start(struct record_settings settings) {
  int has_mutex = lock_enter(&lock, this_thread == 1);
  if (recorder.phase == UNOPENED) {
    free(recorder.settings.path);
    recorder.settings = settings;
  } else {
    say_of_trace(settings.path, "not recorded: a process has one trace, and that has begun");
    free(settings.path);
  }
  lock_leave(&lock, has_mutex);
  strm_trace_hook = record_event;
}
