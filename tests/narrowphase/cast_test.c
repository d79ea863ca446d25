#include "narrowphase/distance.h"
#include "tests/narrowphase/trials.h"

// Marches by the distance to the surface, which cannot step over it. Returns how far it got.
static double march(const trial *test, vec2 origin, vec2 delta, double until) {
    dvec2 start = widen(origin);
    dvec2 way = widen(delta);
    double fraction = 0;
    for (int step = 0; step < 20000 && fraction < until; step++) {
        double room = true_point_distance(&test->a, (dvec2){start.x + fraction * way.x, start.y + fraction * way.y});
        if (room < 1e-3 * test->noise) break;
        fraction += room / hypot(way.x, way.y);
    }
    return fraction;
}

static void check_ray(trial *test) {
    placed_piece target = placed(&test->a);
    vec2 origin = scale(test->b.at.position, 2);
    vec2 delta = scale(sub(add(test->a.at.position, random_xy(test->random, test->size)), origin), 2);
    float max_fraction = random_between(test->random, 0.3F, 1);
    cast_hit hit;
    bool found = crm_cast_ray(&target, origin, delta, max_fraction, &hit);
    if (true_point_distance(&test->a, widen(origin)) < 0) {
        EXPECT(test, found && hit.overlapped && hit.fraction == 0 && same_vec2(hit.point, origin));
        return;
    }
    double expected = march(test, origin, delta, (double)max_fraction);
    EXPECT(test, found == (expected < (double)max_fraction));
    if (!found) return;
    EXPECT(test, !hit.overlapped);
    EXPECT_NEAR(test, length(hit.normal), 1, 1e-6);
    EXPECT_NEAR(test, ((double)hit.fraction - expected) * (double)dot(hit.normal, delta), 0, test->noise);
    EXPECT_NEAR(test, length(sub(hit.point, add_scaled(origin, delta, hit.fraction))), 0, test->noise);
    EXPECT(test, dot(hit.normal, delta) <= 0);
    float step = 1e-4F * test->size;
    vec2 above = add_scaled(hit.point, hit.normal, step);
    EXPECT_NEAR(test, true_point_distance(&test->a, widen(above)), step, test->noise);
}

START_TEST(a_ray_hits_where_marching_does) { for_every_pair(check_ray, 200, true); }
END_TEST

static void check_endless_ray(trial *test) {
    placed_piece target = placed(&test->a);
    vec2 origin = scale(test->b.at.position, 3);
    vec2 direction = normalize_or(sub(test->a.at.position, origin), (vec2){1, 0});
    cast_hit near;
    cast_hit far;
    bool found = crm_cast_ray(&target, origin, scale(direction, 20 * test->size), 1, &near);
    EXPECT(test, crm_cast_ray(&target, origin, scale(direction, 1e30F), 1, &far) == found);
    if (found) EXPECT_NEAR(test, dot(sub(far.point, near.point), near.normal), 0, test->noise);
    if (found) EXPECT_NEAR(test, far.fraction * 1e30F, length(sub(far.point, origin)), test->noise);
    EXPECT(test, crm_cast_ray(&target, origin, (vec2){0, 0}, 1, &far) == (found && near.overlapped));
}

START_TEST(a_ray_may_be_endless_or_of_no_length) { for_every_pair(check_endless_ray, 50, true); }
END_TEST

START_TEST(no_ray_slips_between_two_edges_of_a_chain) {
    random_source random = {1};
    for (int round = 0; round < 50000; round++) {
        vec2 joint = random_xy(&random, 10);
        vec2 bend = random_xy(&random, 0.3F);
        const vec2 points[] = {add(joint, (vec2){-1, bend.x}), joint, add(joint, (vec2){1, bend.y})};
        vec2 origin = add(joint, add(random_xy(&random, 2), (vec2){0, 5}));
        bool found = false;
        for (uint32_t i = 0; i < 2; i++) {
            specimen edge = polygon_specimen(points + i, 2, 0);
            placed_piece target = placed(&edge);
            cast_hit hit;
            found = found || crm_cast_ray(&target, origin, scale(sub(joint, origin), 2), 1, &hit);
        }
        REQUIRE(found, "ray %d slipped through", round);
    }
}
END_TEST

START_TEST(a_ray_that_skims_a_face_hits_on_it_or_not_at_all) {
    random_source random = {2};
    specimen shapes[] = {box_specimen(1, 1, 0), polygon_specimen((const vec2[]){{-1, 1}, {1, 1}}, 2, 0),
                         box_specimen(1, 0.5F, 0.5F)};
    for (int round = 0; round < 60000; round++) {
        specimen shape = moved_to(shapes[round % 3], 0, 0, random_between(&random, -PI, PI));
        placed_piece target = placed(&shape);
        vec2 origin = to_parent(shape.at, (vec2){random_between(&random, -5, 5), 1});
        cast_hit hit;
        if (!crm_cast_ray(&target, origin, rotate(shape.at.rotation, (vec2){100, 0}), 1, &hit)) continue;
        REQUIRE_NEAR(true_point_distance(&shape, widen(hit.point)), 0, 1e-5);
    }
}
END_TEST

