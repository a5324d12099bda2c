/* Makes a stream of a fiber. The body never calls the core itself: it leaves a request and switches
 * to the loop's stack, where there is room for whatever the request sets off. */
#include "strm_coroutine.h"

#include <errno.h>
#include <stdarg.h>

#include "variants/styles/overflow.h"
#include "variants/styles/suspension.h"

/* A body that makes this many calls after the close is taken never to look at what they return. */
enum {
  MOST_REFUSALS = 1000000
};

enum request {
  RECV,
  MAKE_ROOM,
  SLEEP,
  WAIT_READ,
  WAIT_WRITE,
  CALL,
};

struct coroutine {
  struct strm_fiber fiber; /* first, so that a pointer to it is a pointer to this */
  strm_stream *strm;
  strm_func body;
  void *data;
  size_t stack_size;

  strm_value outbox; /* the latest item that the body has emitted, until it is sent */
  enum request request;
  union {
    strm_value *item;
    double ms;
    int fd;
    const struct call {
      strm_func func;
      void *data;
    } * call;
  } argument;

  bool has_started, is_suspended, has_input_ended, is_closed;
  unsigned refusals;
};

/* ---- On the loop's stack ---- */

static void resume_coroutine(strm_stream *strm, void *unused);

/* Does what the body has asked for. Returns what it must wait for, or NULL if it may go on. */
static const char *serve(struct coroutine *co) {
  strm_stream *strm = co->strm;
  switch (co->request) {
  case RECV:
    return "an item";
  case MAKE_ROOM:
    if (!strm_should_yield(strm))
      return NULL;
    strm_task_push(strm, resume_coroutine, NULL);
    return strm_why_yield(strm);
  case SLEEP:
    strm_timer_start(strm, co->argument.ms, resume_coroutine);
    return "a timer";
  case WAIT_READ:
    strm_io_start_read(strm, co->argument.fd, resume_coroutine);
    return "a descriptor";
  case WAIT_WRITE:
    strm_io_start_write(strm, co->argument.fd, resume_coroutine);
    return "a descriptor";
  case CALL:
    co->argument.call->func(strm, co->argument.call->data);
  }
  return NULL;
}

static void report_high_water(const struct coroutine *co) {
  const char *wish = getenv("STRM_STACK_REPORT");
  if (wish == NULL || strcmp(wish, "1") != 0)
    return;
  char number[24];
  snprintf(number, sizeof number, "stream %u", co->strm->id);
  fprintf(stderr, "strm: %s: the coroutine used %zu of its %zu bytes of stack\n",
          co->strm->name != NULL ? co->strm->name : number, strm_stack_high_water(&co->fiber.stack),
          co->fiber.stack.size);
}

/* Closes the stream, unless it has closed, and frees the coroutine. */
static void finish(struct coroutine *co) {
  if (co->refusals == MOST_REFUSALS)
    strm_fail(co->strm, "the coroutine goes on waiting after its stream has closed");
  if (!co->is_closed)
    strm_close(co->strm);
  co->strm->data = NULL;
  free(co);
}

/* Runs the body up to its next request, and sends what it has emitted on the way. */
static inline void take_turn(struct coroutine *co) {
  strm_fiber_resume(&co->fiber);
  if (co->outbox.type != NULL)
    strm_emit_value(co->strm, &co->outbox, NULL);
}

/* Runs the body until it has to wait, or returns. Once the stream has closed, nothing waits. */
static void drive(struct coroutine *co) {
  for (take_turn(co); !co->fiber.is_done; take_turn(co)) {
    const char *awaited = co->is_closed && co->request != CALL ? NULL : serve(co);
    if (awaited != NULL && !co->is_closed) {
      co->is_suspended = true;
      strm_suspend_stage(co->strm, STRM_STYLE_COROUTINE, awaited, co->request == RECV);
      return;
    }
  }
  report_high_water(co);
  strm_fiber_destroy(&co->fiber);
  finish(co);
}

static void resume_coroutine(strm_stream *strm, void *unused) {
  (void)unused;
  struct coroutine *co = strm->data;
  co->is_suspended = false;
  TRACE(RESUME, .stream = strm->id, .style = STRM_STYLE_COROUTINE);
  drive(co);
}

/* The stream is paused unless the body waits in strm_co_recv(), so only then do these two run. */
static void resume_with_item(strm_stream *strm, void *item) {
  struct coroutine *co = strm->data;
  *co->argument.item = strm_value_move(item);
  resume_coroutine(strm, NULL);
}

