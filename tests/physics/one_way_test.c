#include "tests/physics/paving.h"

static carom_shape_def one_way(void) {
    carom_shape_def def = carom_shape_defaults();
    def.friction = 0.6F;
    def.surface.one_way = xy(0, 1);
    return def;
}

// One box, four tiles, or a chain. Its top is at y = 0.
static void add_one_way_platform(carom_world *world, int kind) {
    const uint8_t tiles[] = {1, 1, 1, 1};
    const carom_vec2 points[] = {{-4, 0}, {0, 0}, {2, 0}, {4, 0}};
    const carom_geometry platforms[] = {carom_box(xy(0, -0.1F), 8, 0.2F),
                                        carom_tile_map(xy(-4, -0.2F), xy(2, 0.2F), tiles, 4, 1),
                                        carom_chain(points, 4, false)};
    carom_shape_def def = one_way();
    add_prop(world, CAROM_STATIC, xy(0, 0), platforms[kind], &def);
}

START_TEST(a_jump_through_a_one_way_platform_lands_on_top_or_falls_back_untouched) {
    random_source random = {1};
    for (int trial = 0; trial < 300; trial++) {
        carom_world *world = open_yard(10);
        add_one_way_platform(world, trial % 3);
        carom_vec2 start = xy(random_between(&random, -1, 1), -2);
        carom_body body =
            (trial / 3 % 2 ? add_ball(world, start, 0.5F, NULL) : add_block(world, CAROM_DYNAMIC, start, 1, 1, NULL))
                .body;
        bool clears = random_below(&random, 2);
        float peak = clears ? random_between(&random, 0.52F, 3) : random_between(&random, -0.6F, 0.45F);
        carom_vec2 launch = xy(random_between(&random, -0.8F, 0.8F), sqrtf(20 * (peak - start.y)));
        carom_body_set_velocity(world, body, launch);
        run_ticks(world, 130);
        float time = 130 * TICK, height = carom_body_position(world, body).y;
        float expected = clears ? 0.5F : start.y + launch.y * time - 5 * time * time;
        REQUIRE(fabsf(height - expected) < 0.01F, "trial %d, to a peak of %g, ended at %g and not %g", trial,
                (double)peak, (double)height, (double)expected);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_one_way_platform_stops_a_fast_fall_and_carries_a_slider_over_its_seams) {
    const carom_shape_def ice = slippery();
    for (int trial = 0; trial < 30; trial++) {
        carom_world *world = open_yard(10);
        add_one_way_platform(world, trial % 3);
        carom_vec2 start = xy(-3, 1);
        carom_body body =
            (trial % 2 ? add_ball(world, start, 0.2F, &ice) : add_block(world, CAROM_DYNAMIC, start, 0.4F, 0.4F, &ice))
                .body;
        carom_body_set_velocity(world, body, xy(0, -3 * (float)trial));
        run_ticks(world, 40);
        float speed = 2 + 0.5F * (float)trial;
        carom_body_set_velocity(world, body, xy(speed, 0));
        run_ticks(world, (int)(6 / speed / TICK));
        REQUIRE_NEAR(carom_body_position(world, body).y, 0.2, 0.003);
        REQUIRE_NEAR(carom_body_velocity(world, body).x / speed, 1, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

// Tiles of a metre, as boxes, segments or a map. Its top is at y = 0.
static carom_world *open_long_platform(int kind, float thickness) {
    enum { TILES = 60 };
    carom_world *world = open_yard(10);
    const carom_body ground = carom_world_ground(world);
    const carom_shape_def def = one_way();
    uint8_t tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        const float x = (float)i - 30;
        tiles[i] = CAROM_TILE_SOLID;
        if (kind == 0) carom_shape_create(world, ground, carom_box(xy(x, -thickness / 2), 1, thickness), &def);
        if (kind == 1) carom_shape_create(world, ground, carom_capsule(xy(x, 0), xy(x + 1, 0), 0), &def);
    }
    if (kind == 2)
        carom_shape_create(world, ground, carom_tile_map(xy(-30, -thickness), xy(1, thickness), tiles, TILES, 1), &def);
    return world;
}

// The body's lowest point is `drop` below its origin, and is thrown to a height of `peak`.
static void require_a_clean_jump(carom_world *world, carom_body body, float drop, float peak, float run, int trial) {
    const carom_vec2 start = carom_body_position(world, body);
    const float rise = sqrtf(20 * (peak + drop - start.y));
    carom_body_set_velocity(world, body, xy(run, rise));
    run_ticks(world, 120);
    const float height = carom_body_position(world, body).y;
    const float expected = peak > 0 ? drop : start.y + 2 * rise - 20;
    REQUIRE(fabsf(height - expected) < 0.01F, "trial %d, to a peak of %g, ended at %g", trial, (double)peak,
            (double)height);
    carom_world_destroy(world);
}

START_TEST(a_tilted_body_passes_across_seams) {
    random_source random = {2};
    for (int trial = 0; trial < 900; trial++) {
        carom_world *world = open_long_platform(trial % 3, random_between(&random, 0.05F, 1));
        const float half = random_between(&random, 0.1F, 0.6F);
        const float width = random_between(&random, 0.03F, 0.2F);
        const float angle = random_between(&random, 0, 1.5F);
        const carom_geometry geometry =
            trial % 2 ? carom_capsule(xy(-half, 0), xy(half, 0), width) : carom_box(xy(0, 0), 2 * half, 2 * width);
        const carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, -2), geometry, NULL).body;
        carom_body_set_angle(world, body, angle);
        carom_body_set_flags(world, body, CAROM_LOCK_ROTATION);
        const float drop = half * sinf(angle) + width * (trial % 2 ? 1 : cosf(angle));
        const float peak = trial % 5 < 2 ? random_between(&random, 0.02F, 1) : -random_between(&random, 0.03F, 0.5F);
        require_a_clean_jump(world, body, drop, peak, random_between(&random, -8, 8), trial);
    }
}
END_TEST

START_TEST(a_head_does_not_land_while_the_feet_are_below) {
    random_source random = {3};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = open_long_platform(trial % 3, random_between(&random, 0.05F, 0.5F));
        const carom_body body = add_block(world, CAROM_DYNAMIC, xy(0, -2), 0.3F, 1, NULL).body;
        carom_shape_create(world, body, carom_circle(xy(0, 0.75F), 0.3F), NULL);
        carom_shape_create(world, body, carom_box(xy(0, 0.2F), 0.8F, 0.1F), NULL);
        carom_body_set_flags(world, body, CAROM_LOCK_ROTATION);
        const float peak = trial % 5 < 2 ? random_between(&random, 0.02F, 1) : -random_between(&random, 0.03F, 1.2F);
        require_a_clean_jump(world, body, 0.5F, peak, random_between(&random, -4, 4), trial);
    }
}
END_TEST

