#include "tests/physics/yard.h"
#include "tests/support/outlines.h"

#define PI 3.14159265358979

static const carom_vec2 ELL[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};

static bool is_at(const carom_world *world, float x, float y) {
    return carom_world_overlap_point(world, xy(x, y), NULL, NULL, 0) > 0;
}

static void require_mass(carom_geometry geometry, double mass, double inertia, double share) {
    carom_world *world = open_yard(0);
    carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), geometry, NULL).body;
    REQUIRE_NEAR(carom_body_mass(world, body), mass, mass * share);
    if (inertia > 0) REQUIRE_NEAR(carom_body_inertia(world, body), inertia, inertia * share);
    carom_world_destroy(world);
}

START_TEST(an_untidy_square_has_the_mass_of_a_tidy_one) {
    const carom_vec2 squares[][6] = {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}},
                                     {{-1, -1}, {-1, 1}, {1, 1}, {1, -1}},
                                     {{-1, -1}, {1, -1}, {1, -1}, {1, 1}, {-1, 1}},
                                     {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}},
                                     {{0, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}},
                                     {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-0.9999999F, -1.0000001F}},
                                     {{-1, -1}, {1, -1}, {5, -3}, {1, -1}, {1, 1}, {-1, 1}}};
    const int32_t counts[] = {4, 4, 5, 5, 5, 5, 6};
    for (int i = 0; i < 7; i++) require_mass(carom_polygon(squares[i], counts[i]), 4, 8.0 / 3, 1e-5);
}
END_TEST

