#include "narrowphase/distance.h"
#include "tests/narrowphase/trials.h"

static void check_bounds(trial *test) {
    placed_piece shape = placed(&test->a);
    aabb bounds = crm_piece_bounds(&shape);
    EXPECT_NEAR(test, bounds.min.x, -true_extent(&test->a, (dvec2){-1, 0}), test->noise);
    EXPECT_NEAR(test, bounds.min.y, -true_extent(&test->a, (dvec2){0, -1}), test->noise);
    EXPECT_NEAR(test, bounds.max.x, true_extent(&test->a, (dvec2){1, 0}), test->noise);
    EXPECT_NEAR(test, bounds.max.y, true_extent(&test->a, (dvec2){0, 1}), test->noise);
}

START_TEST(bounds_are_tight) { for_every_pair(check_bounds, 30, true); }
END_TEST

// The midpoint rule, with each cell weighted by how far inside it is.
static piece_mass integrate(const specimen *shape, aabb bounds) {
    enum { CELLS = 120 };
    double cell = (double)max_float(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y) / (CELLS - 4);
    double sums[4] = {0};
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            dvec2 at = displace((dvec2){(column - 1.3) * cell, (row - 1.3) * cell}, bounds.min);
            double area = cell * cell * fmin(fmax(0.5 - true_point_distance(shape, at) / cell, 0), 1);
            sums[0] += area;
            sums[1] += area * at.x;
            sums[2] += area * at.y;
            sums[3] += area * (at.x * at.x + at.y * at.y);
        }
    }
    return (piece_mass){(float)sums[0], narrow((dvec2){sums[1] / sums[0], sums[2] / sums[0]}),
                        (float)(sums[3] - (sums[1] * sums[1] + sums[2] * sums[2]) / sums[0])};
}

START_TEST(mass_matches_numerical_integration) {
    random_source random = {1};
    for (uint32_t round = 0; round < 12 * FORM_COUNT; round++) {
        specimen shape = moved_to(random_specimen(&random, (specimen_form)(round % FORM_COUNT), 1), 0, 0, 0);
        if (shape.kind == PIECE_ARC) {
            shape = arc_specimen(1, shape.start_angle, shape.sweep < 2 * PI ? 0.9F * shape.sweep : 2 * PI, 0.2F);
        }
        placed_piece at = placed(&shape);
        if (crm_piece_thickness(&at.piece) < 0.04F) continue;
        piece_mass expected = integrate(&shape, crm_piece_bounds(&at));
        piece_mass mass = crm_piece_mass(&at.piece);
        REQUIRE_NEAR(mass.area / expected.area, 1, 0.005);
        REQUIRE_NEAR(length(sub(mass.center, expected.center)), 0, 0.002);
        REQUIRE_NEAR(mass.inertia / expected.inertia, 1, 0.01);
    }
}
END_TEST

START_TEST(mass_is_exact_for_a_box_a_capsule_and_a_segment) {
    specimen box = polygon_specimen((const vec2[]){{999, -1}, {1001, -1}, {1001, 1}, {999, 1}}, 4, 0);
    placed_piece at = placed(&box);
    piece_mass mass = crm_piece_mass(&at.piece);
    ck_assert(mass.area == 4 && mass.center.x == 1000 && mass.center.y == 0 && mass.inertia == 8.0F / 3);

    specimen capsule = capsule_specimen(2, 1);
    at = placed(&capsule);
    mass = crm_piece_mass(&at.piece);
    REQUIRE_NEAR(mass.area, 8 + PI, 2e-6);
    REQUIRE_NEAR(mass.inertia, 8.0F * 20 / 12 + PI * 4.5F + 16.0F / 3, 1e-5);

    specimen segment = polygon_specimen((const vec2[]){{1, 1}, {3, 5}}, 2, 0);
    at = placed(&segment);
    mass = crm_piece_mass(&at.piece);
    ck_assert(mass.area == 0 && mass.center.x == 2 && mass.center.y == 3 && mass.inertia == 0);
}
END_TEST

static void check_reach(trial *test) {
    specimen shape = moved_to(test->a, 0, 0, 0);
    vec2 pivot = test->b.at.position;
    placed_piece at = placed(&shape);
    double reach = (double)crm_piece_reach(&at.piece, pivot);
    for (uint32_t i = 0; i < shape.count; i++) shape.radii[i] = 0;
    double farthest = 0;
    for (int step = 0; step < 360; step++) {
        dvec2 toward = {cos(step * 0.01745329252), sin(step * 0.01745329252)};
        farthest = fmax(farthest, true_extent(&shape, toward) - (double)dot(pivot, narrow(toward)));
    }
    EXPECT_NEAR(test, reach, farthest, 1e-4 * reach + test->noise);
}

START_TEST(reach_is_to_the_farthest_point_of_the_core) { for_every_pair(check_reach, 4, true); }
END_TEST

