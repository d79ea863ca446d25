#include "narrowphase/ring.h"
#include "tests/support/outlines.h"
#include "tests/support/suite.h"
#include <carom/outline.h>

#include <string.h>

enum { MOST_POINTS = 4000, MOST_ARCS = 512 };

static vec2 given[MOST_POINTS], points[MOST_POINTS];

static int32_t occurrences(const vec2 *among, int32_t count, vec2 point) {
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) found += same_vec2(among[i], point);
    return found;
}

START_TEST(a_hull_is_strictly_convex_and_holds_every_point) {
    random_source random = {1};
    for (int32_t trial = 0; trial < 3000; trial++) {
        int32_t count = 1 + trial % 30;
        uint32_t grid = trial % 7 ? 4 : 100000; // a coarse one gives repeats and points in line
        for (int32_t i = 0; i < count; i++) {
            given[i].x = (float)random_below(&random, grid);
            given[i].y = (float)random_below(&random, grid);
        }
        memcpy(points, given, (size_t)count * sizeof *given);
        int32_t corners = carom_convex_hull(points, count);
        REQUIRE(corners >= 1 && corners <= count, "%d corners", corners);
        for (int32_t i = 0; i < count; i++) {
            REQUIRE(occurrences(points, count, given[i]) == occurrences(given, count, given[i]), "a point was lost");
            REQUIRE(corners > 2 || line_distance(points, corners, false, given[i]) < 1e-9, "a point is off the line");
            for (int32_t edge = 0; edge < corners; edge++)
                REQUIRE(turn_of(points[edge], points[(edge + 1) % corners], given[i]) >= 0, "a point is outside");
        }
        REQUIRE(corners < 3 || crm_ring_is_convex(points, (uint32_t)corners), "trial %d is not convex", trial);
    }
}
END_TEST

START_TEST(a_simplified_line_stays_within_the_tolerance) {
    random_source random = {2};
    for (int32_t trial = 0; trial < 200; trial++) {
        bool closed = trial % 2;
        int32_t count = 3 + (int32_t)random_below(&random, 300);
        float tolerance = random_between(&random, 0, trial % 5 ? 0.3F : 30);
        star_outline(&random, (vec2){5, 5}, 2.8F, 3, given, count);
        memcpy(points, given, (size_t)count * sizeof *given);
        int32_t left = carom_simplify_outline(points, count, closed, tolerance);
        REQUIRE(left >= (closed ? 3 : 2) && left <= count, "%d left", left);
        REQUIRE(closed || (same_vec2(points[0], given[0]) && same_vec2(points[left - 1], given[count - 1])), "ends");
        for (int32_t i = 0; i < count; i++)
            REQUIRE(line_distance(points, left, closed, given[i]) <= (double)tolerance + 1e-9, "trial %d", trial);
    }
}
END_TEST

START_TEST(a_wobbly_square_simplifies_to_its_corners_and_a_zigzag_not_at_all) {
    const vec2 square[] = {{1, 0.01F}, {2, 0}, {2.01F, 1}, {2, 2}, {1, 1.99F}, {0, 2}, {0, 1}, {0, 0}};
    memcpy(points, square, sizeof square);
    ck_assert_int_eq(carom_simplify_outline(points, 8, true, 0.05F), 4);
    REQUIRE_NEAR(outline_area(points, 4), 4, 1e-9);
    for (int32_t i = 0; i < MOST_POINTS; i++) points[i] = (vec2){(float)i, (float)(i % 2 ? i : -i)};
    ck_assert_int_eq(carom_simplify_outline(points, MOST_POINTS, false, 0.1F), MOST_POINTS);
}
END_TEST