START_TEST(each_kind_has_the_mass_of_its_outline) {
    static carom_vec2 circle[3000];
    for (int i = 0; i < 3000; i++) circle[i] = xy((float)cos(i * PI / 1500), (float)sin(i * PI / 1500));
    const carom_vec2 line[] = {{0, 0}, {1, 0}, {1, 0}, {3, 0}};
    const carom_vec2 frame[] = {{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    double capsule_inertia = 3 * (9 + 1) / 12.0 + PI / 4 * (0.125 + 2.25 + 2 / PI);
    require_mass(carom_circle(xy(3, 4), 2), 4 * PI, 8 * PI, 1e-5);
    require_mass(carom_polygon(circle, 3000), PI, PI / 2, 1e-4);
    require_mass(carom_placed(carom_box(xy(1e5F, 1), 0.2F, 0.3F), (carom_pose){{7, 8}, 1}), 0.06, 0.06 * 0.13 / 12,
                 1e-5);
    require_mass(carom_rounded(carom_box(xy(0, 0), 2, 1), 0.5F), 5 + PI / 4, 0, 1e-5);
    require_mass(carom_capsule(line[0], line[3], 0.5F), 3 + PI / 4, capsule_inertia, 1e-5);
    require_mass(carom_rounded(carom_chain(line, 4, false), 0.5F), 3 + PI / 4, capsule_inertia, 1e-5);
    require_mass(carom_tapered_capsule(line[0], 0.5F, line[3], 0.5F), 3 + PI / 4, capsule_inertia, 1e-5);
    require_mass(carom_tapered_capsule(xy(0, 0), 1, xy(2, 0), 0), sqrt(3) + 2 * PI / 3, 0, 1e-5);
    require_mass(carom_tapered_capsule(xy(0, 0), 0.5F, xy(1, 0), 2), 4 * PI, 8 * PI, 1e-5);
    require_mass(carom_capsule(xy(1, 1), xy(1, 1), 2), 4 * PI, 8 * PI, 1e-5);
    require_mass(carom_polygon_with_holes(frame, (const int32_t[]){4, 4}, 2), 12, (256 - 16) / 6.0, 1e-5);
    require_mass(carom_rounded(carom_polygon(ELL, 6), 0.1F), 3 + 0.8 + 0.01 * (1.25 * PI - 1), 0, 1e-3);
}
END_TEST

START_TEST(a_concave_outline_is_one_shape_with_the_right_mass_and_stands_on_the_floor) {
    carom_world *world = open_yard(10);
    prop ell = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_polygon(ELL, 6), NULL);
    REQUIRE_NEAR(carom_body_mass(world, ell.body), 3, 1e-5);
    REQUIRE_NEAR(carom_body_local_center(world, ell.body).x, 5.0 / 6, 1e-5);
    REQUIRE_NEAR(carom_body_local_center(world, ell.body).y, 5.0 / 6, 1e-5);
    REQUIRE_NEAR(carom_body_inertia(world, ell.body), 11.0 / 6, 1e-5);
    ck_assert(!is_at(world, 1.3F, 1.3F) && is_at(world, 0.5F, 1.9F) && is_at(world, 1.9F, 0.5F));
    ck_assert_int_eq(carom_body_shapes(world, ell.body, NULL, 0), 1);
    add_floor(world);
    carom_body ball = add_ball(world, xy(1.4F, 2), 0.25F, NULL).body;
    run_ticks(world, 120);
    REQUIRE_NEAR(carom_body_position(world, ell.body).y, 0, 0.005);
    REQUIRE_NEAR(carom_body_position(world, ball).y, 1.25, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(seeded_outlines_keep_their_area_and_their_points) {
    random_source random = {1};
    static carom_vec2 points[10000];
    for (int trial = 0; trial < 60; trial++) {
        int32_t count = trial ? 4 + (int32_t)random_below(&random, 80) : 10000;
        carom_vec2 center = random_xy(&random, 50);
        float reach = trial ? 3 : 300;
        star_outline(&random, center, trial ? 0.5F : 0.99F * reach, reach, points, count);
        carom_world *world = open_yard(0);
        carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_polygon(points, count), NULL).body;
        REQUIRE_NEAR((double)carom_body_mass(world, body) / outline_area(points, count), 1, 1e-4);
        for (int i = 0; i < 100; i++) {
            carom_vec2 offset = random_xy(&random, reach), probe = xy(center.x + offset.x, center.y + offset.y);
            REQUIRE(is_at(world, probe.x, probe.y) == rings_contain(points, &count, 1, probe) ||
                        line_distance(points, count, true, probe) < 1e-4,
                    "trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(bounds_are_tight_for_each_kind_wherever_it_is_placed) {
    const uint8_t tiles[] = {0, 0, 0, 1, 2, 0};
    const struct {
        carom_geometry geometry;
        carom_aabb bounds;
    } cases[] = {{carom_circle(xy(1, 2), 1), {{0, 1}, {2, 3}}},
                 {carom_rounded(carom_polygon(ELL, 6), 1), {{-1, -1}, {3, 3}}},
                 {carom_chain(ELL, 3, false), {{0, 0}, {2, 1}}},
                 {carom_capsule(xy(0, 0), xy(90, 70), 1), {{-1, -1}, {91, 71}}},
                 {carom_tapered_capsule(xy(0, 0), 2, xy(5, 0), 1), {{-2, -2}, {6, 2}}},
                 {carom_arc(xy(1, 1), 2, 0, -(float)PI / 2, 1), {{0.5F, -1.5F}, {3.5F, 1.5F}}},
                 {carom_tile_map(xy(1, 1), xy(2, 3), tiles, 3, 2), {{1, 4}, {5, 7}}}};
    carom_world *world = open_yard(0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        carom_geometry quarter_turned = carom_placed(cases[i].geometry, (carom_pose){{10, 0}, (float)PI / 2});
        carom_aabb bounds =
            carom_shape_bounds(world, add_prop(world, CAROM_STATIC, xy(0, 20), quarter_turned, NULL).shape);
        REQUIRE_NEAR(bounds.min.x, 10 - cases[i].bounds.max.y, 1e-4);
        REQUIRE_NEAR(bounds.max.x, 10 - cases[i].bounds.min.y, 1e-4);
        REQUIRE_NEAR(bounds.min.y, 20 + cases[i].bounds.min.x, 1e-4);
        REQUIRE_NEAR(bounds.max.y, 20 + cases[i].bounds.max.x, 1e-4);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_half_plane_holds_a_box_however_far_along_it) {
    carom_world *world = open_yard(10);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_rounded(carom_half_plane(xy(0, -1), xy(0, 7)), 1), NULL);
    carom_body box = add_block(world, CAROM_DYNAMIC, xy(50000, 1), 1, 1, NULL).body;
    run_ticks(world, 90);
    REQUIRE_NEAR(carom_body_position(world, box).y, 0.5, 0.005);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_line_that_was_sliced_on_a_static_body_keeps_its_number_and_its_mass) {
    const carom_vec2 points[] = {{-1, 0}, {0, 0}, {60, 80}};
    carom_world *world = open_yard(0);
    prop line = add_prop(world, CAROM_STATIC, xy(0, 0), carom_rounded(carom_chain(points, 3, false), 0.5F), NULL);
    carom_hit hit;
    ck_assert(carom_world_cast_ray(world, xy(45, 0), xy(0, 100), NULL, &hit));
    ck_assert_int_eq(hit.part, 1);
    carom_body_set_type(world, line.body, CAROM_DYNAMIC);
    REQUIRE_NEAR(carom_body_mass(world, line.body), 101 + PI / 4, 0.02);
    carom_world_destroy(world);
}
END_TEST

START_TEST(edited_tiles_are_what_queries_find) {
    random_source random = {2};
    enum { COLUMNS = 7, ROWS = 5 };
    for (int kinematic = 0; kinematic < 2; kinematic++) {
        uint8_t tiles[ROWS][COLUMNS] = {{0}};
        carom_world *world = open_yard(0);
        carom_geometry empty = carom_tile_map(xy(0, 0), xy(2, 1), NULL, COLUMNS, ROWS);
        carom_shape map = add_prop(world, kinematic ? CAROM_KINEMATIC : CAROM_STATIC, xy(0, 0), empty, NULL).shape;
        for (int edit = 0; edit < 3000; edit++) {
            int32_t column = (int32_t)random_below(&random, COLUMNS), row = (int32_t)random_below(&random, ROWS);
            float x = random_between(&random, 0.01F, 0.99F), y = random_between(&random, 0.01F, 0.99F);
            const bool holds[] = {false, true, x + y<1, y<x, x + y> 1, y> x};
            ck_assert_int_eq(carom_shape_tile(world, map, column, row), tiles[row][column]);
            carom_proximity found;
            bool is_in = carom_world_nearest(world, xy(2 * ((float)column + x), (float)row + y), 0, NULL, &found);
            REQUIRE(is_in == holds[tiles[row][column]] && (!is_in || found.part == row * COLUMNS + column), "%d", edit);
            tiles[row][column] = (uint8_t)random_below(&random, 6);
            carom_shape_set_tile(world, map, column, row, (carom_tile)tiles[row][column]);
            if (edit % 500 == 0)
                carom_shape_set_geometry(world, map, carom_tile_map(xy(0, 0), xy(2, 1), tiles[0], COLUMNS, ROWS));
            if (edit % 7 == 0) carom_world_step(world, TICK);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_sleeper_wakes_for_an_edit_to_its_floor_but_not_for_an_unchanged_value) {
    const uint8_t tiles[] = {1, 1, 1};
    carom_geometry floor = carom_tile_map(xy(-1.5F, -1), xy(1, 1), tiles, 3, 1);
    for (int edit = 0; edit < 4; edit++) {
        carom_world *world = open_yard(10);
        carom_shape map = add_prop(world, CAROM_STATIC, xy(0, 0), floor, NULL).shape;
        prop box = add_block(world, CAROM_DYNAMIC, xy(0, 0.25F), 0.5F, 0.5F, NULL);
        run_ticks(world, 120);
        carom_shape_set_geometry(world, map, floor);
        carom_shape_set_geometry(world, box.shape, carom_box(xy(0, 0), 0.5F, 0.5F));
        carom_shape_set_tile(world, map, 1, 0, CAROM_TILE_SOLID);
        carom_shape_set_density(world, box.shape, 1);
        carom_shape_set_filter(world, map, carom_shape_filter(world, map));
        carom_shape_set_surface(world, map, carom_shape_surface(world, map));
        ck_assert(carom_body_asleep(world, box.body));
        if (edit == 0) carom_shape_set_tile(world, map, 1, 0, CAROM_TILE_EMPTY);
        if (edit == 1) carom_shape_set_geometry(world, map, carom_placed(floor, (carom_pose){{0, -5}, 0}));
        if (edit == 2) carom_shape_set_filter(world, map, (carom_filter){1, 0, 0});
        if (edit == 3) carom_shape_destroy(world, map);
        run_ticks(world, 12);
        REQUIRE_NEAR(carom_body_velocity(world, box.body).y, -2, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_shape_keeps_its_handle_and_material_through_new_geometry) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_shape_def def = carom_shape_defaults();
    def.density = 2;
    def.user_data = 77;
    def.flags = CAROM_REPORT_CONTACTS;
    prop ball = add_ball(world, xy(0, 0.5F), 0.5F, &def);
    event_tally tally = tally_ticks(world, 5);
    for (int i = 1; i <= 50; i++) {
        carom_shape_set_geometry(world, ball.shape, carom_circle(xy(0, 0), 0.5F + 0.002F * (float)i));
        carom_world_step(world, TICK);
        tally_events(world, &tally);
    }
    ck_assert(tally.of[CAROM_CONTACT_BEGIN] == 1 && tally.of[CAROM_CONTACT_END] == 0);
    REQUIRE_NEAR(carom_body_position(world, ball.body).y, 0.6, 0.02);
    carom_shape_set_geometry(world, ball.shape, carom_polygon(ELL, 6));
    REQUIRE_NEAR(carom_body_mass(world, ball.body), 6, 1e-5);
    ck_assert(carom_shape_user_data(world, ball.shape) == 77 && carom_shape_body(world, ball.shape).id == ball.body.id);
    carom_world_destroy(world);
}
END_TEST

START_TEST(each_property_reads_back_and_belongs_to_one_shape) {
    carom_world *world = open_yard(0);
    prop changed = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_polygon(ELL, 6), NULL);
    carom_shape shape = changed.shape, twin = add_ball(world, xy(9, 0), 1, NULL).shape;
    carom_shape_set_density(world, shape, 3);
    carom_shape_set_friction(world, shape, 0.1F);
    carom_shape_set_restitution(world, shape, 0.2F);
    carom_shape_set_filter(world, shape, (carom_filter){4, 5, -6});
    carom_shape_set_surface(world, shape, (carom_surface){.conveyor_speed = -2, .one_way = {0, 5}, .material = 8});
    carom_shape_set_flags(world, shape, CAROM_REPORT_HITS);
    carom_shape_set_user_data(world, shape, 9);
    carom_filter filter = carom_shape_filter(world, shape);
    carom_surface surface = carom_shape_surface(world, shape);
    ck_assert(carom_shape_density(world, shape) == 3 && carom_shape_friction(world, shape) == 0.1F);
    ck_assert(carom_shape_restitution(world, shape) == 0.2F && carom_shape_flags(world, shape) == CAROM_REPORT_HITS);
    ck_assert(filter.category == 4 && filter.mask == 5 && filter.group == -6);
    ck_assert(surface.conveyor_speed == -2 && surface.one_way.y == 1 && surface.material == 8);
    ck_assert(carom_shape_user_data(world, shape) == 9 && !carom_shape_is_sensor(world, shape));
    ck_assert(carom_shape_density(world, twin) == 1 && carom_shape_friction(world, twin) == 0.6F);
    REQUIRE_NEAR(carom_body_mass(world, changed.body), 9, 1e-5);
    carom_world_destroy(world);
}
END_TEST

START_TEST(shapes_come_and_go_without_allocation_once_the_world_is_warm) {
    const carom_geometry kinds[] = {carom_circle(xy(0, 0), 1), carom_box(xy(0, 0), 1, 1), carom_polygon(ELL, 6),
                                    carom_chain(ELL, 6, true)};
    carom_world *world = open_yard(0);
    carom_body body = bare_body(world, CAROM_DYNAMIC, xy(0, 0));
    uint64_t warm = 0;
    for (int round = 0; round < 100; round++) {
        if (round == 2) warm = carom_world_stats(world).allocations;
        carom_shape shapes[4];
        for (int i = 0; i < 4; i++) shapes[i] = carom_shape_create(world, body, kinds[i], NULL);
        for (int i = 0; i < 4; i++) carom_shape_destroy(world, shapes[(i * 3 + round) % 4]);
        ck_assert(!carom_shape_exists(world, shapes[0]) && carom_body_shapes(world, body, NULL, 0) == 0);
    }
    ck_assert_uint_eq(carom_world_stats(world).allocations, warm);
    carom_world_destroy(world);
}
END_TEST

START_TEST(nothing_slips_between_tiles_whose_size_is_not_exact_in_binary) {
    enum { COLUMNS = 2000, ROWS = 4 };
    static uint8_t tiles[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) tiles[i] = CAROM_TILE_SOLID;
    const float sizes[] = {0.1F, 0.16F, 0.3F, 1.28F};
    for (int i = 0; i < 4; i++) {
        const float size = sizes[i];
        carom_world *world = open_yard(0);
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_tile_map(xy(0, 0), xy(size, size), tiles, COLUMNS, ROWS), NULL);
        for (int column = 1; column < COLUMNS; column++) {
            const float x = (float)column * size;
            carom_hit hit;
            REQUIRE(carom_world_cast_ray(world, xy(x, 6 * size), xy(0, -8 * size), NULL, &hit), "%d", column);
            REQUIRE_NEAR(hit.point.y, ROWS * size, 2e-4);
            REQUIRE(is_at(world, x, 1.5F * size), "%d", column);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// Scaling leaves cuts that are in line with an edge but for rounding.
START_TEST(each_edge_of_a_traced_and_scaled_outline_is_where_it_was_given) {
    enum { SIDE = 16, ROOM = 4 * SIDE * SIDE };
    const float pixel = 0.3F, height = 0.03F;
    random_source random = {3};
    for (int trial = 0; trial < 100; trial++) {
        uint8_t pixels[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) pixels[i] = random_below(&random, 5) < 3 ? 255 : 0;
        carom_vec2 points[ROOM];
        int32_t sizes[ROOM];
        const carom_ring_counts counts =
            carom_trace_bitmap((carom_bitmap){pixels, SIDE, SIDE, 1, SIDE}, 128, points, ROOM, sizes, ROOM);
        for (int i = 0; i < counts.points; i++) points[i] = xy(pixel * points[i].x, pixel * points[i].y);
        carom_world *world = open_yard(0);
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_polygon_with_holes(points, sizes, counts.rings), NULL);
        for (int ring = 0, first = 0; ring < counts.rings; first += sizes[ring++])
            for (int i = 0; i < sizes[ring]; i++) {
                const carom_vec2 a = points[first + i], b = points[first + (i + 1) % sizes[ring]];
                const float share = height / hypotf(b.x - a.x, b.y - a.y);
                const carom_vec2 over =
                    xy((a.x + b.x) / 2 + share * (b.y - a.y), (a.y + b.y) / 2 - share * (b.x - a.x));
                carom_proximity nearest;
                ck_assert(carom_world_nearest(world, over, 1, NULL, &nearest));
                REQUIRE_NEAR(nearest.distance, height, 1e-4);
            }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(each_edge_of_a_traced_and_scaled_outline_is_where_it_was_given,
             nothing_slips_between_tiles_whose_size_is_not_exact_in_binary, an_untidy_square_has_the_mass_of_a_tidy_one,
             each_kind_has_the_mass_of_its_outline,
             a_concave_outline_is_one_shape_with_the_right_mass_and_stands_on_the_floor,
             seeded_outlines_keep_their_area_and_their_points, bounds_are_tight_for_each_kind_wherever_it_is_placed,
             a_half_plane_holds_a_box_however_far_along_it,
             a_line_that_was_sliced_on_a_static_body_keeps_its_number_and_its_mass, edited_tiles_are_what_queries_find,
             a_sleeper_wakes_for_an_edit_to_its_floor_but_not_for_an_unchanged_value,
             a_shape_keeps_its_handle_and_material_through_new_geometry,
             each_property_reads_back_and_belongs_to_one_shape,
             shapes_come_and_go_without_allocation_once_the_world_is_warm)
