#include "base/math.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { SAMPLES = 100000 };

START_TEST(sines_and_cosines_match_the_c_library) {
    random_source random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        float reach = powf(10, random_between(&random, -6, 9));
        float angle = random_between(&random, -reach, reach);
        rotation q = crm_rotation(angle);
        REQUIRE_NEAR(q.c, cos((double)angle), 2 * FLT_EPSILON);
        REQUIRE_NEAR(q.s, sin((double)angle), 2 * FLT_EPSILON * fminf(fabsf(angle), 1));
    }
}
END_TEST

START_TEST(any_angle_at_all_gives_a_unit_rotation) {
    const float angles[] = {0, 1e12F, -1e19F, FLT_MAX, INFINITY, NAN};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
        rotation q = crm_rotation(angles[i]);
        REQUIRE_NEAR(q.c * q.c + q.s * q.s, 1, 4 * FLT_EPSILON);
    }
}
END_TEST

START_TEST(arctangents_match_the_c_library) {
    random_source random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        float reach = powf(10, random_between(&random, -8, 8));
        float x = random_between(&random, -1, 1);
        float y = random_between(&random, -reach, reach);
        double expected = atan2((double)y, (double)x);
        REQUIRE_NEAR(crm_atan2(y, x), expected, FLT_EPSILON * fabs(expected));
    }
    ck_assert(crm_atan2(0, 0) == 0 && crm_atan2(0, -1) == PI && crm_atan2(-1, 0) == -PI / 2);
}
END_TEST

START_TEST(many_small_turns_add_up_and_keep_unit_length) {
    random_source random = {3};
    rotation q = NO_ROTATION;
    double total = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float turn = random_between(&random, -0.4F, 0.4F);
        q = advance_rotation(q, turn);
        total += turn;
        REQUIRE_NEAR(q.c * q.c + q.s * q.s, 1, 4 * FLT_EPSILON);
    }
    // Roundings of either sign add up like a random walk.
    REQUIRE_NEAR(remainder(rotation_angle(q) - total, 4 * acos(0)), 0, 2 * FLT_EPSILON * sqrt(SAMPLES));
}
END_TEST

START_TEST(a_quarter_turn_and_a_shift_map_points_both_ways) {
    transform frame = {{10, 20}, crm_rotation(PI / 2)};
    vec2 outer = to_parent(frame, (vec2){1, 2});
    REQUIRE_NEAR(length(sub(outer, (vec2){8, 21})), 0, 1e-5);
    REQUIRE_NEAR(length(sub(to_local(frame, outer), (vec2){1, 2})), 0, 1e-5);
}
END_TEST

START_TEST(a_box_moved_far_out_still_covers_its_exact_place) {
    random_source random = {4};
    for (int i = 0; i < SAMPLES; i++) {
        dvec2 origin = {random_between(&random, 10, 1e6F) * 1.000000123, 0};
        origin.y = -origin.x;
        float half = random_between(&random, 0, 2);
        aabb box = aabb_at((aabb){{-half, -half}, {half, half}}, origin);
        REQUIRE(box.min.x <= origin.x - half && box.max.x >= origin.x + half && box.min.y <= origin.y - half &&
                    box.max.y >= origin.y + half,
                "the box at %.17g was rounded inward", origin.x);
    }
}
END_TEST

static void take_rounding_error(const dvec2 *exact, dvec2 *error) {
    dvec2 rounded = widen(narrow(*exact));
    *error = (dvec2){exact->x - rounded.x, exact->y - rounded.y};
}

// Guards the compiler flags: see carom_exact_floats.
START_TEST(narrowing_and_widening_again_rounds) {
    void (*volatile out_of_sight)(const dvec2 *, dvec2 *) = take_rounding_error;
    dvec2 error;
    out_of_sight(&(dvec2){1 + 0x1p-40, 2 + 0x1p-30}, &error);
    ck_assert(error.x == 0x1p-40 && error.y == 0x1p-30);
}
END_TEST

TEST_PROGRAM(narrowing_and_widening_again_rounds, sines_and_cosines_match_the_c_library,
             any_angle_at_all_gives_a_unit_rotation, arctangents_match_the_c_library,
             many_small_turns_add_up_and_keep_unit_length, a_quarter_turn_and_a_shift_map_points_both_ways,
             a_box_moved_far_out_still_covers_its_exact_place)
