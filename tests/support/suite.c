#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

// Only there to end a hang: sanitizers and emulators make honest tests many times slower.
enum { TIMEOUT_SECONDS = 600 };

int run_tests(const char *name, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(name);
    for (size_t i = 0; i < count; i++) {
        // A case for each test, so that CK_RUN_CASE can pick one by name.
        TCase *single = tcase_create(tests[i]->name);
        tcase_set_timeout(single, TIMEOUT_SECONDS);
        tcase_add_test(single, tests[i]);
        suite_add_tcase(suite, single);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

void require_near(double actual, double expected, double tolerance, const char *text, const char *file, int line) {
    REQUIRE(fabs(actual - expected) <= tolerance, "%s:%d: %s is %.9g; expected %.9g within %.3g", file, line, text,
            actual, expected, tolerance);
}
