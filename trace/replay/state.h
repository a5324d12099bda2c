/* What the files of the replay share, and viewers do not see. */
#ifndef STRM_REPLAY_STATE_H
#define STRM_REPLAY_STATE_H

#include "trace/replay.h"
#include "trace/replay/reader.h"

/* The latest emit, whose item the pushes after it carry. */
struct emit {
  struct replay_stream *stream;
  struct replay_item item;
};

struct thread {
  int is_io;
  unsigned int last_kind;
  struct emit emit;
};

/* What a fused call interrupts. */
struct frame {
  struct replay_stream *caller;
  struct emit emit;
};

struct state {
  struct replay r; /* first, so that a pointer to it is a pointer to the whole */

  /* tasks.c */
  uint64_t last_pushed;         /* viewers count on each task having a number of its own */
  struct replay_task **buckets; /* the queued and held tasks, by id */
  size_t bucket_count;          /* a power of two */
  struct replay_task *spare;    /* finished tasks, to be used again */
  struct frame *frames;
  size_t frame_room;
  uint64_t charged_time; /* busy time has been handed out up to here */

  /* streams.c */
  size_t known_streams; /* made by any pass; they keep their names */
  size_t stream_room, edge_room;
  void *names;              /* a search tree of the first stream to have each name */
  struct replay_wait *over; /* the wait that ended last */

  /* events.c */
  struct thread *threads;
  size_t thread_count, thread_room, func_room;
  uint32_t loop_thread;
  uint64_t furthest_event; /* that any earlier pass has applied */
  uint64_t tick_ns;        /* the length of a tick, in units of 2^-32 ns */
  uint64_t most_ticks, most_steps, most_events;
  struct reader reader;

  /* open.c */
  char partial[256];
};

/* ---- memory.c. If memory runs out, these say so and exit with status 1. ---- */

void *replay_checked(void *memory);
void *replay_allocate(size_t size);
char *replay_string(const char *bytes, size_t length);

/* Returns `array` with room for an element at `index`, which is at most `*room`. */
void *replay_room(void *array, size_t *room, size_t index, size_t element_size);

/* For a list with `first` and `last`, of nodes with `prev` and `next`. */
#define LIST_APPEND(list, node)                                                                    \
  do {                                                                                             \
    (node)->prev = (list)->last;                                                                   \
    (node)->next = NULL;                                                                           \
    *((list)->last != NULL ? &(list)->last->next : &(list)->first) = (node);                       \
    (list)->last = (node);                                                                         \
  } while (0)

#define LIST_UNLINK(list, node)                                                                    \
  do {                                                                                             \
    *((node)->prev != NULL ? &(node)->prev->next : &(list)->first) = (node)->next;                 \
    *((node)->next != NULL ? &(node)->next->prev : &(list)->last) = (node)->prev;                  \
  } while (0)

/* Each of these applies s->r.event. It returns NULL, or why the event cannot have happened. */
typedef const char *event_rule(struct state *s, const struct trace_record *record);

/* ---- tasks.c ---- */

event_rule apply_push, apply_exec, apply_end, apply_drop, apply_hold, apply_release, apply_call,
    apply_return;
void forget_tasks(struct state *s);

/* Gives the time since the last call to the stream whose callback is running. */
void charge_time(struct state *s);

/* ---- streams.c ---- */

event_rule apply_new, apply_name, apply_connect, apply_emit, apply_close, apply_fail, apply_free,
    apply_arm, apply_wait_over, apply_descriptor;
void forget_graph(struct state *s);
void free_streams(struct state *s);

/* The stream with that id, or NULL if there is none. */
static inline struct replay_stream *stream_at(const struct state *s, uint64_t id) {
  return id < s->r.stream_count ? s->r.streams[id] : NULL;
}

/* ---- events.c ---- */

static inline uint64_t ticks_to_ns(const struct state *s, uint64_t ticks) {
  return (uint64_t)((unsigned __int128)ticks * s->tick_ns >> 32);
}

/* Prints "strm: PATH: message". */
void replay_say(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
