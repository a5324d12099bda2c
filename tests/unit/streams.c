/* Connecting, emitting, pushing and waiting, and the loop that runs it all. */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>

#include "strm_trace.h"
#include "tests/unit/rig.h"

static void note_task(strm_stream *strm, void *data) {
  (void)strm;
  NOTE("task%ld", (long)data);
}

static void links_receivers_in_order(void) {
  strm_stream *p = counter("p", 1), *a = then(p, sink("a")), *b = then(p, sink("b"));
  CU_ASSERT(p->dst == a && a->nextd == b && b->nextd == NULL && a->dst == NULL);
  CU_ASSERT_EQUAL(strm_connect(a, p), 0);
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 b1 p. a. b. ");
  CU_ASSERT(p->dst == a && a->nextd == b && a->mode == strm_task_cons);
  CU_ASSERT_EQUAL(strm_connect(p, a), 0);
}

static void emit_runs_nothing_and_pushes_its_callback_last(void) {
  strm_stream *f = quiet(passer("f"));
  then(f, sink("a"));
  then(f, sink("b"));
  strm_emit(f, item_of(7), note_task);
  strm_task_push(NULL, note_task, item_of(8));
  CHECK_DIARY("");
  CHECK_LOOP(1, "");
  CHECK_DIARY("a7 b7 task0 task8 a. b. ");
}

static void starts_a_producer_once(void) {
  strm_stream *p = named("p", strm_task_prod, note_task, 0);
  then(p, quiet(sink("a")));
  then(p, quiet(sink("b")));
  CHECK_LOOP(1, "");
  CHECK_DIARY("task0 p. ");
}

/* With one `nextd` for both lists, q's items would reach a too. */
static void makes_exactly_the_edges_asked_for(void) {
  strm_stream *p = quiet(counter("p", 1)), *q = quiet(counter("q", 11)), *both = sink("both");
  tally_of(q)->count = 10;
  then(p, both);
  then(p, sink("a"));
  then(q, sink("b"));
  then(q, both);
  then(q, sink("c"));
  CHECK_LOOP(1, "");
  CHECK_DIARY("both1 a1 b11 both11 c11 a. b. both. c. ");
}

static void add_pipeline(strm_stream *strm, void *unused) {
  (void)strm;
  (void)unused;
  then(counter("late", 1), sink("b"));
}

static void call_loop(strm_stream *strm, void *unused) {
  (void)strm;
  (void)unused;
  CU_ASSERT_EQUAL(strm_loop(), 0);
}

static void loops_with_nothing_to_do_and_again(void) {
  CHECK_LOOP(1, "");
  for (int round = 0; round < 2; round++) {
    strm_task_push(NULL, add_pipeline, NULL);
    CHECK_LOOP(1, "");
    CHECK_DIARY("b1 late. b. ");
  }
  strm_task_push(NULL, call_loop, NULL);
  CHECK_LOOP(1, "strm: strm_loop was called from a callback\n");
}

static int count_descriptors(void) {
  int count = 0;
  DIR *directory = opendir("/proc/self/fd");
  while (readdir(directory) != NULL)
    count++;
  closedir(directory);
  return count;
}

static void leaves_no_descriptor_or_buffer_behind(void) {
  int before = count_descriptors(), ends[2];
  CU_ASSERT(pipe(ends) == 0 && write(ends[1], "a\nb", 3) == 3 && close(ends[1]) == 0);
  then(strm_readio(ends[0]), strm_writeio(open("/dev/null", O_WRONLY)));
  CHECK_LOOP(1, "");
  CU_ASSERT_EQUAL(count_descriptors(), before);
  CU_ASSERT_EQUAL(strm_box_counts.live_bytes, 0);
}

static void note_free(const struct strm_event *event) {
  if (event->kind == STRM_EV_FREE)
    NOTE("freed");
}

static void frees_a_released_stream_and_mends_the_lists(void) {
  struct tally tally = {.limit = 1};
  strm_stream *p = quiet(counter("p", 3)), *a = then(p, quiet(sink("a")));
  strm_stream *gone = then(p, strm_alloc_stream(strm_task_filt, pass_some, NULL, &tally));
  strm_stream *b = then(p, quiet(sink("b")));
  then(quiet(counter("q", 3)), gone);
  strm_release(gone);
  strm_trace_hook = note_free;
  CHECK_LOOP(1, "");
  strm_trace_hook = NULL;
  CHECK_DIARY("freed ");
  CU_ASSERT(p->dst == a && a->nextd == b && tally_of(b)->count == 3);
}

