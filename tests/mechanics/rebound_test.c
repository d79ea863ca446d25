// A pile with no restitution gives back none of a blow.
#include "tests/mechanics/rig.h"

// Of boxes 2 m wide and 1 m tall. Returns the top one.
static carom_body add_column(carom_world *world, float base, int count, float spacing, carom_vec2 velocity) {
    carom_body top = {0};
    for (int i = 0; i < count; i++)
        top = add_dynamic(world, vec(0, base + 0.5F + spacing * (float)i), velocity, block(2, 1), plain());
    return top;
}

// The greatest height that a body reaches in three seconds, once it has come down to `rest`.
static float peak_after_landing(carom_world *world, carom_body body, float rest) {
    bool has_landed = false;
    float peak = 0;
    for (int i = 0; i < 180; i++) {
        run(world, 1);
        const float height = carom_body_position(world, body).y;
        has_landed |= height <= rest;
        if (has_landed) peak = fmaxf(peak, height);
    }
    return peak;
}

START_TEST(a_pyramid_bears_a_far_heavier_box_that_is_dropped_on_it) {
    random_source random = {6};
    for (int trial = 0; trial < 56; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const int rows = 4 + trial % 7;
        add_pyramid(world, vec(0, 0), rows, 1, NULL);
        carom_shape_def lead = plain();
        lead.density = 270;
        const float height = (float)rows + 0.5F;
        const float offset = random_between(&random, -0.02F, 0.02F);
        const float drop = random_between(&random, 0.1F, 3);
        const carom_body box = add_dynamic(world, vec(offset, height + drop), vec(0, 0), block(1, 1), lead);
        run(world, 240);
        REQUIRE_NEAR(carom_body_position(world, box).y, height, 0.1);
        carom_world_destroy(world);
    }
}
END_TEST

// The top one falls by up to 2.3 m, and nothing bounces.
START_TEST(a_column_that_was_built_with_gaps_does_not_throw_its_top_box) {
    enum { BOXES = 30 };
    for (int trial = 1; trial <= 4; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const float spacing = 1 + 0.02F * (float)trial;
        const carom_body top = add_column(world, 0, BOXES, spacing, vec(0, 0));
        run(world, 45);
        for (int i = 0; i < 90; i++) {
            run(world, 1);
            REQUIRE(carom_body_position(world, top).y < BOXES - 0.2F, "it is thrown in trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_column_that_lands_whole_does_not_throw_its_top_box) {
    random_source random = {1};
    for (int boxes = 14; boxes <= 30; boxes += 2) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_body top = add_column(world, 1, boxes, 1, vec(0, -random_between(&random, 1, 9)));
        const float rest = (float)boxes - 0.5F;
        REQUIRE_NEAR(peak_after_landing(world, top, rest), rest, 0.05);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_heavy_crate_does_not_bounce_off_a_stack) {
    random_source random = {2};
    for (int boxes = 4; boxes <= 20; boxes++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        add_column(world, 0, boxes, 1, vec(0, 0));
        carom_shape_def heavy = plain();
        heavy.density = random_between(&random, 10, 500);
        const float rest = (float)boxes + 0.5F;
        const carom_body crate = add_dynamic(world, vec(0, rest + 2), vec(0, 0), block(2, 1), heavy);
        REQUIRE_NEAR(peak_after_landing(world, crate, rest), rest, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

// A belt and a lift do work on a pile, which is no rebound.
START_TEST(a_belt_brings_a_pile_up_to_its_speed) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_shape_def belt = material(0.1F, 0);
    belt.surface.conveyor_speed = 6;

    add_floor(world, belt);
    carom_body boxes[21];
    const carom_body top = boxes[add_pyramid(world, vec(0, 0), 6, 1, boxes) - 1];
    for (int i = 0; i < 240; i++) {
        run(world, 1);
        REQUIRE_NEAR(carom_body_position(world, top).y, 5.5, 0.02);
    }
    REQUIRE_NEAR(fabsf(carom_body_velocity(world, top).x), 6, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_pile_rides_a_fast_lift) {
    carom_world *world = make_world(GRAVITY, 1);
    const carom_body lift = add_body(world, CAROM_KINEMATIC, vec(0, -0.5F), 0, block(4, 1), plain());
    carom_body_set_velocity(world, lift, vec(0, 5));
    const carom_body top = add_column(world, 0, 14, 1, vec(0, 5));
    run(world, 120);
    REQUIRE_NEAR(carom_body_position(world, top).y, 10 + 13.5, 0.03);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_pyramid_bears_a_far_heavier_box_that_is_dropped_on_it,
             a_column_that_was_built_with_gaps_does_not_throw_its_top_box,
             a_column_that_lands_whole_does_not_throw_its_top_box, a_heavy_crate_does_not_bounce_off_a_stack,
             a_belt_brings_a_pile_up_to_its_speed, a_pile_rides_a_fast_lift)
