#include "base/math.h"
#include "tests/physics/yard.h"

static int32_t count_at(const carom_world *world, carom_vec2 point) {
    return carom_world_overlap_point(world, point, NULL, NULL, 0);
}

START_TEST(a_box_query_finds_each_shape_once_in_negative_cells) {
    carom_world *world = open_yard(10);
    for (int x = -5; x < 5; x++)
        for (int y = -5; y < 5; y++)
            add_prop(world, CAROM_STATIC, xy((float)x, (float)y), carom_circle(xy(0, 0), 0.3F), NULL);
    carom_shape shapes[128];
    ck_assert_int_eq(carom_world_overlap_box(world, (carom_aabb){{-1e9F, -1e9F}, {1e9F, 1e9F}}, NULL, shapes, 3), 100);
    ck_assert_int_eq(carom_world_overlap_box(world, (carom_aabb){{-6, -6}, {6, 6}}, NULL, shapes, 128), 100);
    for (int i = 0; i < 100; i++)
        for (int j = 0; j < i; j++) REQUIRE(shapes[i].id != shapes[j].id, "a shape is listed twice");
    ck_assert_int_eq(carom_world_overlap_box(world, (carom_aabb){{-1.5F, -1.5F}, {0.5F, 0.5F}}, NULL, shapes, 128), 4);
    // This box meets the bounds of four circles, and none of the circles.
    ck_assert_int_eq(carom_world_overlap_box(world, (carom_aabb){{0.25F, 0.25F}, {0.75F, 0.75F}}, NULL, shapes, 128),
                     0);
    carom_world_destroy(world);
}

START_TEST(queries_see_an_edit_without_a_step) {
    for (int i = 0; i < 6; i++) {
        carom_world *world = open_yard(0);
        carom_body body = add_block(world, (carom_body_type)(i % 3), xy(-7, 3), 1, 1, NULL).body;
        ck_assert_int_eq(count_at(world, xy(-7, 3)), 1);
        run_ticks(world, i < 3 ? 0 : 120);
        ck_assert(carom_body_asleep(world, body) == (i == 5));
        ck_assert_int_eq(count_at(world, xy(-7, 3)), 1);
        carom_body_set_position(world, body, xy(40, -9));
        ck_assert_int_eq(count_at(world, xy(-7, 3)), 0);
        ck_assert_int_eq(count_at(world, xy(40, -9)), 1);
        ck_assert(carom_world_cast_ray(world, xy(40, 0), xy(0, -20), NULL, NULL));
        carom_body_set_enabled(world, body, false);
        ck_assert_int_eq(count_at(world, xy(40, -9)), 0);
        carom_world_destroy(world);
    }
}

START_TEST(a_ray_from_inside_hits_at_its_origin) {
    const carom_geometry kinds[] = {carom_circle(xy(0, 0), 1), carom_box(xy(0, 0), 2, 2),
                                    carom_capsule(xy(-1, 0), xy(1, 0), 1), carom_half_plane(xy(0, 1), xy(0, 1))};
    random_source random = {1};
    carom_query_filter skipping = carom_query_defaults();
    skipping.skip_overlapping = true;
    for (int kind = 0; kind < 4; kind++) {
        carom_world *world = open_yard(0);
        add_prop(world, CAROM_STATIC, xy(0, 0), kinds[kind], NULL);
        for (int i = 0; i < 100; i++) {
            carom_vec2 origin = random_xy(&random, 0.7F);
            carom_vec2 delta = random_xy(&random, i % 2 ? 5 : 0);
            carom_hit hit;
            REQUIRE(carom_world_cast_ray(world, origin, delta, NULL, &hit) && hit.overlapped, "it missed");
            REQUIRE(hit.fraction == 0 && hit.point.x == origin.x && hit.point.y == origin.y, "not at the origin");
            REQUIRE(!carom_world_cast_ray(world, origin, delta, &skipping, &hit) && !hit.shape.id, "not skipped");
        }
        ck_assert(!carom_world_cast_ray(world, xy(0, 1.1F), xy(0, 0), NULL, NULL));
        carom_world_destroy(world);
    }
}

