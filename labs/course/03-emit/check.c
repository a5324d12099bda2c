/* Lab 03. The steps look at the links, and at what is pushed before anything runs. */
#include "core/stream.h"
#include "labs/harness/lab.h"

static void see_push(const struct strm_event *event) {
  if (event->kind == STRM_EV_PUSH && count_of(STRM_EV_LOOP_START) == 0)
    note("push-%u", event->stream);
}

static void keep_quiet(strm_stream *strm, void *item) {
  (void)strm, (void)item;
}

static strm_stream *filter(void) {
  return strm_alloc_stream(strm_task_filt, keep_quiet, NULL, "strm->data");
}

STEP(links) {
  strm_stream *src = filter(), *a = filter(), *b = filter(), *c = filter();
  strm_link(src, a);
  expect(src->dst == a, "src->dst is the first receiver", "after one link, it is not");
  strm_link(src, b);
  expect(src->dst == a, "src->dst stays the first receiver", "the second took its place");
  expect(a->dst == NULL, "a->dst stays NULL, as nothing is connected to a",
         "it is set. b is a's sibling and not its receiver, so it belongs in a->nextd.");
  expect(a->nextd == b, "a->nextd is b, the next receiver of the same source", "it is not");
  strm_link(src, c);
  expect(a->nextd == b && b->nextd == c && c->nextd == NULL, "from dst, nextd leads a, b, c",
         "it does not. The third goes after the last, and not after the first.");
  expect(src->last_dst == c, "src->last_dst is the newest receiver", "it is not");
  expect(src->nextd == NULL, "src->nextd stays NULL", "it is set, but it belongs to src's source");
}

STEP(connects) {
  on_event = see_push;
  strm_stream *words = word_source((const char *[]){NULL}), *a = filter(), *b = filter();
  expect(strm_connect(a, b) == 1 && a->dst == b, "strm_connect links the two, and returns 1",
         "it does not");
  expect_text("connecting a filter pushes", notes(), "", "Only a producer starts by itself.");
  expect(strm_connect(b, words) == 0 && b->dst == NULL,
         "a producer is refused as dst: nothing is linked, and the result is 0", "it was accepted");
  strm_connect(words, a);
  strm_connect(words, filter());
  expect_text("connecting producer 0 two times pushes", notes(), "push-0",
              "A producer is started once, by start_once(src).");
  strm_close(b);
  expect(strm_connect(filter(), b) == 0, "a dst that takes no more items is refused",
         "a closed one was accepted. Ask strm_takes_items(dst).");
}

STEP(emits) {
  on_event = see_push;
  strm_stream *src = filter(), *a = then(src, noting_sink("a"));
  then(src, noting_sink("b"));
  then(src, noting_sink("c"));
  then(a, noting_sink("grandchild"));
  strm_emit(src, "x", NULL);
  expect(strstr(notes(), ":x") == NULL, "strm_emit runs nothing",
         "a receiver ran inside it. Push its start_func; the loop makes the call later.");
  expect_text("stream 0 emits to 1, 2 and 3, which gives", notes(), "push-1 push-2 push-3",
              "Begin at strm->dst and follow nextd. Push nothing for a cb that is NULL.");
  strm_loop();
  expect(strstr(notes(), "a:x b:x c:x") != NULL, "each receiver gets the item \"x\"",
         "%s\nThe task's data is the item, and not strm->data.", notes());
}

static void again(strm_stream *strm, void *data) {
  note("again:%s:%s", strm->name, data == NULL ? "NULL" : "item");
}

STEP(calls_back) {
  on_event = see_push;
  strm_stream *src = named("src", filter());
  then(src, noting_sink("a"));
  then(src, noting_sink("b"));
  strm_emit(src, "x", again);
  expect_text("stream 0 emits with a callback, which gives", notes(), "push-1 push-2 push-0",
              "Push cb once, for strm itself, after all the receivers.");
  strm_emit(named("alone", filter()), "x", again);
  strm_loop();
  expect(strstr(notes(), "again:src:NULL again:alone:NULL") != NULL,
         "cb gets its own stream and NULL, even if there is no receiver", "%s", notes());
}

STEP(fans_in) {
  strm_stream *both = noting_sink("both");
  strm_stream *digits = named("digits", word_source((const char *[]){"1", "2", NULL}));
  strm_stream *letters = named("letters", word_source((const char *[]){"x", NULL}));
  then(digits, both);
  then(letters, both);
  then(letters, noting_sink("one"));
  strm_loop();
  expect_text("the sinks get", notes(), "both:1 both:x one:x both:2 one:closed both:closed",
              "The second list has a stand-in for `both`: give push_item each node as it is.\n"
              "Link with add_receiver, which also counts the sources.");
}
