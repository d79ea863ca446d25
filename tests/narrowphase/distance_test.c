#include "narrowphase/distance.h"
#include "tests/narrowphase/trials.h"

static bool has_arc(const trial *test) { return test->a.kind == PIECE_ARC || test->b.kind == PIECE_ARC; }

static void check_point(trial *test) {
    placed_piece a = placed(&test->a);
    vec2 point = test->b.at.position;
    closest_points closest = crm_point_distance(&a, point);
    EXPECT_NEAR(test, closest.distance, true_point_distance(&test->a, widen(point)), test->noise);
    EXPECT_NEAR(test, length(closest.normal), 1, 1e-6);
    EXPECT_NEAR(test, true_point_distance(&test->a, widen(closest.on_a)), 0, test->noise);
    EXPECT(test, same_vec2(closest.on_b, point));
}

START_TEST(a_points_distance_matches_brute_force) { for_every_pair(check_point, 200, true); }
END_TEST

static void check_distance(trial *test) {
    placed_piece a = placed(&test->a);
    placed_piece b = placed(&test->b);
    closest_points closest = crm_distance(&a, &b);
    double expected = true_distance(&test->a, &test->b);
    EXPECT_NEAR(test, length(closest.normal), 1, 1e-6);
    if (has_arc(test) && expected <= test->noise) {
        EXPECT(test, (double)closest.distance <= 2 * test->noise);
        return;
    }
    EXPECT_NEAR(test, closest.distance, expected, test->noise);
    EXPECT_NEAR(test, dot(sub(closest.on_b, closest.on_a), closest.normal), expected, 2 * test->noise);
    EXPECT_NEAR(test, true_point_distance(&test->a, widen(closest.on_a)), 0, 2 * test->noise);
    EXPECT_NEAR(test, true_point_distance(&test->b, widen(closest.on_b)), 0, 2 * test->noise);
    if (has_arc(test) || fabs(expected) < 1e-3 * (double)test->size) return;
    EXPECT_NEAR(test, true_separation(&test->a, &test->b, widen(closest.normal)), expected, 10 * test->noise);
}

START_TEST(the_distance_of_any_two_pieces_matches_brute_force) { for_every_pair(check_distance, 100, true); }
END_TEST

static void check_near_distance(trial *test) {
    bring_to(test, test->size * random_between(test->random, -0.003F, 0.003F));
    check_distance(test);
}

START_TEST(so_does_that_of_pieces_that_nearly_touch) { for_every_pair(check_near_distance, 100, true); }
END_TEST

static void check_within(trial *test) {
    if (test->number % 2) bring_to(test, test->size * random_between(test->random, -0.01F, 0.02F));
    if (test->number % 4 == 2) bring_to(test, 0);
    const placed_piece a = placed(&test->a);
    const placed_piece b = placed(&test->b);
    const float reach = test->number % 3 ? 0 : 0.01F * test->size;
    const double beyond = true_distance(&test->a, &test->b) - (double)reach;
    const bool within = crm_lie_within(&a, &b, reach, 1e-4F * test->size);
    EXPECT(test, within == (crm_distance(&a, &b).distance <= reach));
    if (fabs(beyond) > 2 * test->noise) EXPECT(test, within == (beyond < 0));
}

START_TEST(whether_pieces_lie_within_a_reach_matches_brute_force) { for_every_pair(check_within, 100, true); }
END_TEST

// Pushed in a little from touching, a piece is that deep, and no way out that is found later is any longer.
static void check_shallow_depth(trial *test) {
    if (!has_arc(test) || true_distance(&test->a, &test->b) < 0.02 * (double)test->size) return;
    placed_piece a = placed(&test->a);
    placed_piece b = placed(&test->b);
    closest_points before = crm_distance(&a, &b);
    float depth = 0.001F * test->size;
    b.at.position = test->b.at.position = add_scaled(b.at.position, before.normal, -before.distance - depth);
    closest_points after = crm_distance(&a, &b);
    if (true_distance(&test->a, &test->b) > 1e-3 * test->noise) return; // two sharp points can slip past each other
    EXPECT(test, after.distance <= 0);
    EXPECT(test, (double)after.distance >= -(double)depth - test->noise);
    b.at.position = add_scaled(b.at.position, after.normal, -1.05F * after.distance);
    EXPECT(test, (double)crm_distance(&a, &b).distance > -0.1 * (double)depth);
}

START_TEST(a_piece_pushed_a_little_into_an_arc_is_shown_the_way_back) {
    for_every_pair(check_shallow_depth, 200, false);
}
END_TEST

// Which side of a surface a point is on is then down to rounding error, and must not matter.
static void check_exact_touch(trial *test) {
    placed_piece a = placed(&test->a);
    placed_piece b = placed(&test->b);
    closest_points before = crm_distance(&a, &b);
    if (before.distance < 0.02F * test->size) return;
    for (int step = -2; step <= 2; step++) {
        float gap = 1e-7F * test->size * (float)step;
        b.at.position = add_scaled(test->b.at.position, before.normal, gap - before.distance);
        EXPECT_NEAR(test, crm_distance(&a, &b).distance, 0, test->noise);
    }
}

START_TEST(pieces_that_touch_exactly_are_at_no_distance) { for_every_pair(check_exact_touch, 1000, true); }
END_TEST

START_TEST(a_plane_is_solid_behind_its_edge) {
    piece_vertex edge = {{0, 1}, {0, 1}};
    placed_piece plane = {{&edge, 1, 0, PIECE_PLANE}, {{5, 0}, turned_by(1.5707963267948966)}};
    REQUIRE_NEAR(crm_point_distance(&plane, (vec2){1, 7}).distance, 3, 1e-5);
    REQUIRE_NEAR(crm_point_distance(&plane, (vec2){9, -7}).distance, -5, 1e-5);
    REQUIRE_NEAR(crm_point_distance(&plane, (vec2){9, -7}).normal.x, -1, 1e-6);
}
END_TEST

START_TEST(a_tapers_normal_turns_smoothly_from_flank_to_cap) {
    specimen flipper = taper_specimen((vec2){0, 0}, 0.0116F, (vec2){0.07F, 0}, 0.007F);
    placed_piece shape = placed(&flipper);
    vec2 last = {1, 0};
    for (int step = 0; step <= 4000; step++) {
        rotation toward = turned_by(step * 6.283185307179586 / 4000);
        vec2 normal = crm_point_distance(&shape, (vec2){0.035F + 0.06F * toward.c, 0.025F * toward.s}).normal;
        REQUIRE_NEAR(length(sub(normal, last)), 0, 0.006);
        last = normal;
    }
}
END_TEST

TEST_PROGRAM(a_points_distance_matches_brute_force, the_distance_of_any_two_pieces_matches_brute_force,
             so_does_that_of_pieces_that_nearly_touch, whether_pieces_lie_within_a_reach_matches_brute_force,
             a_piece_pushed_a_little_into_an_arc_is_shown_the_way_back, pieces_that_touch_exactly_are_at_no_distance,
             a_plane_is_solid_behind_its_edge, a_tapers_normal_turns_smoothly_from_flank_to_cap)
