// What every test program shares. A program lists its tests once, at the end of its file:
//
//     TEST_PROGRAM(a_ball_falls, a_box_rests)
#pragma once
#include <carom/types.h>
#include <check.h>
#include <stddef.h>

int run_tests(const char *name, const TTest *const *tests, size_t count);

#define TEST_PROGRAM(...)                                                                                              \
    int main(void) {                                                                                                   \
        const TTest *const tests[] = {__VA_ARGS__};                                                                    \
        return run_tests(__FILE__, tests, sizeof tests / sizeof(const TTest *));                                       \
    }

// Check records every assertion that passes, which is slow in a loop. These speak only when they fail.
#define REQUIRE(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))
#define REQUIRE_NEAR(actual, expected, tolerance)                                                                      \
    require_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__, __LINE__)

void require_near(double actual, double expected, double tolerance, const char *text, const char *file, int line);

// An error handler for random scenes, in which some refusals are to be expected.
static inline void ignore_error(void *context, carom_status status, const char *message) {
    (void)context, (void)status, (void)message;
}
