#include "tests/physics/paving.h"
#include "tests/support/outlines.h"

typedef struct ride {
    float speed_error; // as a share
    float hop;
} ride;

// Sends a body along the line at that angle, under gravity whose part along the line is `pull`.
static ride slide(carom_world *world, carom_body body, float angle, float speed, float pull, int ticks) {
    float height = turned(carom_body_position(world, body), -angle).y;
    carom_body_set_velocity(world, body, turned(xy(speed, 0), angle));
    ride worst = {0, 0};
    for (int i = 1; i <= ticks; i++) {
        carom_world_step(world, TICK);
        float expected = speed + pull * TICK * (float)i;
        float error = fabsf(turned(carom_body_velocity(world, body), -angle).x / expected - 1);
        worst.speed_error = fmaxf(worst.speed_error, error);
        worst.hop = fmaxf(worst.hop, fabsf(turned(carom_body_position(world, body), -angle).y - height));
    }
    return worst;
}

static carom_shape shape_of(const carom_world *world, carom_body body) {
    carom_shape shape = {0};
    carom_body_shapes(world, body, &shape, 1);
    return shape;
}

// The greatest x that any of a shape reaches in the next second.
static float farthest_reach(carom_world *world, carom_shape shape) {
    float farthest = 0;
    for (int i = 0; i < 60; i++) {
        carom_world_step(world, TICK);
        farthest = fmaxf(farthest, carom_shape_bounds(world, shape).max.x);
    }
    return farthest;
}

static bool is_smooth(ride outcome) { return outcome.speed_error < 0.005F && outcome.hop < 0.003F; }

static void ride_once(random_source *random, int trial, paving floor, rider_kind rider, bool is_wall) {
    float tile = random_between(random, 0.25F, 2), size = random_between(random, 0.3F, 1.5F);
    float speed = random_between(random, 1, 20), start = random_between(random, 2, 4);
    float angle = is_wall ? -1.5707964F : random_below(random, 2) ? random_between(random, -3, 3) : 0;
    carom_vec2 gravity = is_wall ? xy(10, random_below(random, 2) ? -3 : 0) : xy(0, -10);
    carom_world *world = open_wakeful_yard(turned(gravity, angle), 1);
    pave(world, floor, (int)((speed + gravity.x + 8) / tile), tile, angle, random);
    ride outcome = slide(world, add_rider(world, rider, size, xy(start, 0), angle), angle, speed, gravity.x, 60);
    REQUIRE(is_smooth(outcome), "trial %d: rider %d on paving %d lost %g of its speed and hopped %g", trial, rider,
            floor, (double)outcome.speed_error, (double)outcome.hop);
    carom_world_destroy(world);
}

static void ride_every_paving(uint64_t seed, int trials, bool is_wall) {
    random_source random = {seed};
    for (int trial = 0; trial < trials * PAVING_COUNT * RIDER_COUNT; trial++)
        ride_once(&random, trial, (paving)(trial % PAVING_COUNT), (rider_kind)(trial / PAVING_COUNT % RIDER_COUNT),
                  is_wall);
}

// Only a step that ends with its tip within a seam's width of a tile could catch it, so it takes many trials.
START_TEST(the_tip_of_a_sled_does_not_catch_on_a_tile_that_follows_a_segment) {
    random_source random = {3};
    for (int trial = 0; trial < 1000; trial++) ride_once(&random, trial, TILES_AND_SEGMENTS, CONCAVE_SLED, false);
}
END_TEST

START_TEST(a_slider_does_not_feel_the_seams_of_a_floor) { ride_every_paving(1, 40, false); }
END_TEST

START_TEST(a_faller_does_not_feel_the_seams_of_a_wall) { ride_every_paving(2, 10, true); }
END_TEST

