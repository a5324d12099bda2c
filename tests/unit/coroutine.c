/* Coroutines. tests/e2e/test_styles.py runs this again with STRM_SWITCH=ucontext. */
#include <fenv.h>
#include <sys/socket.h>

#include "io/descriptor.h"
#include "strm_coroutine.h"
#include "variants/styles/fiber.h"
#include "waiting.h"

#define BODY(name) static void name(MAYBE_UNUSED strm_stream *strm, MAYBE_UNUSED void *data)

static strm_stream *producer(strm_func body, void *data) {
  return strm_coroutine(strm_task_prod, body, data, 0);
}

static strm_stream *filter(strm_func body, void *data) {
  return strm_coroutine(strm_task_filt, body, data, 0);
}

BODY(relay) {
  for (strm_value item; strm_co_recv(&item);)
    strm_co_emit(&item);
}

static void passes_items_in_order(void) {
  struct tally tally = {0};
  strm_stream *first = filter(relay, NULL), *second = filter(relay, NULL);
  feed(first, 3000);
  strm_connect(first, second);
  stall(drain(second, &tally));
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(tally.count, 3000);
}

/* Each level keeps an item in its frame, and emits it on the way out. */
__attribute__((noinline)) static void reverse(long depth) {
  strm_value item;
  if (!strm_co_recv(&item))
    return;
  reverse(depth + 1);
  CU_ASSERT_EQUAL(item.as.integer, depth);
  item = strm_int(1001 - item.as.integer);
  strm_co_emit(&item);
}

BODY(reverse_all) {
  reverse(1);
}

static void suspends_from_deep_inside(void) {
  struct tally tally = {0};
  strm_stream *stage = strm_coroutine(strm_task_filt, reverse_all, NULL, 1 << 20);
  feed(stage, 1000);
  drain(stage, &tally);
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(tally.count, 1000);
}

/* ---- What a switch saves ---- */

#ifdef __x86_64__
/* Calls func(fiber) with seed + 1, + 2, ... in the six registers, and returns 0 if they survive. */
long call_with_marked_registers(struct strm_fiber *fiber, void (*func)(struct strm_fiber *),
                                long seed);
__asm__(".pushsection .text\n"
        "call_with_marked_registers:\n"
        ".irp r, rbx, rbp, r12, r13, r14, r15\n push %\\r\n inc %rdx\n mov %rdx, %\\r\n .endr\n"
        "push %rdx\n call *%rsi\n pop %rdx\n xor %eax, %eax\n"
        ".irp r, r15, r14, r13, r12, rbp, rbx\n"
        " xor %rdx, %\\r\n or %\\r, %rax\n dec %rdx\n pop %\\r\n .endr\n"
        "ret\n"
        ".popsection");

static void suspend_with_marks(struct strm_fiber *fiber) {
  for (long seed = 1000; seed < 1300; seed += 100)
    CU_ASSERT_EQUAL(call_with_marked_registers(fiber, strm_fiber_suspend, seed), 0);
}
#endif

static void keeps_registers(void) {
#ifdef __x86_64__
  struct strm_fiber fiber;
  CU_ASSERT_FATAL(strm_fiber_init(&fiber, suspend_with_marks, STRM_DEFAULT_STACK));
  for (long seed = 5000; !fiber.is_done; seed += 100)
    CU_ASSERT_EQUAL(call_with_marked_registers(&fiber, strm_fiber_resume, seed), 0);
  strm_fiber_destroy(&fiber);
#endif
}

/* fegetround() reads the x87 control word, and the conversion obeys mxcsr. */
static void check_rounding(int mode) {
  volatile double tenth = 0.1;
  volatile float rounded = (float)tenth;
  CU_ASSERT_EQUAL(fegetround(), mode);
  CU_ASSERT_EQUAL(rounded < tenth, mode == FE_DOWNWARD);
}

BODY(check_nearest) {
  check_rounding(FE_TONEAREST);
}

BODY(round_own_way) {
  check_rounding(FE_TONEAREST);
  fesetround(*(int *)data);
  for (int i = 0; i < 3; i++) {
    strm_co_sleep(0);
    strm_co_call(check_nearest, NULL);
    check_rounding(*(int *)data);
  }
}

static void keeps_rounding_mode(void) {
  filter(round_own_way, &(int){FE_DOWNWARD});
  filter(round_own_way, &(int){FE_UPWARD});
  CU_ASSERT(strm_loop());
  check_rounding(FE_TONEAREST);
}

/* ---- Waiting ---- */

BODY(count_up) {
  strm_value item;
  for (long n = 1; item = strm_int(n), strm_co_emit(&item); n++)
    continue;
}

static void waits_for_a_full_receiver(void) {
  struct tally tally = {.stop_at = 10000};
  stall(drain(producer(count_up, NULL), &tally));
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(tally.count, 10000);
  CU_ASSERT(tally.most_queued < 2048);
}

BODY(sleep_then_relay) {
  uint64_t start = strm_system_ops.now();
  CU_ASSERT(strm_co_sleep(3));
  CU_ASSERT(strm_system_ops.now() - start >= 3000000);
  relay(strm, data);
}

static void items_wait_while_it_sleeps(void) {
  struct tally tally = {0};
  strm_stream *stage = filter(sleep_then_relay, NULL);
  feed(stage, 50);
  drain(stage, &tally);
  CU_ASSERT(strm_loop());
  CU_ASSERT_EQUAL(tally.count, 50);
}

struct transfer {
  int fds[2];
  long sent, received;
};

BODY(send_a_lot) {
  struct transfer *transfer = data;
  static const char bytes[1 << 16];
  while (transfer->sent < 1 << 20 && strm_co_wait_write(transfer->fds[0]))
    transfer->sent += send(transfer->fds[0], bytes, sizeof bytes, MSG_DONTWAIT);
  shutdown(transfer->fds[0], SHUT_WR);
}

