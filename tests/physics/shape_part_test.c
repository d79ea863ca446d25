// Reading a shape's geometry back.
#include "tests/physics/yard.h"
#include "tests/support/outlines.h"

#define HALF_TURN 3.14159265358979

enum { ROOM = 64 };

static carom_shape add_to_ground(carom_world *world, carom_geometry geometry) {
    return carom_shape_create(world, carom_world_ground(world), geometry, NULL);
}

static void require_same(carom_geometry read, carom_geometry given, float tolerance) {
    ck_assert_int_eq(read.kind, given.kind);
    REQUIRE_NEAR(read.offset.x, given.offset.x, tolerance);
    REQUIRE_NEAR(read.offset.y, given.offset.y, tolerance);
    REQUIRE_NEAR(read.angle, given.angle, tolerance);
    REQUIRE_NEAR(read.radius, given.radius, tolerance);
    for (int i = 0; i < 7; i++) REQUIRE_NEAR(read.values[i], given.values[i], tolerance);
    ck_assert_int_eq(read.count, given.count);
    for (int32_t i = 0; i < given.count; i++) {
        REQUIRE_NEAR(read.points[i].x, given.points[i].x, tolerance);
        REQUIRE_NEAR(read.points[i].y, given.points[i].y, tolerance);
    }
}

static void require_read_as(carom_geometry given, carom_geometry expected) {
    carom_world *world = open_yard(0);
    const prop wall = add_prop(world, CAROM_STATIC, xy(7, -3), given, NULL);
    carom_body_set_angle(world, wall.body, 1);
    carom_vec2 points[ROOM];
    ck_assert_int_eq(carom_shape_part_count(world, wall.shape), 1);
    require_same(carom_shape_part(world, wall.shape, 0, points, ROOM), expected, 1e-5F);
    carom_world_destroy(world);
}

START_TEST(a_shape_of_one_piece_reads_back_as_it_was_given_in_its_body_s_frame) {
    const carom_vec2 kite[] = {{0, -2}, {1, 0}, {0, 1}, {-1, 0}};
    const carom_geometry given[] = {
        carom_circle(xy(1, 2), 0.3F),
        carom_box(xy(1, 2), 3, 0.7F),
        carom_placed(carom_rounded(carom_box(xy(1, 2), 3, 0.7F), 0.1F), (carom_pose){{-4, 1}, 2.5F}),
        carom_capsule(xy(1, 2), xy(-3, 0.5F), 0.2F),
        carom_capsule(xy(-40, -30), xy(50, 60), 0), // which the world keeps in slices
        carom_tapered_capsule(xy(0, 1), 0.2F, xy(2, 0), 0.5F),
        carom_rounded(carom_polygon(kite, 4), 0.05F),
        carom_arc(xy(1, 1), 2, 0.5F, 4, 0.2F),
        carom_half_plane(xy(0, -2), xy(0.6F, 0.8F)),
    };
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) require_read_as(given[i], given[i]);
}
END_TEST

START_TEST(geometry_that_has_a_plainer_form_reads_back_in_that) {
    const carom_pose quarter_turn = {{1, 0}, (float)HALF_TURN / 2};
    require_read_as(carom_capsule(xy(1, 2), xy(1, 2), 0.5F), carom_circle(xy(1, 2), 0.5F));
    require_read_as(carom_placed(carom_capsule(xy(0, 0), xy(2, 0), 0.5F), quarter_turn),
                    carom_capsule(xy(1, 0), xy(1, 2), 0.5F));
    require_read_as(carom_tapered_capsule(xy(0, 0), 0.5F, xy(2, 0), 0.5F), carom_capsule(xy(0, 0), xy(2, 0), 0.5F));
    require_read_as(carom_rounded(carom_tapered_capsule(xy(0, 0), 0.5F, xy(2, 0), 0.25F), 0.25F),
                    carom_tapered_capsule(xy(0, 0), 0.75F, xy(2, 0), 0.5F));
    require_read_as(carom_arc(xy(0, 0), 2, 1, -3, 0), carom_arc(xy(0, 0), 2, -2, 3, 0));
    require_read_as(carom_rounded(carom_half_plane(xy(0, 0), xy(0, 5)), 1), carom_half_plane(xy(0, 1), xy(0, 1)));
}
END_TEST