static void resume_at_end(strm_stream *strm) {
  struct coroutine *co = strm->data;
  co->has_input_ended = true;
  resume_coroutine(strm, NULL);
}

static void run_body(struct strm_fiber *fiber) {
  struct coroutine *co = (struct coroutine *)fiber;
  co->body(co->strm, co->data);
}

static const strm_stream *stream_of(const struct strm_fiber *fiber) {
  return ((const struct coroutine *)fiber)->strm;
}

static void start_coroutine(strm_stream *strm, void *unused) {
  (void)unused;
  struct coroutine *co = strm->data;
  co->has_started = true;
  strm_watch_for_overflow(stream_of);
  if (strm_fiber_init(&co->fiber, run_body, co->stack_size)) {
    drive(co);
    return;
  }
  strm_fail(strm,
            "cannot map a stack of %zu KiB: %s (by default, vm.max_map_count allows about 32,000 "
            "coroutines at once)",
            co->stack_size / 1024, strerror(errno));
  finish(co);
}

/* If the close comes from within drive(), that goes on to unwind the body by itself. */
static void unwind_coroutine(strm_stream *strm, void *unused) {
  struct coroutine *co = strm->data;
  co->is_closed = true;
  if (!co->has_started)
    start_coroutine(strm, unused);
  else if (co->is_suspended)
    resume_coroutine(strm, unused);
}

strm_stream *strm_coroutine(strm_task_mode mode, strm_func body, void *data, size_t stack_size) {
  static const struct strm_stage stage = {.end = resume_at_end};
  struct coroutine *co = strm_allocate(sizeof *co);
  co->body = body;
  co->data = data;
  co->stack_size = stack_size == 0 ? STRM_DEFAULT_STACK : stack_size;
  if (co->stack_size < STRM_LEAST_STACK)
    co->stack_size = STRM_LEAST_STACK;
  co->has_input_ended = mode == strm_task_prod;
  co->strm =
      strm_waiting_stage(mode, start_coroutine, resume_with_item, &stage, unwind_coroutine, co);
  return co->strm;
}

/* ---- On the coroutine's stack ---- */

static struct coroutine *running(void) {
  if (strm_running_fiber == NULL) {
    fputs("strm: a strm_co_ function was called outside a coroutine\n", stderr);
    exit(EXIT_FAILURE);
  }
  return (struct coroutine *)strm_running_fiber;
}

/* Has `request` served on the loop's stack. Returns 0 if the stream has closed. */
static int ask(struct coroutine *co, enum request request) {
  if (co->is_closed && request != CALL) {
    if (++co->refusals == MOST_REFUSALS)
      strm_fiber_exit(&co->fiber);
    return 0;
  }
  co->request = request;
  strm_fiber_suspend(&co->fiber);
  return !co->is_closed;
}

int strm_co_recv(strm_value *item) {
  struct coroutine *co = running();
  item->type = NULL;
  co->argument.item = item;
  if (!co->has_input_ended || co->is_closed)
    ask(co, RECV);
  return item->type != NULL;
}

/* The item waits for the body's next switch, which saves one for each item of a filter. */
int strm_co_emit(strm_value *item) {
  struct coroutine *co = running();
  if ((co->outbox.type != NULL || co->is_closed) && !ask(co, MAKE_ROOM)) {
    strm_value_drop(item);
    return 0;
  }
  co->outbox = strm_value_move(item);
  return 1;
}

int strm_co_sleep(double ms) {
  running()->argument.ms = ms;
  return ask(running(), SLEEP);
}

int strm_co_wait_read(int fd) {
  running()->argument.fd = fd;
  return ask(running(), WAIT_READ);
}

int strm_co_wait_write(int fd) {
  running()->argument.fd = fd;
  return ask(running(), WAIT_WRITE);
}

int strm_co_call(strm_func func, void *data) {
  struct call call = {func, data};
  running()->argument.call = &call;
  return ask(running(), CALL);
}

static void fail_with_cause(strm_stream *strm, void *cause) {
  if (strm_is_open(strm))
    strm_fail(strm, "%s", (const char *)cause);
}

void strm_co_fail(const char *format, ...) {
  strm_buffer cause = {0};
  va_list arguments;
  va_start(arguments, format);
  strm_buffer_vprintf(&cause, format, arguments);
  va_end(arguments);
  strm_co_call(fail_with_cause, cause.bytes);
  strm_buffer_free(&cause);
}

size_t strm_co_stack_used(void) {
  return strm_stack_high_water(&running()->fiber.stack);
}