START_TEST(but_feet_land_while_the_head_is_in_the_platform_above) {
    carom_world *world = open_long_platform(2, 0.2F);
    const carom_shape_def def = one_way();
    add_block(world, CAROM_STATIC, xy(0, 1.2F), 8, 0.2F, &def);
    const carom_body body = add_block(world, CAROM_DYNAMIC, xy(0, 0.7F), 0.3F, 1, NULL).body;
    carom_shape_create(world, body, carom_circle(xy(0, 0.75F), 0.3F), NULL);
    run_ticks(world, 60);
    REQUIRE_NEAR(carom_body_position(world, body).y, 0.5, 0.003);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_load_that_is_dumped_on_a_platform_stays_on_it) {
    enum { BODIES = 60, COLUMNS = 5 };
    random_source random = {4};
    for (int trial = 0; trial < 150; trial++) {
        carom_world *world = open_long_platform(trial % 3, 0.2F);
        for (int side = -1; side <= 1; side += 2)
            add_block(world, CAROM_STATIC, xy(3.5F * (float)side, 20), 1, 44, NULL);
        const float drift = random_between(&random, -5, 5);
        const carom_vec2 velocity = xy(drift, -random_between(&random, 10, 30));
        carom_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            const int row = i / COLUMNS;
            const float size = random_between(&random, 0.15F, 0.5F);
            const carom_vec2 place = xy(1.1F * (float)(i % COLUMNS - 2), 1.1F * (float)(row + 1));
            const carom_vec2 wedge[] = {{size, 0}, {-size / 2, 0.4F * size}, {-size / 2, -0.4F * size}};
            const carom_geometry geometry = trial % 2 ? carom_polygon(wedge, 3) : carom_circle(xy(0, 0), size);
            bodies[i] = add_prop(world, CAROM_DYNAMIC, place, geometry, NULL).body;
            carom_body_set_angle(world, bodies[i], random_between(&random, 0, 6));
            carom_body_set_velocity(world, bodies[i], velocity);
        }
        run_ticks(world, 90);
        for (int i = 0; i < BODIES; i++) REQUIRE(carom_body_position(world, bodies[i]).y > 0, "trial %d leaks", trial);
        carom_world_destroy(world);
    }
}
END_TEST