static void check_thickness(trial *test) {
    placed_piece at = placed(&test->a);
    double expected = test->a.kind == PIECE_ARC     ? (double)test->a.radii[0]
                      : test->a.kind == PIECE_TAPER ? (double)min_float(test->a.radii[0], test->a.radii[1])
                                                    : -0.5 * true_distance(&test->a, &test->a);
    EXPECT_NEAR(test, crm_piece_thickness(&at.piece), expected, test->noise);
}

START_TEST(thickness_is_half_the_least_width) { for_every_pair(check_thickness, 10, true); }
END_TEST

START_TEST(tapers_and_arcs_give_back_what_they_were_made_from) {
    specimen taper = taper_specimen((vec2){1, 2}, 0.3F, (vec2){4, 5}, 0.6F);
    placed_piece at = placed(&taper);
    vec2 centers[2];
    float radii[2];
    crm_taper_circles(&at.piece, centers, radii);
    ck_assert(centers[0].x == 1 && centers[1].y == 5 && radii[0] == 0.3F && radii[1] == 0.6F);

    specimen bend = arc_specimen(2, -7, 0.4F, 0.1F);
    at = placed(&bend);
    float span[3];
    crm_arc_span(&at.piece, &span[0], &span[1], &span[2]);
    ck_assert(span[0] == 2 && span[1] == -7 && span[2] == 0.4F);
}
END_TEST

// Within a half width or two of the surface.
static dvec2 near_surface(const trial *test, double half_width) {
    placed_piece shape = placed(&test->a);
    closest_points closest = crm_point_distance(&shape, scale(test->b.at.position, 2));
    dvec2 normal = widen(closest.normal);
    dvec2 point = widen(closest.on_a);
    double lift = half_width * (double)random_between(test->random, -1, 2) - true_point_distance(&test->a, point);
    return (dvec2){point.x + lift * normal.x, point.y + lift * normal.y};
}

static void check_window(trial *test) {
    // An exact rotation, so that brute force and the piece agree on a radius to double precision.
    test->a.at.rotation = (rotation){0, 1};
    float half_width = test->size * powf(10, random_between(test->random, test->a.kind == PIECE_ARC ? -3.7F : -6, 0));
    dvec2 center = near_surface(test, (double)half_width);
    placed_piece whole = placed(&test->a);
    piece_window window;
    bool found = crm_piece_window(&whole.piece, displace((dvec2){-center.x, -center.y}, whole.at.position),
                                  whole.at.rotation, half_width, &window);
    double distance = true_point_distance(&test->a, center);
    EXPECT(test, found ? distance < 1.5 * (double)half_width : distance > 1.4 * (double)half_width);
    if (!found) EXPECT(test, (double)window.distance <= distance + 0.2 * test->noise + 2e-3 * (double)half_width);
    for (int sample = 0; found && sample < 20; sample++) {
        vec2 point = random_xy(test->random, 0.7F * half_width);
        double expected = true_point_distance(&test->a, displace(center, point));
        // An arc's ends are known only as well as its angles are.
        double slack = 2e-3 * (double)half_width + (test->a.kind == PIECE_ARC ? 0.2 * test->noise : 0);
        EXPECT_NEAR(test, crm_point_distance(&window.placed, point).distance, expected, slack);
    }
}

START_TEST(a_window_matches_a_piece_a_million_times_its_size) { for_every_pair(check_window, 100, true); }
END_TEST

START_TEST(a_centimetre_ball_sees_no_noise_on_a_sloping_floor_of_kilometres) {
    specimen floors[] = {box_specimen(10000, 10000, 0), moved_to(capsule_specimen(10000, 0), 0, 0, 0)};
    piece_vertex edge = {{0, 0}, {0, 1}};
    const piece shapes[] = {placed(&floors[0]).piece, placed(&floors[1]).piece, {&edge, 1, 0, PIECE_PLANE}};
    rotation turned = turned_by(0.3);
    dvec2 axis = {(double)turned.c, (double)turned.s};
    for (int step = 0; step < 3000; step++) {
        dvec2 local = {6.1 * step - 9000, (step % 3 ? 0 : 10000) + 0.005};
        dvec2 origin = {axis.y * local.y - axis.x * local.x, -axis.y * local.x - axis.x * local.y};
        piece_window window;
        REQUIRE(crm_piece_window(&shapes[step % 3], origin, turned, 0.02F, &window), "lost at %d", step);
        REQUIRE_NEAR(crm_point_distance(&window.placed, (vec2){0, 0}).distance, 0.005, 1e-8);
        REQUIRE(!crm_piece_window(&shapes[step % 3], origin, turned, 0.003F, &window), "near at %d", step);
        REQUIRE_NEAR(window.distance, 0.005, 1e-8);
    }
}
END_TEST

TEST_PROGRAM(bounds_are_tight, mass_matches_numerical_integration, mass_is_exact_for_a_box_a_capsule_and_a_segment,
             reach_is_to_the_farthest_point_of_the_core, thickness_is_half_the_least_width,
             tapers_and_arcs_give_back_what_they_were_made_from, a_window_matches_a_piece_a_million_times_its_size,
             a_centimetre_ball_sees_no_noise_on_a_sloping_floor_of_kilometres)
