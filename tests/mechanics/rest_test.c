// A pair at rest keeps its manifold. Whatever then changes must still be felt.
#include "tests/mechanics/rig.h"

typedef enum departure { DESTROYED, DISABLED, MOVED, FILTERED, DEPARTURE_COUNT } departure;

static void take_away(carom_world *world, carom_shape shape, departure how) {
    const carom_body body = carom_shape_body(world, shape);
    if (how == DESTROYED) carom_body_destroy(world, body);
    if (how == DISABLED) carom_body_set_enabled(world, body, false);
    if (how == MOVED) carom_body_set_position(world, body, vec(50, 0));
    if (how == FILTERED) carom_shape_set_filter(world, shape, (carom_filter){1, 0, 0});
}

// Pins light discs to a body's middle, enough of which make it a crowd.
static void load_with_discs(carom_world *world, carom_body body, int count) {
    carom_shape_def light = plain();
    light.filter.mask = 0;
    for (int i = 0; i < count; i++) {
        const carom_vec2 middle = carom_body_position(world, body);
        add_hinge(world, body, add_dynamic(world, middle, vec(0, 0), disc(0.2F), light), middle);
    }
}

START_TEST(a_ball_at_rest_just_past_a_seam_falls_when_its_tile_goes) {
    for (int trial = 0; trial < 2 * DEPARTURE_COUNT; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_shape_def surface = plain();
        add_body(world, CAROM_STATIC, vec(-1, -0.5F), 0, block(2, 1), surface);
        carom_body_def def = carom_body_defaults();
        def.type = CAROM_STATIC;
        def.position = vec(1, -0.5F);
        const carom_shape tile = carom_shape_create(world, carom_body_create(world, &def), block(2, 1), &surface);
        const carom_body ball = add_dynamic(world, vec(0.05F, 0.5F), vec(0, 0), disc(0.5F), surface);
        load_with_discs(world, ball, trial % 2 ? 8 : 0);
        run(world, 120);
        REQUIRE_NEAR(carom_body_position(world, ball).x, 0.05F, 1e-3);
        take_away(world, tile, (departure)(trial / 2));
        run(world, 180);
        REQUIRE(carom_body_position(world, ball).y < -1, "trial %d: it hangs in the air", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_at_rest_that_is_thrown_at_the_floor_bounces) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, material(0.5F, 0.5F));
    const carom_body ball = add_dynamic(world, vec(0, 0.5F), vec(0, 0), disc(0.5F), material(0.5F, 0.5F));
    run(world, 120);
    carom_body_set_velocity(world, ball, vec(0, -10));
    run(world, 1);
    REQUIRE_NEAR(carom_body_velocity(world, ball).y, 5 - GRAVITY * DT, 0.05);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_box_that_creeps_too_slowly_to_see_still_tips_over_a_ledge) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_shape_def belt = plain();
    belt.surface.conveyor_speed = 0.001F;
    add_body(world, CAROM_STATIC, vec(0, -0.5F), 0, block(2, 1), belt);
    const carom_body box = add_dynamic(world, vec(0.99F, 0.25F), vec(0, 0), block(0.5F, 0.5F), plain());
    run(world, 8 * 60);
    REQUIRE_NEAR(carom_body_position(world, box).x, 0.998F, 1e-3);
    run(world, 8 * 60);
    ck_assert_float_lt(carom_body_position(world, box).y, -1);
    carom_world_destroy(world);
}
END_TEST

// The solver lifts it clear of the floor, and the replay then finds that it never moved.
START_TEST(a_bar_whose_jump_was_stopped_at_once_still_has_the_floor_under_it) {
    carom_world *world = make_world(0, 1);
    add_fixed(world, carom_capsule(vec(-5, 0), vec(5, 0), 0), plain());
    const carom_body bar = add_dynamic(world, vec(0, 0.04F), vec(0, 0), block(0.4F, 0.08F), plain());
    run(world, 5);
    add_fixed(world, carom_box(vec(0, 0.58F), 4, 1), plain());
    for (int side = 1; side >= -1; side -= 2) {
        carom_body_set_velocity(world, bar, vec(0, 14 * (float)side));
        run(world, 1);
        REQUIRE_NEAR(carom_body_position(world, bar).y, 0.04F, 0.005);
    }
    carom_world_destroy(world);
}
END_TEST

// The bowl has no thickness, so their corners sink right through its line.
START_TEST(crates_fall_asleep_in_a_bowl) {
    enum { CRATES = 5 };
    random_source random = {1};
    for (int trial = 0; trial < 60; trial++) {
        carom_world_def def = rig_defaults();
        def.allow_sleep = true;
        def.gravity = vec(0, -random_magnitude(&random, 10, 40));
        carom_world *world = carom_world_create(&def);
        const float size = random_magnitude(&random, 0.15F, 1.5F);
        add_fixed(world, carom_arc(vec(0, 0), size * random_magnitude(&random, 5, 12), 0, TURN, 0), plain());
        for (int i = 0; i < CRATES; i++) {
            const float width = size * random_between(&random, 0.2F, 0.7F);
            const carom_vec2 place = vec(1.1F * size * (float)(i - 2), -2 * size);
            add_body(world, CAROM_DYNAMIC, place, random_between(&random, 0, TURN), block(width, size / 2), plain());
        }
        run(world, 900);
        REQUIRE(carom_world_stats(world).awake_bodies == 0, "trial %d is awake", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_that_has_long_leant_on_a_wakeful_body_rolls_off_when_that_leaves) {
    for (int trial = 0; trial < 12; trial++) {
        random_source random = {(uint64_t)trial};
        const int hertz = 60 << trial % 3;
        const float slope = random_between(&random, 2, 20) * DEGREES;
        const carom_vec2 down = polar(1, -slope);
        const carom_vec2 up = polar(1, TURN / 4 - slope);
        carom_world *world = make_sleepy_world();
        add_fixed(world, carom_half_plane(vec(0, 0), up), material(2, 0));
        const carom_body ball = add_dynamic(world, times(up, 0.5F), vec(0, 0), disc(0.5F), plain());
        const carom_body chock =
            add_body(world, CAROM_DYNAMIC, plus(times(up, 0.5F), down), -slope, block(1, 1), plain());
        carom_body_set_flags(world, chock, CAROM_NEVER_SLEEP | CAROM_LOCK_ROTATION);
        for (int i = 0; i < 4 * hertz; i++) {
            if (i >= 2 * hertz) carom_body_set_velocity(world, chock, times(down, 8));
            carom_world_step(world, 1 / (float)hertz);
        }
        REQUIRE_NEAR(inner(carom_body_velocity(world, ball), down) / (2 * GRAVITY * sinf(slope)), 2.0 / 3, 0.02);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_ball_that_has_long_leant_on_a_wakeful_body_rolls_off_when_that_leaves, crates_fall_asleep_in_a_bowl,
             a_bar_whose_jump_was_stopped_at_once_still_has_the_floor_under_it,
             a_ball_at_rest_just_past_a_seam_falls_when_its_tile_goes,
             a_ball_at_rest_that_is_thrown_at_the_floor_bounces,
             a_box_that_creeps_too_slowly_to_see_still_tips_over_a_ledge)
