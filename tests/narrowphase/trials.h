// Runs a seeded property over every pair of forms, at sizes from a millimetre to 100 km.
#pragma once
#include "tests/narrowphase/specimen.h"
#include "tests/support/suite.h"

typedef struct trial {
    random_source *random;
    specimen a, b;
    float size;
    double noise; // what rounding to floats may cost at this size
    uint32_t number;
} trial;

// Two arcs are paired only when `two_arcs` is set. CAROM_TEST_EFFORT multiplies the repeats, for a longer search.
void for_every_pair(void (*property)(trial *), uint32_t repeats, bool two_arcs);

// Moves b along the line between the pieces' nearest points until they are about `gap` apart.
void bring_to(trial *test, float gap);

#define EXPECT(test, condition)                                                                                        \
    REQUIRE(condition, "%s:%d: %s fails in trial %u", __FILE__, __LINE__, #condition, (test)->number)
#define EXPECT_NEAR(test, actual, expected, tolerance)                                                                 \
    expect_near(test, (double)(actual), (double)(expected), (double)(tolerance), #actual, __LINE__)

void expect_near(const trial *test, double actual, double expected, double tolerance, const char *text, int line);