START_TEST(a_tile_that_is_added_joins_the_floor_and_one_that_is_removed_leaves_a_real_edge) {
    carom_shape_def def = slippery();
    for (rider_kind rider = BOX; rider < UPRIGHT_CAPSULE; rider++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        carom_body ground = carom_world_ground(world);
        carom_shape map = carom_shape_create(world, ground, whole_floor(TILE_MAP, 10, 1), &def);
        for (int i = 10; i < 30; i++)
            if (i != 15) carom_shape_create(world, ground, tile_for(TILES_ON_ONE_BODY, i, 1, NULL), &def);
        carom_shape block = carom_shape_create(world, ground, carom_box(xy(20.5F, 0.5F), 1, 1), &def);
        carom_shape_set_tile(world, map, 5, 2, CAROM_TILE_EMPTY);
        carom_body body = add_rider(world, rider, 0.4F, xy(1, 0), 0);
        run_ticks(world, 5);
        carom_shape_set_tile(world, map, 5, 2, CAROM_TILE_SOLID);
        carom_shape_create(world, ground, tile_for(TILES_ON_ONE_BODY, 15, 1, NULL), &def);
        carom_shape_destroy(world, block);
        ck_assert(is_smooth(slide(world, body, 0, 12, 0, 120)));

        carom_shape_set_tile(world, map, 5, 2, CAROM_TILE_EMPTY);
        carom_body_set_pose(world, body, (carom_pose){{5.5F, -0.8F}, 0});
        carom_body_set_velocity(world, body, xy(3, 0));
        REQUIRE_NEAR(farthest_reach(world, shape_of(world, body)), 6, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_slider_stops_at_a_wall_that_stands_on_the_floor) {
    random_source random = {3};
    carom_shape_def def = slippery();
    for (int trial = 0; trial < 6 * PAVING_COUNT * RIDER_COUNT; trial++) {
        rider_kind rider = (rider_kind)(trial / PAVING_COUNT % RIDER_COUNT);
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        pave(world, (paving)(trial % PAVING_COUNT), 8, 1, 0, &random);
        const carom_geometry walls[] = {carom_box(xy(5.5F, 1), 1, 2), carom_capsule(xy(5, 0), xy(5, 2), 0),
                                        carom_box(xy(5.5F, 0), 1, 4)};
        carom_shape_create(world, carom_world_ground(world), walls[random_below(&random, 3)], &def);
        carom_body body = add_rider(world, rider, 0.6F, xy(random_between(&random, 3.5F, 4), 0), 0);
        carom_body_set_velocity(world, body, xy(random_between(&random, 2, 20), 0));
        carom_shape shape = shape_of(world, body);
        float farthest = farthest_reach(world, shape);
        REQUIRE(fabsf(farthest - 5) < 0.02F, "trial %d reached %g", trial, (double)farthest);
        REQUIRE_NEAR(carom_shape_bounds(world, shape).min.y, 0, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_balances_on_a_peak_where_two_parts_meet_and_a_plank_lies_over_a_ledge) {
    const carom_vec2 roof[] = {{-2, -1}, {0, 0}, {2, -1}}, ledge[] = {{-4, 0}, {0, 0}, {0, -4}};
    const uint8_t slopes[] = {CAROM_TILE_SLOPE_MAX_X_MIN_Y, CAROM_TILE_SLOPE_MIN_X_MIN_Y}, solid[] = {1, 1, 1, 1};
    const carom_geometry grounds[] = {carom_chain(roof, 3, false), carom_tile_map(xy(-1, -1), xy(1, 1), slopes, 2, 1),
                                      carom_chain(ledge, 3, false), carom_tile_map(xy(-2, -2), xy(1, 1), solid, 2, 2)};
    for (int i = 0; i < 4; i++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        carom_shape_create(world, carom_world_ground(world), grounds[i], NULL);
        carom_vec2 start = xy(i < 2 ? 0 : -0.2F, 0.5F);
        prop body = i < 2 ? add_ball(world, start, 0.25F, NULL) : add_block(world, CAROM_DYNAMIC, start, 3, 0.5F, NULL);
        run_ticks(world, i < 2 ? 40 : 200);
        REQUIRE_NEAR(carom_body_position(world, body.body).x, start.x, 0.02);
        REQUIRE_NEAR(carom_body_position(world, body.body).y, 0.25, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_pushed_deep_into_a_floor_comes_out_upward) {
    random_source random = {4};
    for (int trial = 0; trial < 600; trial++) {
        const paving floors[] = {TILE_MAP, TILES_ON_MANY_BODIES, SPLIT_OUTLINE};
        rider_kind rider = (rider_kind)(trial / 3 % CONCAVE_SLED);
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        pave(world, floors[trial % 3], 40, 1, 0, &random);
        float size = random_between(&random, 0.2F, 1.5F), x = trial % 5 ? random_between(&random, 19, 21) : 20;
        float depth = random_between(&random, 0, trial % 3 ? 0.45F : 1.4F); // of its centre: less than half way
        carom_body body = add_rider(world, rider, size, xy(x, -depth - size / 2), 0);
        run_ticks(world, 150);
        carom_vec2 end = carom_body_position(world, body);
        REQUIRE(end.y > size / 2 - 0.01F && fabsf(end.x - x) < 0.05F, "trial %d moved %g across, to a height of %g",
                trial, (double)(end.x - x), (double)end.y);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(nothing_leaks_through_the_joints_of_a_pen) {
    random_source random = {5};
    const uint8_t tiles[] = {1, 1, 1, 1, 1, 1, 2, 0, 3, 1, 1, 0, 0, 0, 1, 1, 5, 0, 0, 1, 1, 1, 1, 1, 1};
    for (int trial = 0; trial < 600; trial++) {
        carom_vec2 corners[9];
        int32_t count = 3 + (int32_t)random_below(&random, 7);
        for (int32_t i = 0; i < count; i++)
            corners[i] = turned(xy(count > 5 && i % 2 ? 1.5F : 3, 0), 6.2831853F * (float)i / (float)count);
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        bool is_tiled = trial % 3 == 0;
        carom_geometry pen =
            is_tiled ? carom_tile_map(xy(-2.5F, -2.5F), xy(1, 1), tiles, 5, 5) : carom_chain(corners, count, true);
        carom_shape_create(world, carom_world_ground(world), pen, NULL);
        carom_vec2 aim = corners[random_below(&random, (uint32_t)count)];
        if (is_tiled) {
            aim.x = (float)random_below(&random, 4) - 1.5F;
            aim.y = (float)random_below(&random, 4) - 1.5F;
        }
        float size = random_between(&random, 0.05F, 0.6F), speed = random_between(&random, 1, 15);
        carom_body body = add_rider(world, (rider_kind)random_below(&random, RIDER_COUNT), size, xy(0, -size / 2), 0);
        carom_body_set_velocity(world, body, xy(aim.x * speed, aim.y * speed));
        carom_body_set_angular_velocity(world, body, trial % 2 ? random_between(&random, -20, 20) : 0);
        run_ticks(world, 90);
        carom_vec2 end = carom_body_position(world, body);
        bool inside = is_tiled ? fmaxf(fabsf(end.x), fabsf(end.y)) < 1.5F : rings_contain(corners, &count, 1, end);
        REQUIRE(inside, "trial %d got out, to (%g, %g)", trial, (double)end.x, (double)end.y);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(no_ray_slips_between_two_edges_of_a_chain) {
    random_source random = {7};
    for (int trial = 0; trial < 200; trial++) {
        carom_vec2 corners[30], center = random_xy(&random, trial % 2 ? 1000 : 5);
        star_outline(&random, center, 2, 3, corners, 30);
        carom_world *world = open_yard(0);
        carom_shape_create(world, carom_world_ground(world), carom_chain(corners, 30, true), NULL);
        for (int i = 0; i < 30; i++) {
            carom_vec2 delta = xy(2 * (corners[i].x - center.x), 2 * (corners[i].y - center.y));
            REQUIRE(carom_world_cast_ray(world, center, delta, NULL, NULL), "trial %d, corner %d", trial, i);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_keeps_its_speed_from_a_wall_onto_an_arc_and_from_arc_to_arc) {
    random_source random = {6};
    carom_shape_def def = slippery();
    for (int trial = 0; trial < 200; trial++) {
        // A pinball lane: in along y = 0, round a half turn made of three arcs, and back along the top.
        float thickness = trial % 2 ? 0.004F : 0, big = random_between(&random, 0.15F, 0.3F), small = 0.1F;
        float speed = random_between(&random, 1, 10), start = random_between(&random, -0.3F, -0.1F);
        carom_world *world = open_wakeful_yard(xy(0, 0), 0.03F);
        const carom_geometry lane[] = {carom_capsule(xy(-1, 0), xy(0, 0), thickness / 2),
                                       carom_arc(xy(0, big), big, -1.5707964F, 0.7F, thickness),
                                       carom_arc(xy(0, big), big, 0, -0.8707964F, thickness),
                                       carom_arc(xy(big - small, big), small, 0, 1.5707964F, thickness),
                                       carom_box(xy(big - small - 1, big + small - thickness / 2 + 0.05F), 2, 0.1F)};
        for (int i = 0; i < 5; i++) carom_shape_create(world, carom_world_ground(world), lane[i], &def);
        carom_body ball = add_rider(world, BALL, 0.027F, xy(start, thickness / 2), 0);
        carom_body_set_velocity(world, ball, xy(speed, 0));
        run_ticks(world, (int)(1.3F / speed / TICK));
        carom_vec2 velocity = carom_body_velocity(world, ball);
        REQUIRE(fabsf(velocity.x / speed + 1) < 0.005F, "trial %d left with (%g, %g) of %g", trial, (double)velocity.x,
                (double)velocity.y, (double)speed);
        REQUIRE_NEAR(carom_body_position(world, ball).y, big + small - thickness / 2 - 0.0135F, 0.003);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_long_diagonal_line_is_as_smooth_as_a_short_one) {
    carom_shape_def def = slippery();
    for (rider_kind rider = BOX; rider < RIDER_COUNT; rider++) {
        carom_world *world = open_wakeful_yard(turned(xy(0, -10), 0.7F), 1);
        carom_shape_create(world, carom_world_ground(world), carom_capsule(xy(0, 0), turned(xy(120, 0), 0.7F), 0),
                           &def);
        ck_assert(is_smooth(slide(world, add_rider(world, rider, 1, xy(2, 0), 0.7F), 0.7F, 17, 0, 360)));
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_neighbour_that_would_not_stop_a_body_hides_no_wall_from_it) {
    for (int kind = 0; kind < 3; kind++) {
        carom_shape_def def = slippery();
        def.is_sensor = kind == 0;
        def.filter.mask = kind == 1 ? 0 : UINT64_MAX;
        def.surface.one_way = xy(0, kind == 2 ? 1 : 0);
        carom_world *world = open_wakeful_yard(xy(0, 0), 1);
        add_block(world, CAROM_STATIC, xy(0, 0), 2, 2, &def);
        add_block(world, CAROM_STATIC, xy(2, 0), 2, 2, NULL);
        carom_body ball = add_ball(world, xy(-2, 0.2F), 0.25F, NULL).body;
        carom_body_set_velocity(world, ball, xy(4, 0));
        run_ticks(world, 60);
        REQUIRE_NEAR(carom_body_position(world, ball).x, 0.75, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(the_tip_of_a_sled_does_not_catch_on_a_tile_that_follows_a_segment,
             a_slider_does_not_feel_the_seams_of_a_floor, a_faller_does_not_feel_the_seams_of_a_wall,
             a_tile_that_is_added_joins_the_floor_and_one_that_is_removed_leaves_a_real_edge,
             a_slider_stops_at_a_wall_that_stands_on_the_floor,
             a_ball_balances_on_a_peak_where_two_parts_meet_and_a_plank_lies_over_a_ledge,
             a_body_pushed_deep_into_a_floor_comes_out_upward, nothing_leaks_through_the_joints_of_a_pen,
             no_ray_slips_between_two_edges_of_a_chain,
             a_ball_keeps_its_speed_from_a_wall_onto_an_arc_and_from_arc_to_arc,
             a_long_diagonal_line_is_as_smooth_as_a_short_one,
             a_neighbour_that_would_not_stop_a_body_hides_no_wall_from_it)