START_TEST(a_ray_may_be_1e30_long) {
    carom_world *world = open_yard(0);
    add_block(world, CAROM_STATIC, xy(100, 0), 2, 2, NULL);
    add_ball(world, xy(-50, 0), 1, NULL);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_half_plane(xy(0, -5000), xy(0, 1)), NULL);
    carom_hit hit;
    ck_assert(carom_world_cast_ray(world, xy(0, 0), xy(1e30F, 0), NULL, &hit));
    REQUIRE_NEAR(hit.point.x, 99, 1e-4);
    REQUIRE_NEAR(hit.fraction * 1e30, 99, 1e-4);
    ck_assert(carom_world_cast_ray(world, xy(0, 0), xy(-1e30F, 0), NULL, &hit));
    REQUIRE_NEAR(hit.point.x, -49, 1e-4);
    ck_assert(carom_world_cast_ray(world, xy(0, 0), xy(1e30F, -1e30F), NULL, &hit));
    REQUIRE_NEAR(hit.point.x, 5000, 1e-2);
    ck_assert(!carom_world_cast_ray(world, xy(0, 0), xy(1e30F, 1e30F), NULL, &hit));
    carom_world_destroy(world);
}

START_TEST(queries_are_precise_on_a_huge_tilted_floor) {
    carom_world *world = open_yard(0);
    carom_body floor = add_prop(world, CAROM_STATIC, xy(0, 0), carom_box(xy(0, -8192), 32768, 16384), NULL).body;
    carom_body_set_angle(world, floor, 0.3F);
    // The surface passes through (0, 0), 8 km from the middle of the box.
    carom_hit hit;
    ck_assert(carom_world_cast_ray(world, xy(0, 0.01F), xy(0, -1000), NULL, &hit));
    carom_proximity nearest;
    ck_assert(carom_world_nearest(world, xy(0, 0.01F), 1, NULL, &nearest));
    REQUIRE_NEAR(nearest.distance, hit.fraction * 1000 * cos(0.3), 1e-5);
    REQUIRE_NEAR(hit.point.y, 0, 1e-3); // all that a float's rotation can promise
    ck_assert(carom_world_cast_shape(world, carom_circle(xy(0, 1), 0.01F), xy(0, -1e6F), NULL, &hit));
    REQUIRE_NEAR(1 - hit.fraction * 1e6, 0.01 / cos(0.3), 1.5e-3);
    carom_world_destroy(world);
}

START_TEST(shapes_of_many_parts_are_listed_once_however_many_there_are) {
    enum { COUNT = 40000 }; // more than one pass of the sieve
    carom_world *world = open_yard(0);
    const carom_vec2 bend[] = {{0, -1}, {0.5F, 0.25F}, {1, -1}};
    for (int i = 0; i < COUNT; i++)
        add_prop(world, CAROM_STATIC, xy(2 * (float)i, 0), carom_chain(bend, 3, false), NULL);
    ck_assert_int_eq(carom_world_overlap_box(world, (carom_aabb){{-1, -1}, {1e5F, 1}}, NULL, NULL, 0), COUNT);
    carom_hit hits[3];
    ck_assert_int_eq(carom_world_cast_ray_all(world, xy(2 * COUNT, 0), xy(-1e5F, 0), NULL, hits, 3), COUNT);
    for (int i = 0; i < 3; i++) {
        REQUIRE_NEAR(hits[i].point.x, 2 * (COUNT - 1 - i) + 0.6, 0.01);
        ck_assert_int_eq(hits[i].part, 1);
    }
    carom_world_destroy(world);
}

START_TEST(a_shape_cast_may_leave_the_surface_that_it_stopped_at) {
    carom_world *world = open_yard(0);
    add_floor(world);
    carom_hit hit;
    ck_assert(carom_world_cast_shape(world, carom_box(xy(0, 3), 1, 1), xy(0, -5), NULL, &hit));
    REQUIRE_NEAR(hit.fraction, 0.5, 1e-4);
    carom_geometry landed = carom_box(xy(0, 3 - 5 * hit.fraction), 1, 1);
    ck_assert(!carom_world_cast_shape(world, landed, xy(5, 0), NULL, NULL));
    ck_assert(!carom_world_cast_shape(world, landed, xy(0, 5), NULL, NULL));
    ck_assert(carom_world_cast_shape(world, landed, xy(1, -1), NULL, &hit) && !hit.overlapped);
    carom_world_destroy(world);
}

