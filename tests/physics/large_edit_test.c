// Edits and questions that take a short cut where there are many parts, or many sleepers.
#include "tests/physics/paving.h"

#include <string.h>

enum { COLUMNS = 60, ROWS = 20, CRATES = 8 };

// A map whose top is at y = 0, from x = 0.
static carom_shape add_map(carom_world *world, carom_body body, const carom_shape_def *def) {
    static uint8_t tiles[COLUMNS * ROWS];
    memset(tiles, CAROM_TILE_SOLID, sizeof tiles);
    return carom_shape_create(world, body, carom_tile_map(xy(0, -ROWS), xy(1, 1), tiles, COLUMNS, ROWS), def);
}

// Crates of 1 kg at x = 5, 10 and so on, each across a seam, that have fallen asleep.
static void add_sleepers(carom_world *world, prop *crates) {
    for (int i = 0; i < CRATES; i++)
        crates[i] = add_block(world, CAROM_DYNAMIC, xy(5 * (float)(i + 1), 0.5F), 1, 1, NULL);
    run_ticks(world, 90);
    ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, CRATES);
}

static carom_shape_def sensing(void) {
    carom_shape_def def = carom_shape_defaults();
    def.is_sensor = true;
    return def;
}

START_TEST(a_static_sensor_that_is_dragged_over_sleepers_reports_each_and_wakes_none) {
    carom_world *world = open_yard(10);
    prop crates[CRATES];
    add_floor(world);
    add_sleepers(world, crates);
    const carom_shape_def def = sensing();
    const prop wand = add_prop(world, CAROM_STATIC, xy(5, 1.2F), carom_circle(xy(0, 0), 0.3F), &def);
    event_tally tally = {{0}};
    for (int i = 0; i < 560; i++) {
        carom_body_set_position(world, wand.body, xy(5 + 0.07F * (float)i, 1.2F));
        run_ticks(world, 1);
        tally_events(world, &tally);
        int inside = 0;
        for (int k = 0; k < CRATES; k++)
            inside += carom_shape_distance(world, wand.shape, crates[k].shape).distance <= 0;
        REQUIRE(tally.of[CAROM_SENSOR_BEGIN] - tally.of[CAROM_SENSOR_END] == inside, "step %d", i);
        ck_assert_int_eq(carom_shape_overlaps(world, wand.shape, NULL, 0), inside);
        ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, CRATES);
    }
    ck_assert_int_eq(tally.of[CAROM_SENSOR_END], CRATES);
    carom_world_destroy(world);
}
END_TEST

