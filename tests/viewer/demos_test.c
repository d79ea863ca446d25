#include "tests/viewer/session.h"

START_TEST(the_platformer_s_jump_is_as_high_as_its_speed_allows) {
    viewer *app = open_viewer("platformer --headless");
    play_frames(app, 30);
    double floor = reported(app, "y"), peak = floor;
    REQUIRE_NEAR(floor, 3 + 0.65, 0.02);
    set_key(app, SDLK_SPACE, true);
    for (int i = 0; i < 60; i++) {
        viewer_advance(app);
        peak = fmax(peak, reported(app, "y"));
    }
    // v^2 / 2g, less the half frame at that speed that taking gravity first loses.
    REQUIRE_NEAR(peak - floor, 13.5 * 13.5 / (2 * 32) - 13.5 / 120, 0.03);
    REQUIRE_NEAR(reported(app, "y"), floor, 0.011);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_platformer_plays_itself_across_both_gaps) {
    viewer *app = open_viewer("platformer --headless --autoplay");
    while (app->frames_run < 30 * FRAME_RATE && reported(app, "x") < 60) play_frames(app, 5);
    ck_assert(reported(app, "x") >= 60);
    ck_assert(reported(app, "coins") >= 4);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_bridges_bear_their_own_weight) {
    viewer *app = open_viewer("car --headless");
    play_frames(app, 5 * FRAME_RATE);
    ck_assert(reported(app, "strong_pins_broken") + reported(app, "weak_pins_broken") == 0);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_car_crosses_the_strong_bridge_and_breaks_the_weak_one) {
    viewer *app = open_viewer("car --headless --autoplay");
    while (app->frames_run < 40 * FRAME_RATE && reported(app, "farthest") < 130) play_frames(app, 10);
    ck_assert(reported(app, "farthest") >= 130);
    ck_assert(reported(app, "strong_pins_broken") == 0);
    ck_assert(reported(app, "weak_pins_broken") >= 1);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_shooter_recycles_its_pools_without_losing_a_bullet_or_allocating_once_warm) {
    viewer *app = open_viewer("shooter --headless --autoplay");
    const carom_world *world = app->playing.world;
    carom_body bodies[256];
    int32_t count = carom_world_bodies(world, bodies, 256);
    uint64_t warm = 0;
    for (int frame = 0; frame < 20 * FRAME_RATE; frame++) {
        if (frame == 5 * FRAME_RATE) warm = carom_world_stats(world).allocations;
        viewer_advance(app);
        for (int32_t i = 0; i < count; i++) {
            vec2 at = carom_body_position(world, bodies[i]);
            REQUIRE(box_has(box_around(xy(0, 0), 32, 19), at), "body %d is out at frame %d", i, frame);
        }
    }
    ck_assert_int_eq(carom_world_bodies(world, NULL, 0), count);
    ck_assert(reported(app, "shots") == 10 * FRAME_RATE);
    ck_assert(reported(app, "kills") > 32);
    ck_assert_uint_eq(carom_world_stats(world).allocations, warm);
    viewer_destroy(app);
}
END_TEST

START_TEST(rewinding_takes_back_a_shot_to_the_bit) {
    viewer *app = open_viewer("rewind --headless");
    const carom_world *world = app->playing.world;
    uint64_t opened = carom_world_hash(world);
    int32_t bodies = carom_world_bodies(world, NULL, 0);
    uint64_t ruins[2];
    for (int round = 0; round < 2; round++) {
        tap_key(app, SDLK_SPACE);
        play_frames(app, 2 * FRAME_RATE);
        ck_assert_int_eq(carom_world_bodies(world, NULL, 0), bodies + 1);
        ruins[round] = carom_world_hash(world);
        set_key(app, SDLK_LEFT, true);
        play_frames(app, FRAME_RATE + 10);
        set_key(app, SDLK_LEFT, false);
        ck_assert_uint_eq(carom_world_hash(world), opened);
    }
    ck_assert_uint_eq(ruins[0], ruins[1]);
    viewer_destroy(app);
}
END_TEST

TEST_PROGRAM(the_platformer_s_jump_is_as_high_as_its_speed_allows, the_platformer_plays_itself_across_both_gaps,
             the_bridges_bear_their_own_weight, the_car_crosses_the_strong_bridge_and_breaks_the_weak_one,
             the_shooter_recycles_its_pools_without_losing_a_bullet_or_allocating_once_warm,
             rewinding_takes_back_a_shot_to_the_bit)
