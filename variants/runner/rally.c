/* One job in four styles: receive a number, and pass on the next. */
#include "variants/runner/rally.h"

#include <inttypes.h>

#include "strm_coroutine.h"
#include "strm_future.h"

static int64_t last_number;

/* Prints the number if it is the last, and says so. Otherwise makes it the next. */
static int is_last(strm_value *number) {
  if (number->as.integer >= last_number)
    return printf("%" PRId64 "\n", number->as.integer) != 0;
  number->as.integer++;
  return 0;
}

static void hit_in_callback(strm_stream *strm, void *number) {
  if (is_last(number))
    strm_close(strm);
  else
    strm_emit_value(strm, number, NULL);
}

static void hit_in_coroutine(strm_stream *strm, void *data) {
  (void)strm, (void)data;
  for (strm_value number; strm_co_recv(&number) && !is_last(&number);)
    strm_co_emit(&number);
}

static strm_poll hit_in_poll(void *number, const strm_context *cx) {
  while (strm_poll_emit(cx, number) == STRM_READY && strm_poll_recv(cx, number) == STRM_READY)
    if (((strm_value *)number)->type == NULL || is_last(number))
      return STRM_READY;
  return STRM_PENDING;
}

void rally_write_program(strm_buffer *program, uint64_t stages, uint64_t hops) {
  strm_buffer_printf(program,
                     "player = {-> go {\n"
                     "  while (n = recv()) { if (n >= %" PRIu64
                     ") { print(n); break }; emit n + 1 }\n"
                     "}}\n"
                     "first = player(); newest = first; made = 1\n"
                     "while made < %" PRIu64 " { newest = newest | player(); made = made + 1 }\n"
                     "newest | first; [0] | first\n",
                     hops, stages);
}

static strm_stream *new_player(enum strm_style style) {
  if (style == STRM_STYLE_COROUTINE)
    return strm_coroutine(strm_task_filt, hit_in_coroutine, NULL, 0);
  if (style == STRM_STYLE_WAKER)
    return strm_future_stream(strm_task_filt,
                              (strm_future){hit_in_poll, free, strm_allocate(sizeof(strm_value))});
  return strm_value_stream(strm_task_filt, hit_in_callback, NULL, NULL);
}

static void serve_zero(strm_stream *strm, void *unused) {
  (void)unused;
  strm_value zero = strm_int(0);
  strm_emit_value(strm, &zero, NULL);
  strm_close(strm);
}

int rally_run(enum strm_style style, uint64_t stages, uint64_t hops) {
  last_number = (int64_t)hops;
  strm_stream *first = new_player(style), *newest = first;
  for (uint64_t made = 1; made < stages; made++) {
    strm_stream *next = new_player(style);
    strm_connect(newest, next);
    newest = next;
  }
  strm_connect(newest, first);
  strm_connect(strm_value_stream(strm_task_prod, serve_zero, NULL, NULL), first);
  return strm_loop();
}