static bool refuse(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)context;
    (void)contact;
    (void)mix;
    return false;
}

static void require_no_touch(carom_world *world, carom_body body, int trial) {
    for (int tick = 0; tick < 90; tick++) {
        run_ticks(world, 1);
        REQUIRE(carom_world_events(world).count == 0, "trial %d has an event in step %d", trial, tick);
        REQUIRE(carom_body_contacts(world, body, NULL, 0) == 0, "trial %d has a contact in step %d", trial, tick);
    }
    carom_world_destroy(world);
}

static carom_body add_reporter(carom_world *world, random_source *random, float height) {
    carom_shape_def def = carom_shape_defaults();
    def.flags = CAROM_REPORT_CONTACTS;
    const carom_vec2 place = xy(random_between(random, -1, 1), height);
    if (random_below(random, 2)) return add_ball(world, place, 0.4F, &def).body;
    return add_block(world, CAROM_DYNAMIC, place, 0.8F, 0.8F, &def).body;
}

START_TEST(a_jump_that_falls_short_of_the_top_touches_nothing) {
    random_source random = {5};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = open_long_platform(trial % 3, random_between(&random, 0.05F, 0.5F));
        const carom_body body = add_reporter(world, &random, -2.4F);
        const float rise = 2.8F - random_magnitude(&random, 0.03F, 0.5F);
        carom_body_set_velocity(world, body, xy(random_between(&random, -5, 5), sqrtf(20 * rise)));
        require_no_touch(world, body, trial);
    }
}
END_TEST

START_TEST(nor_does_a_fall_through_tiles_that_pre_solve_refuses) {
    const uint8_t tiles[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    carom_shape_def trap = carom_shape_defaults();
    trap.flags = CAROM_CALL_PRE_SOLVE;
    carom_world_def settings = yard_def(10, NULL);
    settings.pre_solve = refuse;
    random_source random = {6};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = carom_world_create(&settings);
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_tile_map(xy(-1.5F, -0.25F), xy(0.25F, 0.25F), tiles, 12, 1),
                 &trap);
        require_no_touch(world, add_reporter(world, &random, random_between(&random, 0.5F, 4)), trial);
    }
}
END_TEST