START_TEST(lists_hold_every_body_and_shape) {
    carom_world *world = open_yard(0);
    prop gone = add_ball(world, xy(0, 0), 1, NULL);
    prop kept = add_ball(world, xy(5, 0), 1, NULL);
    carom_body idle = bare_body(world, CAROM_STATIC, xy(0, 0));
    carom_shape second = carom_shape_create(world, kept.body, carom_box(xy(0, 0), 1, 1), NULL);
    carom_body_set_enabled(world, idle, false);
    carom_body_destroy(world, gone.body);
    carom_body bodies[3] = {{0}};
    ck_assert_int_eq(carom_world_bodies(world, bodies, 1), 2);
    ck_assert_uint_eq(bodies[1].id, 0);
    ck_assert_int_eq(carom_world_bodies(world, bodies, 3), 2);
    ck_assert_uint_eq(bodies[0].id ^ bodies[1].id, kept.body.id ^ idle.id);
    carom_shape shapes[2];
    ck_assert_int_eq(carom_body_shapes(world, kept.body, shapes, 2), 2);
    ck_assert_uint_eq(shapes[0].id ^ shapes[1].id, kept.shape.id ^ second.id);
    ck_assert_int_eq(carom_body_shapes(world, idle, NULL, 0), 0);
    carom_world_destroy(world);
}

// Their centres are rounded to floats, which leaves a crack at about one seam in four.
START_TEST(no_ray_or_point_slips_between_flush_boxes) {
    random_source random = {7};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = open_yard(0);
        const float size = random_between(&random, 0.1F, 2);
        const float first = random_between(&random, -100, 100);
        for (int i = 0; i < 30; i++) {
            const carom_vec2 center = xy(first + ((float)i + 0.5F) * size, 0);
            add_prop(world, CAROM_STATIC, trial % 2 ? center : xy(0, 0),
                     carom_box(trial % 2 ? xy(0, 0) : center, size, 1), NULL);
        }
        for (int i = 1; i < 30; i++) {
            const float seam = first + (float)i * size;
            carom_hit hit;
            REQUIRE(carom_world_cast_ray(world, xy(seam, 5), xy(0, i % 2 ? -10 : -1e30F), NULL, &hit),
                    "trial %d: it passed", trial);
            REQUIRE(hit.normal.y == 1 && fabsf(hit.point.y - 0.5F) < 1e-5F, "it did not hit the top");
            REQUIRE(count_at(world, xy(seam, 0.1F)) > 0, "trial %d: a point is in the crack", trial);
        }
        ck_assert(!carom_world_cast_ray(world, xy(first - 0.001F, 5), xy(0, -10), NULL, NULL));
        carom_world_destroy(world);
    }
}

// An arc or a segment with no thickness, which passes through a point.
static carom_geometry line_through(random_source *random, carom_vec2 point, bool is_arc) {
    const float angle = random_between(random, -3, 3), size = random_magnitude(random, 0.1F, 20);
    const float before = random_between(random, 0.1F, 1), after = random_between(random, 0.1F, 1);
    const carom_vec2 way = xy(size * cosf(angle), size * sinf(angle));
    if (is_arc) return carom_arc(sub(point, way), size, angle - before, before + after, 0);
    return carom_capsule(add_scaled(point, way, -before), add_scaled(point, way, after), 0);
}

START_TEST(lines_that_cross_overlap_though_they_have_no_thickness) {
    random_source random = {1};
    for (int trial = 0; trial < 800; trial++) {
        carom_world *world = open_yard(0);
        const carom_vec2 crossing = random_xy(&random, 10);
        carom_shape_create(world, carom_world_ground(world), line_through(&random, crossing, trial & 1), NULL);
        const carom_geometry asked = line_through(&random, crossing, trial & 2);
        REQUIRE(carom_world_overlap_shape(world, asked, NULL, NULL, 0) == 1, "trial %d finds nothing", trial);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(lines_that_cross_overlap_though_they_have_no_thickness, no_ray_or_point_slips_between_flush_boxes,
             a_box_query_finds_each_shape_once_in_negative_cells, queries_see_an_edit_without_a_step,
             a_ray_from_inside_hits_at_its_origin, a_ray_may_be_1e30_long, queries_are_precise_on_a_huge_tilted_floor,
             shapes_of_many_parts_are_listed_once_however_many_there_are,
             a_shape_cast_may_leave_the_surface_that_it_stopped_at, lists_hold_every_body_and_shape)
