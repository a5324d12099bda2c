/* The one replay that every viewer streams through. It reads a trace event by event, and after
 * each one holds the state that the runtime was in: streams, queue, waits and running task.
 *
 *   struct replay *r = replay_open(path);
 *   while (replay_next(r))
 *     if (r->event.kind == STRM_EV_EXEC)
 *       puts(r->event.task->func->name);
 *   replay_close(r);
 *
 * Viewers only read these structures. Names and texts are bytes of any kind: show them through
 * viz/text.h. Streams and callbacks stay where they are until replay_close(), and edges until
 * replay_rewind(); a task or a wait lasts until the event after the one that ends it. */
#ifndef STRM_REPLAY_H
#define STRM_REPLAY_H

#include "strm_trace.h"
#include "trace/format.h"

struct replay_func {
  uint32_t id;          /* from 1, in order of first use */
  char *name;           /* never NULL */
  char *file, *source;  /* NULL if unknown; `source` is the definition and the comment above it */
  uint32_t line;        /* where the definition begins in `file` */
  uint32_t source_line; /* where `source` begins */
};

/* One connection, which is one node of a dst/nextd list. */
struct replay_edge {
  struct replay_stream *source, *receiver;
  int has_stand_in; /* the node is a stand-in, since the receiver's own nextd was taken */
  int is_linked;    /* 0 once either end has been freed */
  uint64_t items;   /* emitted while the receiver was open */
  struct replay_edge *prev, *next; /* among the source's receivers, while linked */
  struct replay_edge *next_source; /* the receiver's next older edge, linked or not */
};

enum replay_mode {
  REPLAY_PRODUCER,
  REPLAY_FILTER,
  REPLAY_CONSUMER,
};

struct replay_stream {
  uint32_t id;
  const char *name; /* the name it was given, or else its start_func's; never NULL */
  int is_named;
  int is_namesake; /* another stream had the name first */
  enum replay_mode mode;
  const struct replay_func *start_func; /* may be NULL */
  const struct replay_func *close_func; /* NULL until it closes, or if it has none */
  unsigned int flags;                   /* STRM_IO_NOWAIT (1) and STRM_FAILED (4) */
  int is_value_stream, is_closed, is_failed, is_freed, is_suspended;
  enum strm_close_reason reason; /* once closed */
  char *failure;                 /* the cause, if it failed by itself; else NULL */
  int fd;                        /* the last descriptor that it used, or -1 */
  uint64_t born_step, closed_step;
  struct {
    struct replay_edge *first, *last;
  } receivers;                 /* in the order connected: `first` is dst, `next` is nextd */
  struct replay_edge *sources; /* newest first, through next_source */
  uint64_t items_in, items_out;
  uint64_t execs, calls;     /* its tasks that have run; fused calls of it */
  uint64_t busy_ns;          /* in its callbacks, less the fused calls that they made */
  uint64_t queued, held;     /* its tasks now in the queue, and now set aside */
  struct replay_wait *waits; /* through next_of_stream */
};

/* Who caused an event, or pushed a task. */
enum replay_cause {
  REPLAY_BY_SETUP,  /* the program, outside strm_loop() */
  REPLAY_BY_TASK,   /* the task that was running */
  REPLAY_BY_IO,     /* the I/O thread, or what stands in for it: a wait has ended */
  REPLAY_BY_LOOP,   /* the loop itself, between tasks */
  REPLAY_BY_THREAD, /* another of the program's threads */
};

/* The beginning of an item's text. */
struct replay_item {
  char text[TRACE_ITEM_BYTES];
  uint8_t length;
  uint8_t has_text; /* 0 for a plain pointer, or with STRM_TRACE_ITEMS=0 */
  uint8_t is_cut;   /* the item was longer */
  uint32_t count;   /* items in the emit; `text` is the first */
};

struct replay_task {
  uint64_t id;
  struct replay_stream *stream;   /* NULL for a task without one */
  const struct replay_func *func; /* never NULL */
  enum strm_task_kind kind;
  enum replay_cause cause;
  uint64_t cause_task;          /* with REPLAY_BY_TASK, the task that ran in push_step; else 0 */
  struct replay_stream *pusher; /* the emitter of its item, or whose callback pushed it; or NULL */
  uint64_t push_step, push_time;
  uint64_t exec_time;      /* once it runs */
  struct replay_item item; /* for STRM_TASK_ITEM; otherwise has_text and count are 0 */
  int is_held;
  struct replay_stream *held_for;  /* while held: the full receiver, or NULL if paused */
  struct replay_task *prev, *next; /* in the queue `next` leads from fo to fi */
  struct replay_task *next_in_bucket;
};

struct replay_tasks {
  struct replay_task *first, *last; /* of the queue: fo and fi */
  uint64_t count;
};