START_TEST(a_body_that_walks_into_the_side_of_a_low_ledge_passes_all_its_tiles) {
    const uint8_t tiles[] = {1, 1, 1, 1, 1, 1, 1, 1};
    const carom_shape_def ice = slippery();
    const carom_shape_def def = one_way();
    random_source random = {7};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        const float top = random_between(&random, 0.04F, 0.4F);
        const float thickness = random_between(&random, 0.05F, 0.5F);
        add_prop(world, CAROM_STATIC, xy(0, top), carom_tile_map(xy(-2, -thickness), xy(0.5F, thickness), tiles, 8, 1),
                 &def);
        const carom_body body = add_block(world, CAROM_DYNAMIC, xy(-3, 0.6F), 1, 1.2F, &ice).body;
        const float speed = random_between(&random, 2, 10);
        carom_body_set_velocity(world, body, xy(speed, 0));
        run_ticks(world, (int)(4 / speed / TICK));
        REQUIRE_NEAR(carom_body_position(world, body).y, 0.6, 0.003);
        REQUIRE_NEAR(carom_body_velocity(world, body).x / speed, 1, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_tilted_body_jumps_through_the_hollow_side_of_a_one_way_arch) {
    for (int trial = 0; trial < 40; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        const carom_shape_def def = one_way();
        add_prop(world, CAROM_STATIC, xy(0, -8), carom_arc(xy(0, 0), 8, 0.5F, 2.1416F, 0.2F), &def);
        const carom_geometry form =
            trial % 2 ? carom_capsule(xy(-0.3F, 0), xy(0.3F, 0), 0.15F) : carom_box(xy(0, 0), 0.8F, 0.3F);
        const carom_body jumper = add_prop(world, CAROM_DYNAMIC, xy(0, -2), form, NULL).body;
        carom_body_set_angle(world, jumper, random_between(&random, -1.5F, 1.5F));
        carom_body_set_velocity(world, jumper, xy(0, 10));
        run_ticks(world, 60);
        REQUIRE_NEAR(carom_body_position(world, jumper).y, 3, 1e-3);
        carom_world_destroy(world);
    }
}

static bool is_on_the_side(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)mix;
    return contact->points[0].x * *(float *)context > 0;
}

START_TEST(a_bowl_that_lets_one_end_of_a_fast_plank_through_still_strikes_the_other) {
    for (int trial = 0; trial < 80; trial++) {
        random_source random = {(uint64_t)trial};
        float solid_side = trial % 2 ? 1 : -1;
        carom_world_def settings = carom_world_defaults();
        settings.gravity = xy(0, 0);
        settings.pre_solve = is_on_the_side;
        settings.callback_context = &solid_side;
        carom_world *world = carom_world_create(&settings);
        carom_shape_def def = carom_shape_defaults();
        def.flags = CAROM_CALL_PRE_SOLVE;
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_arc(xy(0, 0), 2, 3.14159F, 3.14159F, 0), &def);
        const carom_vec2 start = xy(0.02F, random_between(&random, -0.5F, 0));
        const carom_body plank = add_block(world, CAROM_DYNAMIC, start, 2, 0.1F, NULL).body;
        carom_body_set_velocity(world, plank, xy(0, -random_between(&random, 15, 80)));
        run_ticks(world, 12);
        REQUIRE(fabsf(carom_body_angular_velocity(world, plank)) > 1, "trial %d", trial);
        carom_world_destroy(world);
    }
}

START_TEST(a_fast_arrow_loses_no_way_through_the_hollow_side_of_a_one_way_arch) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(0);
        const carom_shape_def def = one_way();
        add_prop(world, CAROM_STATIC, xy(0, -8), carom_arc(xy(0, 0), 8, 0.5F, 2.1416F, 0.2F), &def);
        const carom_body arrow = add_block(world, CAROM_DYNAMIC, xy(0, -4), 0.02F, 2, NULL).body;
        const float speed = random_between(&random, 30, 300);
        carom_body_set_angle(world, arrow, random_between(&random, -0.3F, 0.3F));
        carom_body_set_velocity(world, arrow, xy(0, speed));
        run_ticks(world, 30);
        REQUIRE_NEAR(carom_body_position(world, arrow).y, speed / 2 - 4, 1e-3);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_bowl_that_lets_one_end_of_a_fast_plank_through_still_strikes_the_other,
             a_fast_arrow_loses_no_way_through_the_hollow_side_of_a_one_way_arch,
             a_tilted_body_jumps_through_the_hollow_side_of_a_one_way_arch,
             a_body_that_walks_into_the_side_of_a_low_ledge_passes_all_its_tiles,
             a_jump_that_falls_short_of_the_top_touches_nothing, nor_does_a_fall_through_tiles_that_pre_solve_refuses,
             a_jump_through_a_one_way_platform_lands_on_top_or_falls_back_untouched,
             a_one_way_platform_stops_a_fast_fall_and_carries_a_slider_over_its_seams,
             a_tilted_body_passes_across_seams, a_head_does_not_land_while_the_feet_are_below,
             but_feet_land_while_the_head_is_in_the_platform_above, a_load_that_is_dumped_on_a_platform_stays_on_it)