BODY(receive_all) {
  struct transfer *transfer = data;
  char bytes[4096];
  for (ssize_t count = 1; count > 0 && strm_co_wait_read(transfer->fds[1]);)
    transfer->received += count = recv(transfer->fds[1], bytes, sizeof bytes, MSG_DONTWAIT);
}

static void waits_for_descriptors(void) {
  struct transfer transfer = {0};
  CU_ASSERT_FATAL(socketpair(AF_UNIX, SOCK_STREAM, 0, transfer.fds) == 0);
  filter(receive_all, &transfer);
  filter(send_a_lot, &transfer);
  CU_ASSERT(strm_loop());
  CU_ASSERT(transfer.sent >= 1 << 20 && transfer.received == transfer.sent);
  close(transfer.fds[0]);
  close(transfer.fds[1]);
}

/* ---- Closing ---- */

enum wait {
  IN_RECV,
  IN_SLEEP,
  IN_READ,
  IN_EMIT,
  BEFORE_START,
  KINDS_OF_WAIT
};

struct waiter {
  enum wait wait;
  int fd, has_unwound;
};

BODY(hold_a_value_and_wait) {
  struct waiter *waiter = data;
  strm_value held = boxed_string(), item;
  if (waiter->wait == IN_SLEEP)
    CU_ASSERT_FALSE(strm_co_sleep(1e9));
  if (waiter->wait == IN_READ)
    CU_ASSERT_FALSE(strm_co_wait_read(waiter->fd));
  while (waiter->wait == IN_EMIT && (item = boxed_string(), strm_co_emit(&item)))
    continue;
  CU_ASSERT_FALSE(strm_co_recv(&item));
  CU_ASSERT_FALSE(strm_is_open(strm));
  CU_ASSERT_FALSE(strm_co_emit(&held));
  waiter->has_unwound = 1;
}

static void unwinds_when_closed_in_any_wait(void) {
  int fds[2];
  CU_ASSERT_FATAL(pipe(fds) == 0);
  for (enum wait wait = 0; wait < KINDS_OF_WAIT; wait++) {
    struct waiter waiter = {wait, fds[0], 0};
    strm_stream *stage = filter(hold_a_value_and_wait, &waiter);
    strm_stream *sink = drain(stage, NULL);
    strm_pause(sink, NULL);
    if (wait == BEFORE_START)
      strm_close(stage);
    else
      close_soon(stage);
    close_soon(sink);
    strm_release(stage);
    CU_ASSERT(strm_loop());
    CU_ASSERT(waiter.has_unwound);
    CU_ASSERT_EQUAL(strm_box_counts.live_bytes, 0);
  }
  close(fds[0]);
  close(fds[1]);
}

BODY(ignore_the_close) {
  for (;;)
    strm_co_sleep(1e9);
}

static void a_body_that_ignores_the_close_fails(void) {
  close_soon(filter(ignore_the_close, NULL));
  CU_ASSERT_FALSE(strm_loop());
}

BODY(expect_loop_stack) {
  CU_ASSERT_PTR_NULL(strm_running_fiber);
}

BODY(emit_and_fail) {
  strm_value item = strm_int(1);
  CU_ASSERT(strm_co_emit(&item));
  item = strm_int(2);
  CU_ASSERT(strm_co_emit(&item));
  strm_co_fail("as the test expects");
  CU_ASSERT_FALSE(strm_co_sleep(0));
}

static void receivers_run_on_the_loops_stack(void) {
  strm_connect(producer(emit_and_fail, NULL),
               strm_value_stream(strm_task_cons, expect_loop_stack, expect_loop_stack, NULL));
  CU_ASSERT_FALSE(strm_loop());
}

/* ---- Stacks ---- */

__attribute__((noinline, no_sanitize("address"))) static void use_20_kib(void) {
  volatile char bytes[20 * 1024];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = 1;
}

BODY(measure_stack) {
  *(char **)data = strm_running_fiber->stack.low;
  CU_ASSERT(strm_co_stack_used() < 16 * 1024);
  use_20_kib();
  CU_ASSERT(strm_co_stack_used() > 20 * 1024 && strm_co_stack_used() < 24 * 1024);
}

static void reuses_stacks_with_a_fresh_high_water_mark(void) {
  char *first = NULL, *second = NULL;
  filter(measure_stack, &first);
  filter(measure_stack, &second);
  CU_ASSERT(strm_loop());
  CU_ASSERT(first != NULL && first == second);
}

BODY(note_size) {
  *(size_t *)data = strm_running_fiber->stack.size;
}

static void sizes_have_a_default_and_a_floor(void) {
  size_t by_default = 0, least = 0, too_large = 0;
  strm_coroutine(strm_task_cons, note_size, &by_default, 0);
  strm_coroutine(strm_task_cons, note_size, &least, 1);
  strm_coroutine(strm_task_cons, note_size, &too_large, SIZE_MAX);
  CU_ASSERT_FALSE(strm_loop());
  CU_ASSERT(by_default == 65536 && least == 16384 && too_large == 0);
}

int main(void) {
  return RUN_SUITE(
      "coroutine", TEST(passes_items_in_order), TEST(suspends_from_deep_inside),
      TEST(keeps_registers), TEST(keeps_rounding_mode), TEST(waits_for_a_full_receiver),
      TEST(items_wait_while_it_sleeps), TEST(waits_for_descriptors),
      TEST(unwinds_when_closed_in_any_wait), TEST(a_body_that_ignores_the_close_fails),
      TEST(receivers_run_on_the_loops_stack), TEST(reuses_stacks_with_a_fresh_high_water_mark),
      TEST(sizes_have_a_default_and_a_floor));
}
