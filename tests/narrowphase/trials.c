#include "tests/narrowphase/trials.h"

#include "narrowphase/distance.h"

#include <stdlib.h>

void for_every_pair(void (*property)(trial *), uint32_t repeats, bool two_arcs) {
    static const float SIZES[] = {1, 0.001F, 0.03F, 50, 100000};
    const char *effort = getenv("CAROM_TEST_EFFORT");
    if (effort) repeats *= (uint32_t)strtoul(effort, NULL, 10);
    for (uint32_t number = 0; number < repeats * FORM_COUNT * FORM_COUNT; number++) {
        specimen_form form_a = (specimen_form)(number % FORM_COUNT);
        specimen_form form_b = (specimen_form)(number / FORM_COUNT % FORM_COUNT);
        if (form_a == FORM_ARC && form_b == FORM_ARC && !two_arcs) continue;
        random_source random = {number};
        float size = SIZES[random_below(&random, sizeof SIZES / sizeof *SIZES)];
        trial test = {.random = &random, .size = size, .noise = 4e-6 * (double)size, .number = number};
        test.a = random_specimen(&random, form_a, size);
        test.b = random_specimen(&random, form_b, size);
        property(&test);
    }
}

void bring_to(trial *test, float gap) {
    placed_piece a = placed(&test->a);
    placed_piece b = placed(&test->b);
    closest_points closest = crm_distance(&a, &b);
    test->b.at.position = add_scaled(test->b.at.position, closest.normal, gap - closest.distance);
}

void expect_near(const trial *test, double actual, double expected, double tolerance, const char *text, int line) {
    REQUIRE(fabs(actual - expected) <= tolerance, "line %d: %s is %.9g; expected %.9g within %.3g in trial %u", line,
            text, actual, expected, tolerance, test->number);
}