/* ---- Descriptors ---- */

static int ends[2];

static void on_readable(strm_stream *strm, void *unused) {
  (void)unused;
  char byte = '?';
  CU_ASSERT_EQUAL(read(ends[0], &byte, 1), 1);
  NOTE("read:%c", byte);
  if (byte == 'a')
    strm_io_start_read(strm, ends[0], on_readable);
}

static void on_writable(strm_stream *strm, void *unused) {
  (void)strm;
  (void)unused;
  NOTE("writable");
  CU_ASSERT_EQUAL(write(ends[1], "abc", 3), 3);
}

static void close_ends(void) {
  CU_ASSERT(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static void a_reader_and_a_writer_each_get_one_task_for_a_wait(void) {
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  strm_io_start_read(quiet(passer("r")), ends[0], on_readable);
  strm_io_start_write(quiet(passer("w")), ends[0], on_writable);
  CHECK_LOOP(1, "");
  CHECK_DIARY("writable read:a read:b ");
  close_ends();
}

static void a_second_reader_fails(void) {
  CU_ASSERT(pipe(ends) == 0 && write(ends[1], "b", 1) == 1);
  strm_stream *first = passer("first"), *second = passer("second");
  strm_io_start_read(first, ends[0], on_readable);
  strm_io_start_read(second, ends[0], on_readable);
  CU_ASSERT_EQUAL(strm_loop(), 0);
  CHECK_DIARY("second! read:b first. ");
  close_ends();
}

static void a_file_is_always_ready(void) {
  int fd = open("/dev/null", O_RDWR);
  strm_stream *r = quiet(passer("r")), *w = quiet(passer("w"));
  strm_io_start_read(r, fd, note_task);
  strm_io_start_write(w, fd, note_task);
  CU_ASSERT(r->flags & w->flags & STRM_IO_NOWAIT);
  CHECK_LOOP(1, "");
  CHECK_DIARY("task0 task0 ");
  CU_ASSERT_EQUAL(close(fd), 0);
}

static void stop_reading(strm_stream *strm, void *unused) {
  (void)unused;
  strm_io_stop(strm, ends[0]);
}

static void stopping_ends_the_wait(void) {
  CU_ASSERT_EQUAL(pipe(ends), 0);
  strm_stream *r = passer("r");
  then(r, sink("a"));
  strm_io_start_read(r, ends[0], on_readable);
  strm_task_push(r, stop_reading, NULL);
  CHECK_LOOP(1, "");
  CHECK_DIARY("r. a. ");
  close_ends();
}

/* ---- The program's own threads ---- */

static pthread_t worker;

static void *emit_then_close(void *strm) {
  for (long i = 1; i <= 2; i++)
    strm_emit(strm, item_of(i), NULL);
  strm_close(strm);
  return NULL;
}

/* The wait never ends. It only keeps the loop from running dry under the worker. */
static void start_worker(strm_stream *strm, void *unused) {
  (void)unused;
  strm_timer_start(strm, 1e9, note_task);
  pthread_create(&worker, NULL, emit_then_close, strm);
}

static void another_thread_may_emit_and_close(void) {
  then(quiet(named("p", strm_task_prod, start_worker, 0)), sink("a"));
  CHECK_LOOP(1, "");
  pthread_join(worker, NULL);
  CHECK_DIARY("a1 a2 a. ");
}

static void *emit_with_callback(void *strm) {
  strm_emit(strm, item_of(1), note_task);
  return NULL;
}

static void another_threads_callback_follows_the_receivers(void) {
  strm_stream *f = quiet(passer("f"));
  then(f, sink("a"));
  pthread_create(&worker, NULL, emit_with_callback, f);
  pthread_join(worker, NULL);
  CHECK_LOOP(1, "");
  CHECK_DIARY("a1 task0 a. ");
}

int main(void) {
  return RUN_SUITE("streams", TEST(links_receivers_in_order),
                   TEST(emit_runs_nothing_and_pushes_its_callback_last),
                   TEST(starts_a_producer_once), TEST(makes_exactly_the_edges_asked_for),
                   TEST(loops_with_nothing_to_do_and_again),
                   TEST(leaves_no_descriptor_or_buffer_behind),
                   TEST(frees_a_released_stream_and_mends_the_lists),
                   TEST(a_reader_and_a_writer_each_get_one_task_for_a_wait),
                   TEST(a_second_reader_fails), TEST(a_file_is_always_ready),
                   TEST(stopping_ends_the_wait), TEST(another_thread_may_emit_and_close),
                   TEST(another_threads_callback_follows_the_receivers));
}
