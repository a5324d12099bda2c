/* The vector and the portable search for newlines, under the same test. */
#include <CUnit/Basic.h>
#include <stdlib.h>

#include "variants/engines/newlines.h"

typedef size_t finder(const char *text, size_t length, const char **places, size_t wanted);

static void check_text(finder *find, const char *text, size_t length, size_t wanted) {
  const char **places = malloc((wanted + STRM_NEWLINES_SLACK) * sizeof *places);
  size_t count = find(text, length, places, wanted), seen = 0;
  for (size_t i = 0; i < length; i++)
    if (text[i] == '\n' && seen++ < count)
      CU_ASSERT(places[seen - 1] == text + i);
  CU_ASSERT(count <= seen);
  CU_ASSERT(count >= wanted || count == seen);
  free(places);
}

static void check_finder(finder *find) {
  unsigned seed = 2015;
  for (int round = 0; round < 2000; round++) {
    size_t length = 1 + rand_r(&seed) % 600;
    int usual_line = 1 + rand_r(&seed) % (round % 2 ? 3 : 100);
    char *text = malloc(length);
    for (size_t i = 0; i < length; i++)
      text[i] = (char)(rand_r(&seed) % usual_line == 0 ? '\n' : rand_r(&seed));
    check_text(find, text, length, 1 + rand_r(&seed) % 200);
    free(text);
  }
}

static void test_chosen_at_run_time(void) {
  check_finder(strm_find_newlines);
}

static void test_portable(void) {
  check_finder(strm_find_newlines_portably);
}

int main(void) {
  CU_initialize_registry();
  CU_pSuite suite = CU_add_suite("newlines", NULL, NULL);
  CU_ADD_TEST(suite, test_chosen_at_run_time);
  CU_ADD_TEST(suite, test_portable);
  CU_basic_run_tests();
  int status = CU_get_number_of_failures() > 0;
  CU_cleanup_registry();
  return status;
}
