/* Running a child under limits: each way to end, and that nothing is left behind. */
#include "variants/runner/child.h"

#include <errno.h>
#include <signal.h>

#include "strm_stage.h"
#include "tests/unit/suite.h"

static strm_buffer output, errors;

static struct child_result shell(const char *script, struct child child) {
  strm_buffer_free(&output);
  strm_buffer_free(&errors);
  child.argv = (char *[]){"sh", "-c", (char *)script, NULL};
  child.output = (struct child_sink){child_keep, &output};
  child.errors = (struct child_sink){child_keep, &errors};
  return child_run(&child);
}

static void test_gives_status_and_both_outputs(void) {
  setenv("GONE", "here", 1);
  struct child child = {.directory = "/usr",
                        .environment = (const char *[]){"NEW=a b", "GONE", NULL}};
  struct child_result result = shell("cat; echo \"$NEW,$GONE\"; pwd >&2; exit 3", child);
  CU_ASSERT(result.ending == CHILD_EXITED && result.code == 3);
  CU_ASSERT_STRING_EQUAL(output.bytes, "a b,\n");
  CU_ASSERT_STRING_EQUAL(errors.bytes, "/usr\n");
}

static void test_names_a_crash(void) {
  struct child_result result = shell("kill -SEGV $$", (struct child){0});
  CU_ASSERT_STRING_EQUAL(child_describe(&(struct child){0}, &result).text, "crashed with SIGSEGV");
}

static void test_says_why_it_could_not_start(void) {
  struct child_result result = child_run(&(struct child){.argv = (char *[]){"/no/such", NULL}});
  CU_ASSERT(result.ending == CHILD_NOT_STARTED && result.code == ENOENT);
}

static void test_stops_at_each_limit(void) {
  CU_ASSERT(shell("sleep 60", (struct child){.seconds = 0.05}).ending == CHILD_OUT_OF_TIME);
  CU_ASSERT(shell("yes", (struct child){.most_output = 1000}).ending == CHILD_TOO_MUCH_OUTPUT);
  CU_ASSERT(output.length == 1000);
  CU_ASSERT(shell("echo abc", (struct child){.most_output = 4}).ending == CHILD_EXITED);
  struct child small = {.most_memory = 16 << 20, .seconds = 30};
  CU_ASSERT(shell("(head -c 64M /dev/zero; sleep 60) | tail", small).ending == CHILD_OUT_OF_MEMORY);
}

static void test_leaves_not_even_a_daemon(void) {
  struct child_result result =
      shell("setsid -f sh -c 'echo $$; exec sleep 60' | head -n 1", (struct child){0});
  CU_ASSERT(child_succeeded(&result));
  CU_ASSERT(kill(atoi(output.bytes), 0) < 0 && errno == ESRCH);
}

int main(void) {
  return RUN_SUITE("child", TEST(test_gives_status_and_both_outputs), TEST(test_names_a_crash),
                   TEST(test_says_why_it_could_not_start), TEST(test_stops_at_each_limit),
                   TEST(test_leaves_not_even_a_daemon));
}
