/* Making streams, naming them, and freeing those that have been released. */
#include "core/stream.h"

#include "core/failure.h"
#include "queue/memory.h"
#include "trace/hook.h"

_Thread_local bool strm_on_loop_thread;

/* Every stream is in one of three rings, oldest first. Each ring starts at a dummy stream. */
#define EMPTY_RING(name)                                                                           \
  { .older = &(name), .newer = &(name) }
static strm_stream open_streams = EMPTY_RING(open_streams);
static strm_stream closed_streams = EMPTY_RING(closed_streams);
static strm_stream unclaimed_streams = EMPTY_RING(unclaimed_streams);
static uint32_t streams_made;

static void join_ring(strm_stream *ring, strm_stream *strm) {
  strm->older = ring->older;
  strm->newer = ring;
  ring->older->newer = strm;
  ring->older = strm;
}

static void leave_ring(strm_stream *strm) {
  strm->older->newer = strm->newer;
  strm->newer->older = strm->older;
}

static strm_stream *new_stream(strm_stream fields) {
  strm_stream *strm = strm_allocate(sizeof *strm);
  *strm = fields;
  strm->id = streams_made++;
  strm->refs = 1;
  strm->receiver = strm;
  join_ring(&open_streams, strm);
  strm_on_loop_thread = true;
  TRACE(NEW, .stream = strm->id, .func = strm->start_func, .mode = strm->mode,
        .is_value_stream = strm->traits & STRM_VALUES);
  return strm;
}

strm_stream *strm_alloc_stream(strm_task_mode mode, strm_func start_func, strm_func close_func,
                               void *data) {
  return new_stream((strm_stream){
      .mode = mode, .start_func = start_func, .close_func = close_func, .data = data});
}

strm_stream *strm_value_stream(strm_task_mode mode, strm_func start_func, strm_func close_func,
                               void *data) {
  return new_stream((strm_stream){.mode = mode,
                                  .start_func = start_func,
                                  .close_func = close_func,
                                  .data = data,
                                  .traits = STRM_VALUES | STRM_FUSIBLE});
}

static void free_name(strm_stream *strm) {
  if (strm->owns_name)
    free((char *)strm->name);
}

void strm_lend_name(strm_stream *strm, const char *name) {
  free_name(strm);
  strm->name = name;
  strm->owns_name = false;
  TRACE(NAME, .stream = strm->id, .text = name, .length = strlen(name));
}

void strm_set_name(strm_stream *strm, const char *name) {
  strm_lend_name(strm, strm_or_exit(strdup(name)));
  strm->owns_name = true;
}

strm_stream *strm_next_open(const strm_stream *strm) {
  return strm->newer == &open_streams ? NULL : strm->newer;
}

strm_stream *strm_oldest_open(void) {
  return strm_next_open(&open_streams);
}

/* ---- Freeing ---- */

void strm_retire(strm_stream *strm) {
  leave_ring(strm);
  join_ring(strm->refs == 0 && strm->tasks == 0 ? &unclaimed_streams : &closed_streams, strm);
}

strm_stream *strm_retain(strm_stream *strm) {
  strm->refs++;
  if (strm->phase == STRM_CLOSED)
    strm_retire(strm);
  return strm;
}

void strm_release(strm_stream *strm) {
  strm->refs--;
  if (strm->phase == STRM_CLOSED)
    strm_retire(strm);
}

void strm_free_unclaimed(void) {
  strm_stream *next = unclaimed_streams.newer;
  while (next != &unclaimed_streams) {
    strm_stream *strm = next;
    next = strm->newer;
    TRACE(FREE, .stream = strm->id);
    leave_ring(strm);
    strm_unlink(strm);
    strm_failure_forget(strm);
    free_name(strm);
    free(strm);
  }
}