struct replay_wait {
  struct replay_stream *stream;
  const struct replay_func *func; /* never NULL */
  enum strm_wait_kind kind;
  int fd;                    /* -1 for a timer */
  int64_t delay_ns;          /* of a timer */
  uint64_t step, time, task; /* when it was armed, and by which task (0 for none) */
  struct replay_wait *prev, *next, *next_of_stream;
};

/* An event as strm_trace.h describes it, with its numbers turned into the things they name. */
struct replay_event {
  enum strm_event_kind kind;
  uint32_t thread; /* 0 is the first to record, usually the loop's; others from 1 */
  enum replay_cause cause;
  /* Never NULL for a kind that lists one, except that a task may have no stream. END has the
   * stream and func of its task, and so have the other events of a task. */
  struct replay_stream *stream;
  struct replay_task *task;
  const struct replay_func *func; /* may be NULL for NEW and CLOSE */
  struct replay_stream *peer;     /* `other` of HOLD (NULL if paused), CONNECT and CALL */
  struct replay_wait *wait;       /* of ARM; of READY and DISARM, or NULL if none was armed */
  union { /* task_kind, mode, reason, style and wait_kind are always in range */
    int64_t first, task_kind, other, mode, reason, fd, delay_ns, size, style;
  };
  union {
    int64_t second, is_value_stream, has_stand_in, count, wait_kind, result, state;
  };
  const char *text; /* `length` bytes, or NULL; valid until the next event */
  size_t length;
  int is_cut; /* the text was longer than the trace keeps */
};

enum replay_ending {
  REPLAY_COMPLETE,
  REPLAY_KILLED,    /* the program crashed or was killed */
  REPLAY_EXITED,    /* it called exit() inside strm_loop() */
  REPLAY_LIMIT,     /* the trace reached its size limit */
  REPLAY_DISK_FULL, /* or could not grow for another reason */
  REPLAY_TRUNCATED, /* the file has lost its end */
  REPLAY_GROWING,   /* the program is still running */
};

struct replay {
  /* ---- The whole trace: known from replay_open() on ---- */
  const char *path;
  char program[TRACE_PROGRAM_BYTES]; /* the name of the program that was traced */
  int has_items;                     /* 0 if recorded with STRM_TRACE_ITEMS=0 */
  struct {
    uint64_t steps, events, time;
    uint64_t max_depth, streams; /* these two only once a pass has reached the end */
  } total;
  enum replay_ending ending;
  const char *partial; /* NULL if complete; else why not, as "the program was killed or crashed
                          in task 7 (map_recv)". Every view shows it. */
  uint64_t from, to;   /* the window, both ends included; at first 0 and total.steps */

  /* ---- The state after the latest event ---- */
  struct replay_event event;
  uint64_t events; /* so far, this one included */
  uint64_t step;   /* execs so far: set-up is step 0 */
  uint64_t time;   /* nanoseconds since the first event; never goes back */
  uint64_t pushes;
  struct replay_tasks queue, held;
  struct replay_task *running;   /* from its EXEC until, and not including, its END */
  struct replay_stream *current; /* whose callback runs: the task's, or a fused callee's */
  size_t call_depth;             /* fused calls on the stack */
  struct {
    struct replay_wait *first, *last;
    uint64_t count;
  } waits;
  struct replay_stream **streams; /* by id; freed ones too */
  struct replay_edge **edges;     /* in the order connected; unlinked ones too */
  struct replay_func **funcs;     /* funcs[id - 1] */
  size_t stream_count, edge_count, func_count;
  char *engine; /* NULL before the first LOOP_START */
  int is_looping, is_asleep;
  int failed; /* the trace turned out to be damaged, and replay_next() has said so */
};

/* Opens a trace. If it cannot, it prints one line that names the cause and returns NULL. */
struct replay *replay_open(const char *path);

/* Frees the replay, which may be NULL. Returns 0, or -1 if it met damage on the way. */
int replay_close(struct replay *r);

/* Applies the next event and returns 1. Returns 0 at the end, or with `failed` set. */
int replay_next(struct replay *r);

/* Goes back to before the first event, at no cost. From now on each stream has, from its birth,
 * the last name that the pass so far has seen for it. */
void replay_rewind(struct replay *r);

/* Runs to the end and rewinds, so that all totals and names are known. */
void replay_survey(struct replay *r);

#define REPLAY_LAST_STEP UINT64_MAX

/* Sets the window. A `to` past the end means the end. If the window begins after the last step,
 * it prints one line that gives the range and returns -1; otherwise it returns 0. */
int replay_set_window(struct replay *r, uint64_t from, uint64_t to);

/* As replay_next(), but it passes silently over the steps before `from`, and stops before the
 * exec that would begin step `to` + 1. A step lasts from its exec until the next. */
int replay_next_in_window(struct replay *r);

#endif