START_TEST(traced_rings_hold_exactly_the_solid_pixels) {
    random_source random = {3};
    enum { WIDTH = 23, HEIGHT = 17 };
    uint8_t rgba[HEIGHT][WIDTH][4];
    int32_t sizes[WIDTH * HEIGHT];
    for (int32_t trial = 0; trial < 40; trial++) {
        for (size_t i = 0; i < sizeof rgba; i++) ((uint8_t *)rgba)[i] = (uint8_t)random_below(&random, 256);
        int32_t threshold = 1 + (int32_t)random_below(&random, 255);
        carom_bitmap upside_down = {&rgba[HEIGHT - 1][0][3], WIDTH, HEIGHT, 4, -4 * WIDTH};
        carom_ring_counts counts =
            carom_trace_bitmap(upside_down, threshold, points, MOST_POINTS, sizes, WIDTH * HEIGHT);
        carom_ring_counts counted = carom_trace_bitmap(upside_down, threshold, NULL, 0, NULL, 0);
        REQUIRE(counts.points == counted.points && counts.rings == counted.rings, "the totals need the buffers");
        for (int32_t y = 0; y < HEIGHT; y++)
            for (int32_t x = 0; x < WIDTH; x++)
                REQUIRE(rings_contain(points, sizes, counts.rings, (vec2){(float)x + 0.5F, (float)y + 0.5F}) ==
                            (rgba[HEIGHT - 1 - y][x][3] >= threshold),
                        "pixel (%d, %d)", x, y);
    }
}
END_TEST

START_TEST(a_shaded_ring_traces_to_two_circles_of_opposite_winding) {
    uint8_t pixels[64][64];
    for (int32_t y = 0; y < 64; y++)
        for (int32_t x = 0; x < 64; x++) {
            float depth = 8 - fabsf(hypotf((float)x - 31.5F, (float)y - 31.5F) - 20);
            pixels[y][x] = (uint8_t)clamp_float(128 + 100 * depth, 0, 255);
        }
    int32_t sizes[2];
    ck_assert_int_eq(
        carom_trace_bitmap((carom_bitmap){pixels[0], 64, 64, 1, 64}, 128, points, MOST_POINTS, sizes, 2).rings, 2);
    REQUIRE_NEAR(outline_area(points, sizes[0]), PI * 28 * 28, 2);
    REQUIRE_NEAR(outline_area(points + sizes[0], sizes[1]), -PI * 12 * 12, 2);
}
END_TEST

// A point of a fitted arc or capsule, and the direction of travel there.
static vec2 along_fit(const carom_geometry *fit, float share, vec2 *heading) {
    const float *values = fit->values;
    if (fit->kind == CAROM_CAPSULE) {
        vec2 a = {values[0], values[1]}, b = {values[2], values[3]};
        *heading = normalize_or(sub(b, a), a);
        return lerp(a, b, share);
    }
    double angle = (double)values[1] + (double)(share * values[2]);
    vec2 spoke = {(float)cos(angle), (float)sin(angle)};
    *heading = values[2] > 0 ? turn_left(spoke) : turn_right(spoke);
    return add_scaled(fit->offset, spoke, values[0]);
}

static void check_fit(const vec2 control[4], float tolerance, bool is_smooth) {
    static carom_geometry fits[MOST_ARCS];
    int32_t count = carom_fit_bezier(control, 0, tolerance, fits, MOST_ARCS);
    REQUIRE(count > 0 && count <= MOST_ARCS && carom_fit_bezier(control, 0, tolerance, NULL, 0) == count, "count");
    enum { SAMPLES = 400 };
    for (int32_t i = 0; i <= SAMPLES; i++) {
        float t = (float)i / SAMPLES, u = 1 - t;
        given[i] = add(add_scaled(scale(control[0], u * u * u), control[1], 3 * u * u * t),
                       add_scaled(scale(control[3], t * t * t), control[2], 3 * u * t * t));
    }
    vec2 end = control[0], arriving = {0, 0}, leaving;
    for (int32_t i = 0; i < count; i++) {
        REQUIRE_NEAR(length(sub(along_fit(&fits[i], 0, &leaving), end)), 0, 2e-4);
        REQUIRE(!is_smooth || i == 0 || length(sub(leaving, arriving)) < 1.5e-3F, "a kink at %d", i);
        for (int32_t step = 1; step <= 6; step++) {
            end = along_fit(&fits[i], (float)step / 6, &arriving);
            REQUIRE_NEAR(line_distance(given, SAMPLES + 1, false, end), 0, tolerance);
        }
    }
    REQUIRE_NEAR(length(sub(end, control[3])), 0, 2e-4);
}