START_TEST(a_ray_meets_a_plane_from_the_front) {
    piece_vertex edge = {{0, 1}, {0, 1}};
    placed_piece plane = {{&edge, 1, 0, PIECE_PLANE}, {{0, 0}, NO_ROTATION}};
    cast_hit hit;
    ck_assert(crm_cast_ray(&plane, (vec2){7, 3}, (vec2){4, -8}, 1, &hit));
    REQUIRE_NEAR(hit.fraction, 0.25, 1e-6);
    ck_assert(!crm_cast_ray(&plane, (vec2){7, 3}, (vec2){40, -8}, 0.2F, &hit));
    ck_assert(!crm_cast_ray(&plane, (vec2){7, 3}, (vec2){40, 0}, 1, &hit));
    ck_assert(crm_cast_ray(&plane, (vec2){7, 0}, (vec2){0, 9}, 1, &hit) && hit.overlapped);
}
END_TEST

// Distances at one place are held to brute force by their own tests.
static double distance_after(const placed_piece *target, placed_piece moving, vec2 delta, float fraction) {
    moving.at.position = add_scaled(moving.at.position, delta, fraction);
    return (double)crm_distance(target, &moving).distance;
}

static void check_cast(trial *test) {
    enum { SAMPLES = 150 };
    test->b.at.position = scale(test->b.at.position, 3);
    placed_piece target = placed(&test->a);
    placed_piece moving = placed(&test->b);
    vec2 delta = sub(random_xy(test->random, 2 * test->size), moving.at.position);
    float tolerance = 1e-4F * test->size;
    float stretch = test->number & 1 ? 1 : 1e20F;
    cast_hit hit;
    bool found = crm_cast_piece(&target, &moving, scale(delta, stretch), 1 / stretch, tolerance, &hit);
    double start = distance_after(&target, moving, delta, 0);
    EXPECT(test, (found && hit.overlapped) == (start < -(double)tolerance));
    if (start <= (double)tolerance) return;
    float until = found ? hit.fraction * stretch : 1;
    for (int i = 0; i <= SAMPLES; i++) {
        EXPECT(test, distance_after(&target, moving, delta, until * (float)i / SAMPLES) > 0);
    }
    if (!found) return;
    EXPECT(test, distance_after(&target, moving, delta, until) <= (double)tolerance);
    EXPECT_NEAR(test, true_point_distance(&test->a, widen(hit.point)), 0, 2 * test->noise);
    EXPECT(test, dot(hit.normal, delta) < 0.01F * length(delta));
}

START_TEST(a_cast_piece_stops_just_short_of_its_first_touch) { for_every_pair(check_cast, 150, true); }
END_TEST

START_TEST(a_touching_piece_hits_only_when_it_moves_inward) {
    specimen slope = moved_to(box_specimen(50, 0.5F, 0), 0, 0, 0.3F);
    placed_piece target = placed(&slope);
    for (int depth = -1; depth <= 1; depth++) {
        vec2 center = rotate(slope.at.rotation, (vec2){0, 0.75F + 0.0009F * (float)depth});
        specimen walker = moved_to(capsule_specimen(0.5F, 0.25F), center.x, center.y, 0.3F);
        placed_piece moving = placed(&walker);
        cast_hit hit;
        ck_assert(!crm_cast_piece(&target, &moving, rotate(slope.at.rotation, (vec2){5, 0}), 1, 0.001F, &hit));
        ck_assert(!crm_cast_piece(&target, &moving, (vec2){0, 1}, 1, 0.001F, &hit));
        ck_assert(!crm_cast_piece(&target, &moving, (vec2){0, 0}, 1, 0.001F, &hit));
        ck_assert(crm_cast_piece(&target, &moving, (vec2){1, 0}, 1, 0.001F, &hit));
        ck_assert(hit.fraction == 0 && !hit.overlapped);
    }
}
END_TEST

TEST_PROGRAM(a_ray_hits_where_marching_does, a_ray_may_be_endless_or_of_no_length,
             no_ray_slips_between_two_edges_of_a_chain, a_ray_that_skims_a_face_hits_on_it_or_not_at_all,
             a_ray_meets_a_plane_from_the_front, a_cast_piece_stops_just_short_of_its_first_touch,
             a_touching_piece_hits_only_when_it_moves_inward)
