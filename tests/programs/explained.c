/* Programs near the edges of what `strm explain` reports. The first argument picks one. */
#include "strm_future.h"

static long amount; /* the second argument */

static void pass(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void ignore(strm_stream *strm, void *item) {
  (void)strm, (void)item;
}

static strm_stream *then(strm_stream *from, strm_stream *to) {
  strm_connect(from, to);
  return to;
}

static void through_value_filter(strm_func func) {
  then(then(strm_readio(0), strm_value_stream(strm_task_filt, func, NULL, NULL)), strm_writeio(1));
}

/* ---- One item goes round a ring of 50 streams, `amount` times ---- */

static void count_lap(strm_stream *strm, void *item) {
  if (amount-- > 0)
    strm_emit(strm, item, NULL);
}

static void ring(void) {
  strm_stream *first = strm_alloc_stream(strm_task_filt, count_lap, NULL, NULL), *last = first;
  for (int i = 1; i < 50; i++)
    last = then(last, strm_alloc_stream(strm_task_filt, pass, NULL, NULL));
  strm_connect(last, first);
  strm_emit(last, "token", NULL);
}

/* ---- A source that is faster than its receiver, and so is held ---- */

static void emit_hundred(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 100; i++)
    strm_emit(strm, "x", NULL);
  if (--amount > 0)
    strm_task_push(strm, emit_hundred, NULL);
  else
    strm_close(strm);
}

static void wake_up(strm_stream *strm, void *unused) {
  (void)unused;
  strm_resume(strm);
}

static void nap_once(strm_stream *strm, void *item) {
  (void)item;
  if (strm->data != NULL)
    return;
  strm->data = strm;
  strm_pause(strm, NULL);
  strm_timer_start(strm, 200, wake_up);
}

static void held(void) {
  then(strm_alloc_stream(strm_task_prod, emit_hundred, NULL, NULL),
       strm_alloc_stream(strm_task_cons, nap_once, NULL, NULL));
}

/* ---- A stage that is away for `amount` ms on its first item alone ---- */

static void lag_once(strm_stream *strm, void *item) {
  usleep(amount * 1000);
  amount = 0;
  strm_emit_value(strm, item, NULL);
}

static void lag(void) {
  through_value_filter(lag_once);
}

/* ---- The rest ---- */

static void fan_out(void) {
  strm_stream *in = strm_readio(0);
  while (amount-- > 0)
    then(in, strm_alloc_stream(strm_task_cons, ignore, NULL, NULL));
}

static void dead_end(void) {
  then(strm_readio(0), strm_alloc_stream(strm_task_filt, pass, NULL, NULL));
}

static void breed(strm_stream *strm, void *unused) {
  (void)unused;
  for (int i = 0; i < 2 && amount-- > 0; i++)
    strm_task_push(strm, breed, NULL);
}

static void doubling(void) {
  strm_task_push(NULL, breed, NULL);
}

static strm_poll forget_waker(void *state, const strm_context *cx) {
  (void)state, (void)cx;
  return STRM_PENDING;
}

static void forgetful(void) {
  then(strm_future_stream(strm_task_prod, strm_poll_fn(forget_waker, NULL)), strm_writeio(1));
}

/* It hangs while its input is open, with one mistake of each kind that is not yet certain. */
static void unfinished(void) {
  then(strm_alloc_stream(strm_task_prod, ignore, NULL, NULL), strm_writeio(1));
  strm_writeio(2);
  dead_end();
}

static void fail_with_item(strm_stream *strm, void *item) {
  strm_fail(strm, "%.*s", (int)strm_string_length(item), strm_string_bytes(item));
}

static void failing(void) {
  through_value_filter(fail_with_item);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*set_up)(void);
  } programs[] = {{"ring", ring},           {"held", held},         {"lag", lag},
                  {"fan-out", fan_out},     {"dead-end", dead_end}, {"doubling", doubling},
                  {"forgetful", forgetful}, {"failing", failing},   {"unfinished", unfinished}};
  amount = argc > 2 ? atol(argv[2]) : 0;
  for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++) {
    if (strcmp(argv[1], programs[i].name) == 0) {
      programs[i].set_up();
      return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
    }
  }
  return 2;
}