START_TEST(any_number_of_sensors_that_are_put_on_a_sleeper_report_it_and_see_it_leave) {
    for (int count = 1; count < 300; count *= 4) {
        carom_world *world = open_yard(10);
        prop crates[CRATES];
        add_floor(world);
        add_sleepers(world, crates);
        const carom_shape_def def = sensing();
        for (int i = 0; i < count; i++) add_block(world, CAROM_STATIC, xy(5, 0.5F), 0.5F, 0.5F, &def);
        carom_body_destroy(world, add_block(world, CAROM_STATIC, xy(10, 0.5F), 0.5F, 0.5F, &def).body);
        ck_assert_int_eq(tally_ticks(world, 3).of[CAROM_SENSOR_BEGIN], count);
        carom_body_set_velocity(world, crates[0].body, xy(0, 10));
        ck_assert_int_eq(tally_ticks(world, 20).of[CAROM_SENSOR_END], count);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(the_contacts_of_a_large_map_bear_all_that_lies_on_it) {
    carom_world *world = open_yard(10);
    prop crates[CRATES];
    const carom_shape map = add_map(world, carom_world_ground(world), NULL);
    add_sleepers(world, crates);
    carom_contact contacts[4 * CRATES];
    const int32_t count = carom_body_contacts(world, carom_world_ground(world), contacts, 4 * CRATES);
    int32_t of_crates = 0;
    for (int i = 0; i < CRATES; i++) of_crates += carom_body_contacts(world, crates[i].body, NULL, 0);
    ck_assert_int_eq(count, of_crates);
    float load = 0;
    for (int32_t i = 0; i < count; i++) {
        ck_assert(contacts[i].a.shape.id == map.id && contacts[i].a.part / COLUMNS == ROWS - 1);
        load += contacts[i].normal_force * contacts[i].normal.y;
    }
    ck_assert_float_eq_tol(load, 10 * CRATES, 0.1F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_new_surface_on_a_large_map_reaches_the_sleepers_on_it) {
    carom_world *world = open_yard(10);
    prop crates[CRATES];
    const carom_shape map = add_map(world, carom_world_ground(world), NULL);
    add_sleepers(world, crates);
    carom_shape_set_surface(world, map, (carom_surface){.conveyor_speed = 9});
    run_ticks(world, 30);
    // Friction of 0.6 drags each for half a second.
    for (int i = 0; i < CRATES; i++) ck_assert_float_eq_tol(carom_body_velocity(world, crates[i].body).x, 3, 0.05F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_map_that_is_teleported_next_to_another_has_no_seam_within_or_between_them) {
    for (rider_kind kind = 0; kind < RIDER_COUNT; kind++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        const carom_shape_def ice = slippery();
        const carom_body moved = bare_body(world, CAROM_STATIC, xy(500, 500));
        add_map(world, carom_world_ground(world), &ice);
        add_map(world, moved, &ice);
        carom_body_set_position(world, moved, xy(COLUMNS, 0));
        const carom_body rider = add_rider(world, kind, 0.8F, xy(COLUMNS - 5, 0), 0);
        run_ticks(world, 30);
        carom_body_set_velocity(world, rider, xy(6, 0));
        run_ticks(world, 120);
        ck_assert_float_eq_tol(carom_body_velocity(world, rider).x, 6, 0.01F);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_beam_of_many_blocks_tips_off_a_ledge_once_enough_of_its_inner_end_is_gone) {
    enum { BLOCKS = 40, OVERHANG = 15 };
    carom_world *world = open_yard(10);
    add_block(world, CAROM_STATIC, xy(-50, -1), 100, 2, NULL);
    const carom_body beam = bare_body(world, CAROM_DYNAMIC, xy(OVERHANG - BLOCKS + 0.5F, 0.5F));
    carom_shape blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = carom_shape_create(world, beam, carom_box(xy((float)i, 0), 1, 1), NULL);
    for (int gone = 0; gone <= BLOCKS - 2 * OVERHANG; gone++) {
        run_ticks(world, 40);
        if (gone < BLOCKS - 2 * OVERHANG) ck_assert_float_eq_tol(carom_body_angle(world, beam), 0, 0.002F);
        carom_shape_destroy(world, blocks[gone]);
    }
    run_ticks(world, 120);
    ck_assert_float_lt(carom_body_angle(world, beam), -0.05F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(the_distance_to_a_large_map_is_that_to_its_nearest_tile) {
    carom_world *world = open_yard(0);
    const carom_shape map = add_map(world, carom_world_ground(world), NULL);
    const prop ball = add_ball(world, xy(0, 0), 0.5F, NULL);
    random_source random = {3};
    for (int trial = 0; trial < 100; trial++) {
        const carom_vec2 at = xy(random_between(&random, -200, 200), random_magnitude(&random, 0.1F, 500));
        carom_body_set_position(world, ball.body, at);
        const float beside = fmaxf(fmaxf(-at.x, at.x - COLUMNS), 0);
        ck_assert_float_eq_tol(carom_shape_distance(world, ball.shape, map).distance, hypotf(beside, at.y) - 0.5F,
                               1e-3F);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(and_so_is_that_to_a_fine_ring_beyond_one) {
    enum { POINTS = 300 };
    carom_world *world = open_yard(0);
    add_map(world, carom_world_ground(world), NULL);
    carom_vec2 points[POINTS];
    for (int i = 0; i < POINTS; i++) points[i] = turned(xy(2, 0), 6.2831853F * (float)i / POINTS);
    const prop ring = add_prop(world, CAROM_STATIC, xy(0, 5), carom_chain(points, POINTS, true), NULL);
    for (int away = 3; away < 200; away *= 2) {
        const prop ball = add_ball(world, xy((float)away, 5), 0.5F, NULL);
        ck_assert_float_eq_tol(carom_shape_distance(world, ball.shape, ring.shape).distance, (float)away - 2.5F, 1e-3F);
    }
    carom_world_destroy(world);
}
END_TEST

static int count_finds(const carom_world *world, const carom_query_filter *filter) {
    const carom_ray ray = {xy(5, 5), xy(0, -10)};
    carom_hit hit;
    return carom_world_overlap_point(world, xy(5.5F, -1.5F), filter, NULL, 0) +
           carom_world_nearest(world, ray.origin, 100, filter, NULL) +
           carom_world_cast_ray(world, ray.origin, ray.delta, filter, NULL) +
           carom_world_cast_rays(world, 1, &ray, sizeof ray, filter, &hit, sizeof hit);
}

START_TEST(a_masked_query_finds_the_level_as_soon_as_its_filter_says_so) {
    enum { WAYS = 4, ENEMY = 2, TEAM = 5 };
    carom_world *world = open_yard(0);
    const carom_shape map = add_map(world, carom_world_ground(world), NULL);
    carom_query_filter filter = carom_query_defaults();
    filter.mask = ENEMY;
    ck_assert_int_eq(count_finds(world, &filter), 0);
    carom_shape_set_filter(world, map, (carom_filter){1, UINT64_MAX, TEAM});
    filter.group = TEAM;
    ck_assert_int_eq(count_finds(world, &filter), WAYS);
    filter.group = 0;
    carom_shape_set_filter(world, map, (carom_filter){ENEMY, UINT64_MAX, 0});
    ck_assert_int_eq(count_finds(world, &filter), WAYS);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_static_sensor_that_is_dragged_over_sleepers_reports_each_and_wakes_none,
             any_number_of_sensors_that_are_put_on_a_sleeper_report_it_and_see_it_leave,
             the_contacts_of_a_large_map_bear_all_that_lies_on_it,
             a_new_surface_on_a_large_map_reaches_the_sleepers_on_it,
             a_map_that_is_teleported_next_to_another_has_no_seam_within_or_between_them,
             a_beam_of_many_blocks_tips_off_a_ledge_once_enough_of_its_inner_end_is_gone,
             the_distance_to_a_large_map_is_that_to_its_nearest_tile, and_so_is_that_to_a_fine_ring_beyond_one,
             a_masked_query_finds_the_level_as_soon_as_its_filter_says_so)
