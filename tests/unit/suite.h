/* The main() of a CUnit program:
 *
 *     int main(void) {
 *       return RUN_SUITE("queue", TEST(keeps_order), TEST(wakes_a_sleeper));
 *     }
 */
#ifndef SUITE_H
#define SUITE_H

#include <CUnit/Basic.h>
#include <stdlib.h>

#define TEST(function) ((CU_TestInfo){#function, function})
#define RUN_SUITE(name, ...) run_suite(name, (CU_TestInfo[]){__VA_ARGS__, CU_TEST_INFO_NULL})

/* Returns an exit status. */
static inline int run_suite(const char *name, CU_TestInfo *tests) {
  CU_SuiteInfo suites[] = {{.pName = name, .pTests = tests}, CU_SUITE_INFO_NULL};
  if (CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS)
    return EXIT_FAILURE;
  CU_basic_set_mode(CU_BRM_VERBOSE);
  int has_passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failures() == 0;
  CU_cleanup_registry();
  return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