START_TEST(a_chain_s_parts_are_its_edges_and_one_of_no_length_is_empty) {
    const carom_vec2 points[] = {{0, 0}, {1, 0}, {1, 0}, {60, 50}, {-5, 50}};
    carom_world *world = open_yard(0);
    const carom_shape loop = add_to_ground(world, carom_rounded(carom_chain(points, 5, true), 0.1F));
    ck_assert_int_eq(carom_shape_part_count(world, loop), 5);
    for (int32_t i = 0; i < 5; i++) {
        const carom_geometry edge = i == 1 ? (carom_geometry){0} : carom_capsule(points[i], points[(i + 1) % 5], 0.1F);
        require_same(carom_shape_part(world, loop, i, NULL, 0), edge, 1e-5F);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_tile_map_s_parts_are_its_tiles_as_they_are_now) {
    const uint8_t tiles[] = {CAROM_TILE_SOLID, 0, 0, 0, CAROM_TILE_SLOPE_MIN_X_MIN_Y, 0};
    const carom_vec2 slope[] = {{12, 22}, {12, 21}, {14, 21}};
    carom_world *world = open_yard(0);
    const carom_shape map = add_to_ground(world, carom_tile_map(xy(10, 20), xy(2, 1), tiles, 3, 2));
    carom_shape_set_tile(world, map, 2, 0, CAROM_TILE_SOLID);
    const carom_geometry expected[6] = {
        [0] = carom_box(xy(11, 20.5F), 2, 1), [2] = carom_box(xy(15, 20.5F), 2, 1), [4] = carom_polygon(slope, 3)};
    carom_vec2 points[3];
    ck_assert_int_eq(carom_shape_part_count(world, map), 6);
    for (int32_t i = 0; i < 6; i++) require_same(carom_shape_part(world, map, i, points, 3), expected[i], 0);
    REQUIRE_NEAR(carom_shape_area(world, map), 5, 1e-6);
    carom_world_destroy(world);
}
END_TEST

START_TEST(the_parts_of_a_concave_outline_cover_it_once) {
    enum { CORNERS = 20, SAMPLES = 100 };
    random_source random = {1};
    for (int trial = 0; trial < 20; trial++) {
        carom_vec2 outline[CORNERS];
        star_outline(&random, xy(3, -2), 0.5F, 2, outline, CORNERS);
        carom_world *world = open_yard(0);
        const carom_shape star = add_to_ground(world, carom_polygon(outline, CORNERS));
        carom_vec2 samples[SAMPLES];
        int covers[SAMPLES] = {0};
        for (int i = 0; i < SAMPLES; i++) {
            samples[i].x = random_between(&random, 1, 5);
            samples[i].y = random_between(&random, -4, 0);
        }
        double area = 0;
        for (int32_t part = 0; part < carom_shape_part_count(world, star); part++) {
            carom_vec2 points[ROOM];
            const carom_geometry piece = carom_shape_part(world, star, part, points, ROOM);
            area += outline_area(piece.points, piece.count);
            for (int i = 0; i < SAMPLES; i++) covers[i] += rings_contain(piece.points, &piece.count, 1, samples[i]);
        }
        for (int i = 0; i < SAMPLES; i++)
            REQUIRE(covers[i] == rings_contain(outline, &(int32_t){CORNERS}, 1, samples[i]), "%d parts", covers[i]);
        REQUIRE_NEAR(area, outline_area(outline, CORNERS), 1e-3);
        REQUIRE_NEAR(carom_shape_area(world, star), outline_area(outline, CORNERS), 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_shape_made_of_the_part_that_a_ray_hit_is_hit_in_the_same_place) {
    enum { CORNERS = 12 };
    random_source random = {2};
    carom_vec2 outline[CORNERS];
    star_outline(&random, xy(0, 0), 10, 30, outline, CORNERS);
    const uint8_t tiles[] = {1, 0, 2, 3, 1, 0, 0, 4, 5};
    const carom_geometry kinds[] = {carom_polygon(outline, CORNERS), carom_chain(outline, CORNERS, true),
                                    carom_tile_map(xy(-9, -9), xy(6, 6), tiles, 3, 3),
                                    carom_arc(xy(0, 0), 9, 1, -5, 1)};
    int hits = 0;
    for (int trial = 0; trial < 400; trial++) {
        carom_world *world = open_yard(0);
        const carom_pose pose = {{1, 2}, random_between(&random, -3, 3)};
        const carom_shape shape = add_to_ground(world, carom_placed(carom_rounded(kinds[trial % 4], 0.1F), pose));
        const carom_vec2 from = xy(random_between(&random, -9, 9), 50);
        carom_hit whole;
        if (carom_world_cast_ray(world, from, xy(0, -100), NULL, &whole)) {
            carom_vec2 points[ROOM];
            carom_shape_set_geometry(world, shape, carom_shape_part(world, shape, whole.part, points, ROOM));
            carom_hit alone;
            REQUIRE(carom_world_cast_ray(world, from, xy(0, -100), NULL, &alone), "it misses the part");
            REQUIRE_NEAR(alone.fraction, whole.fraction, 1e-5);
            hits++;
        }
        carom_world_destroy(world);
    }
    ck_assert_int_gt(hits, 300);
}
END_TEST

START_TEST(a_polygon_that_does_not_fit_gives_its_count_and_no_points) {
    const carom_vec2 kite[] = {{0, -2}, {1, 0}, {0, 1}, {-1, 0}};
    error_log log = {0};
    const carom_world_def def = yard_def(0, &log);
    carom_world *world = carom_world_create(&def);
    const carom_shape shape = add_to_ground(world, carom_polygon(kite, 4));
    carom_vec2 points[4] = {[3] = {9, 9}};
    const carom_geometry cut_short = carom_shape_part(world, shape, 0, points, 3);
    ck_assert(cut_short.count == 4 && !cut_short.points && points[3].x == 9);
    ck_assert(carom_shape_part(world, shape, 0, NULL, 0).count == 4 && log.count == 0);
    ck_assert(!add_to_ground(world, cut_short).id && log.count == 1);
    ck_assert(!carom_shape_part(world, shape, 1, points, 4).kind && log.count == 2);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_shape_s_area_is_that_of_its_figure_and_gives_its_mass) {
    const carom_vec2 line[] = {{0, 0}, {1, 0}, {3, 0}};
    carom_world *world = open_yard(0);
    REQUIRE_NEAR(carom_shape_area(world, add_to_ground(world, carom_circle(xy(1, 1), 2))), 4 * HALF_TURN, 1e-5);
    REQUIRE_NEAR(carom_shape_area(world, add_to_ground(world, carom_rounded(carom_box(xy(0, 0), 2, 3), 1))),
                 6 + 10 + HALF_TURN, 1e-5);
    REQUIRE_NEAR(carom_shape_area(world, add_to_ground(world, carom_arc(xy(0, 0), 5, 0, 2, 1))), 10 + HALF_TURN / 4,
                 1e-5);
    REQUIRE_NEAR(carom_shape_area(world, add_to_ground(world, carom_capsule(xy(0, 0), xy(60, 80), 1))), 200 + HALF_TURN,
                 1e-3);
    REQUIRE_NEAR(carom_shape_area(world, add_to_ground(world, carom_half_plane(xy(0, 0), xy(0, 1)))), 0, 0);
    carom_shape_def dense = carom_shape_defaults();
    dense.density = 3;
    const prop rod = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_rounded(carom_chain(line, 3, false), 0.5F), &dense);
    REQUIRE_NEAR(carom_shape_area(world, rod.shape), 3 + HALF_TURN / 4, 1e-5);
    REQUIRE_NEAR(carom_body_mass(world, rod.body), 3 * carom_shape_area(world, rod.shape), 1e-5);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_shape_of_one_piece_reads_back_as_it_was_given_in_its_body_s_frame,
             geometry_that_has_a_plainer_form_reads_back_in_that,
             a_chain_s_parts_are_its_edges_and_one_of_no_length_is_empty,
             a_tile_map_s_parts_are_its_tiles_as_they_are_now, the_parts_of_a_concave_outline_cover_it_once,
             a_shape_made_of_the_part_that_a_ray_hit_is_hit_in_the_same_place,
             a_polygon_that_does_not_fit_gives_its_count_and_no_points,
             a_shape_s_area_is_that_of_its_figure_and_gives_its_mass)
