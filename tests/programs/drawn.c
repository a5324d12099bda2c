/* Graphs that are hard to draw. Usage: drawn SHAPE [COUNT] */
#include "strm_stage.h"

static long count;
static strm_stream *sink;

static void ignore(strm_stream *strm, void *item) {
  (void)strm, (void)item;
}

static void pass(strm_stream *strm, void *item) {
  strm_emit(strm, item, NULL);
}

static void say_once(strm_stream *strm, void *unused) {
  (void)unused;
  strm_emit(strm, "hello\n", NULL);
  strm_close(strm);
}

static strm_stream *new_producer(strm_func start) {
  return strm_alloc_stream(strm_task_prod, start, NULL, NULL);
}

static strm_stream *new_consumer(strm_func start) {
  return strm_alloc_stream(strm_task_cons, start, NULL, NULL);
}

static strm_stream *then(strm_stream *source, strm_stream *receiver) {
  strm_connect(source, receiver);
  return receiver;
}

/* Each stage has a name of its own. */
static void chain(void) {
  strm_stream *last = strm_readio(0);
  for (long i = 0; i < count; i++) {
    char name[32];
    snprintf(name, sizeof name, "stage %ld", i);
    last = then(last, strm_alloc_stream(strm_task_filt, pass, NULL, NULL));
    strm_set_name(last, name);
  }
  then(last, strm_writeio(1));
}

static void fan_out(void) {
  strm_stream *in = strm_readio(0);
  for (long i = 0; i < count; i++)
    then(in, new_consumer(ignore));
}

/* The writer's own nextd is in the first source's list, so the second gets a stand-in. */
static void fan_in(void) {
  strm_stream *first = new_producer(say_once), *second = new_producer(say_once);
  strm_stream *out = strm_writeio(1);
  then(first, out);
  then(first, new_consumer(ignore));
  then(second, out);
}

/* As a server does, it makes streams for each client, which are freed when they close. */
static void accept_client(strm_stream *strm, void *unused) {
  (void)unused;
  strm_stream *client = new_producer(say_once);
  strm_stream *reply = then(client, strm_alloc_stream(strm_task_filt, pass, NULL, NULL));
  then(reply, sink);
  strm_release(client);
  strm_release(reply);
  if (--count > 0)
    strm_task_push(strm, accept_client, NULL);
}

static void server(void) {
  sink = then(new_producer(accept_client), new_consumer(ignore));
}

static void refuse(strm_stream *strm, void *item) {
  strm_fail(strm, "cannot use %s", (char *)item);
}

static void failing(void) {
  then(then(strm_readio(0), strm_alloc_stream(strm_task_filt, refuse, NULL, NULL)),
       strm_writeio(1));
}

static const struct {
  const char *name;
  void (*build)(void);
} shapes[] = {{"chain", chain},   {"fan-out", fan_out}, {"fan-in", fan_in},
              {"server", server}, {"failing", failing}, {"nothing", NULL}};

int main(int argc, char **argv) {
  count = argc > 2 ? atol(argv[2]) : 1;
  for (size_t i = 0; argc > 1 && i < sizeof shapes / sizeof *shapes; i++)
    if (strcmp(argv[1], shapes[i].name) == 0) {
      if (shapes[i].build != NULL)
        shapes[i].build();
      return strm_loop() ? EXIT_SUCCESS : EXIT_FAILURE;
    }
  return 2;
}