START_TEST(arcs_follow_a_bezier_curve_without_gaps_or_kinks) {
    random_source random = {4};
    for (int32_t trial = 0; trial < 300; trial++) {
        vec2 control[4];
        bool advances = trial % 2; // and so has no cusp
        for (int32_t i = 0; i < 4; i++) {
            control[i].x = advances ? ((float)i + random_between(&random, 0, 0.8F)) / 4 : random_between(&random, 0, 1);
            control[i].y = random_between(&random, 0, 1);
        }
        check_fit(control, random_between(&random, 3e-4F, 1e-2F), advances);
    }
    check_fit((const vec2[]){{0, 0}, {1, 1}, {0, 1}, {1, 0}}, 1e-3F, false);
    check_fit((const vec2[]){{0, 0}, {0, 0}, {1, 0}, {1, 1}}, 1e-3F, true);
}
END_TEST

START_TEST(a_straight_curve_is_one_capsule_and_a_quarter_circle_is_two_arcs) {
    carom_geometry fits[2];
    ck_assert_int_eq(carom_fit_bezier((const vec2[]){{0, 0}, {1, 1}, {2, 2}, {5, 5}}, 0.2F, 1e-3F, fits, 2), 1);
    ck_assert(fits[0].kind == CAROM_CAPSULE && fits[0].radius == 0.1F);
    ck_assert_int_eq(carom_fit_bezier((const vec2[]){{1, 0}, {1, 0.5523F}, {0.5523F, 1}, {0, 1}}, 0, 1e-3F, fits, 2),
                     2);
    REQUIRE_NEAR(fits[1].values[0], 1, 1e-5);
    REQUIRE_NEAR(fits[1].values[2], PI / 4, 1e-5);
}
END_TEST

START_TEST(bad_input_gives_zero_and_writes_nothing) {
    vec2 bad[] = {{3, 0}, {1, NAN}, {2, 5}, {0, 0}}, good[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const uint8_t pixel = 255;
    carom_bitmap bitmap = {&pixel, 1, 1, 1, 1};
    const int32_t results[] = {carom_convex_hull(NULL, 3),
                               carom_convex_hull(good, -1),
                               carom_convex_hull(bad, 4),
                               carom_simplify_outline(bad, 4, true, 1),
                               carom_simplify_outline(good, 4, true, NAN),
                               carom_simplify_outline(good, 4, true, -1),
                               carom_fit_bezier(NULL, 0, 1, NULL, 0),
                               carom_fit_bezier(bad, 0, 1, NULL, 0),
                               carom_fit_bezier(good, -1, 1, NULL, 0),
                               carom_fit_bezier(good, 0, 0, NULL, 0),
                               carom_fit_bezier(good, 0, 1, NULL, 1),
                               carom_fit_bezier(good, 0, 1, NULL, -1),
                               carom_trace_bitmap((carom_bitmap){NULL, 1, 1, 1, 1}, 1, NULL, 0, NULL, 0).rings,
                               carom_trace_bitmap((carom_bitmap){&pixel, 1 << 30, 1, 0, 0}, 1, NULL, 0, NULL, 0).rings,
                               carom_trace_bitmap(bitmap, 0, NULL, 0, NULL, 0).rings,
                               carom_trace_bitmap(bitmap, 256, NULL, 0, NULL, 0).rings,
                               carom_trace_bitmap(bitmap, 1, NULL, 4, NULL, 0).rings,
                               carom_trace_bitmap(bitmap, 1, good, 4, NULL, -1).rings};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) REQUIRE(results[i] == 0, "call %zu", i);
    ck_assert(bad[0].x == 3 && good[0].x == 0);
}
END_TEST

TEST_PROGRAM(a_hull_is_strictly_convex_and_holds_every_point, a_simplified_line_stays_within_the_tolerance,
             a_wobbly_square_simplifies_to_its_corners_and_a_zigzag_not_at_all,
             traced_rings_hold_exactly_the_solid_pixels, a_shaded_ring_traces_to_two_circles_of_opposite_winding,
             arcs_follow_a_bezier_curve_without_gaps_or_kinks,
             a_straight_curve_is_one_capsule_and_a_quarter_circle_is_two_arcs, bad_input_gives_zero_and_writes_nothing)
