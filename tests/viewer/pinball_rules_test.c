// The rules, played on the real table with balls that the test throws.
#include "tests/viewer/pinball_arcade.h"

static void tap(pinball_game *game, scene_action action) {
    arcade_control(game, action, true, 0);
    arcade_control(game, action, false, 0.15F);
}

static void launch(pinball_game *game) {
    arcade_control(game, ACTION_PRIMARY, true, 0);
    arcade_control(game, ACTION_PRIMARY, false, 1);
    REQUIRE(arcade_await(game, FEATURE_GATE, 2), "no ball was launched");
}

static void shoot(pinball_game *game, vec2 from, vec2 velocity, feature shot) {
    arcade_throw(game, from, velocity);
    REQUIRE(arcade_await(game, shot, 2), "feature %d did not happen", (int)shot);
}

static void drain(pinball_game *game) { shoot(game, xy(0, 80 * MM), xy(0, -1), FEATURE_DRAIN); }

static void shoot_saucer(pinball_game *game) {
    shoot(game, minus(layout.saucer, xy(0, 50 * MM)), xy(0, 1.5F), FEATURE_SAUCER);
}

static void shoot_lane(pinball_game *game, int lane) {
    shoot(game, plus(layout.top_lanes[lane], xy(0, 30 * MM)), xy(0, -0.5F), feature_in_row(FEATURE_LANE_1, lane));
}

static void shoot_bank(pinball_game *game) {
    for (int i = 0; i < TARGETS; i++) {
        track face = layout_target(i);
        shoot(game, track_point(&face, track_length(&face) / 2, -25 * MM), leftward(heading(face.start.angle)),
              feature_in_row(FEATURE_TARGET_1, i));
    }
}

static int64_t bumper_value(pinball_game *game) {
    int64_t before = game->rules.score;
    shoot(game, minus(layout.bumpers[2], xy(0, 50 * MM)), xy(0, 1), FEATURE_BUMPER_3);
    return game->rules.score - before;
}

// Parks the ball on the plunger.
static void wait_seconds(pinball_game *game, float seconds) {
    arcade_throw(game, plus(layout.plunger_tip, xy(0, BALL_RADIUS)), xy(0, 0));
    arcade_run(game, (int)(seconds * FRAME_RATE));
}

static void await_next_ball(pinball_game *game) {
    REQUIRE(arcade_await(game, FEATURE_SERVE, BETWEEN_BALLS_SECONDS + 1), "no ball was served");
    arcade_run(game, 20);
}

START_TEST(an_early_drain_is_saved_once_and_relaunched) {
    pinball_game game = arcade_open(1);
    launch(&game);
    drain(&game);
    ck_assert_int_eq(game.counts[FEATURE_BALL_SAVE], 1);
    REQUIRE(arcade_await(&game, FEATURE_GATE, 3), "the saved ball was not launched");
    ck_assert_int_eq(game.rules.ball, 1);
    drain(&game);
    await_next_ball(&game);
    ck_assert_int_eq(game.rules.ball, 2);
    arcade_close(&game);
}
END_TEST

START_TEST(the_ball_save_runs_from_the_launch_for_ten_seconds) {
    for (int late = 0; late < 2; late++) {
        pinball_game game = arcade_open(1);
        arcade_run(&game, 20 * FRAME_RATE);
        launch(&game);
        wait_seconds(&game, late ? 10.2F : 9.5F);
        drain(&game);
        ck_assert_int_eq(game.counts[FEATURE_BALL_SAVE], !late);
        ck_assert_int_eq(game.counts[FEATURE_BALL_LOST], late);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(the_top_lanes_multiply_scores_up_to_five_until_the_ball_is_lost) {
    pinball_game game = arcade_open(1);
    for (int round = 1; round <= 6; round++) {
        ck_assert_int_eq(bumper_value(&game), round < 5 ? 100 * round : 500);
        for (int lane = 0; lane < TOP_LANES; lane++) shoot_lane(&game, lane);
    }
    drain(&game);
    await_next_ball(&game);
    ck_assert_int_eq(bumper_value(&game), 100);
    arcade_close(&game);
}
END_TEST

START_TEST(the_flippers_move_the_lit_lanes) {
    pinball_game game = arcade_open(1);
    shoot_lane(&game, 1);
    wait_seconds(&game, 0);
    tap(&game, ACTION_RIGHT_HAND);
    ck_assert_uint_eq(game.rules.lanes, 4);
    tap(&game, ACTION_RIGHT_HAND);
    ck_assert_uint_eq(game.rules.lanes, 1);
    tap(&game, ACTION_LEFT_HAND);
    ck_assert_uint_eq(game.rules.lanes, 4);
    arcade_close(&game);
}
END_TEST

START_TEST(only_the_first_lane_of_a_ball_can_be_a_skill_shot) {
    for (int first = 0; first < 2; first++) {
        pinball_game game = arcade_open(1);
        int lit = game.rules.skill_lane;
        if (!first) shoot_lane(&game, (lit + 1) % TOP_LANES);
        shoot_lane(&game, lit);
        ck_assert_int_eq(game.counts[FEATURE_SKILL_SHOT], first);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(two_locks_start_a_multiball_of_three) {
    pinball_game game = arcade_open(1);
    shoot_saucer(&game);
    await_next_ball(&game);
    ck_assert_int_eq(machine_count_balls(&game.cabinet, IN_LOCK), 1);
    ck_assert_int_eq(game.rules.ball, 1);

    // Unlit, the saucer gives the ball back.
    wait_seconds(&game, 2);
    shoot_saucer(&game);
    REQUIRE(arcade_await(&game, FEATURE_KICKOUT, 2), "the saucer kept the ball");
    shoot_bank(&game);
    wait_seconds(&game, 1);
    for (int i = 0; i < TARGETS; i++) ck_assert(carom_body_enabled(game.cabinet.world, game.cabinet.parts.targets[i]));

    shoot_saucer(&game);
    for (int i = 0; i < 2; i++) REQUIRE(arcade_await(&game, FEATURE_KICKOUT, 2), "a locked ball stayed in");
    ck_assert(game.rules.multiball);
    ck_assert_int_eq(machine_count_balls(&game.cabinet, ON_FIELD), 3);
    shoot(&game, track_point(&layout.ramp, -20 * MM, 0), times(heading(layout.ramp.start.angle), 3), FEATURE_JACKPOT);

    // With nobody at the flippers, all three drain, and that costs one ball.
    REQUIRE(arcade_await(&game, FEATURE_BALL_LOST, 120), "the multiball never ended");
    await_next_ball(&game);
    ck_assert(!game.rules.multiball);
    ck_assert_int_eq(game.rules.ball, 2);
    arcade_close(&game);
}
END_TEST

START_TEST(three_quick_nudges_tilt_until_the_next_ball) {
    pinball_game game = arcade_open(1);
    launch(&game);
    wait_seconds(&game, 0);
    for (int i = 0; i < 3; i++) tap(&game, ACTION_LEFT);
    ck_assert_int_eq(game.counts[FEATURE_WARNING], 1);
    ck_assert(game.rules.tilted);

    int64_t score = game.rules.score;
    arcade_control(&game, ACTION_LEFT_HAND, true, 0);
    carom_body ball = arcade_throw(&game, minus(layout.bumpers[2], xy(0, 50 * MM)), xy(0, 1));
    arcade_run(&game, 3);
    REQUIRE_NEAR(carom_body_velocity(game.cabinet.world, ball).y, -0.3, 0.05); // plastic's rebound, with no kick
    REQUIRE_NEAR(flipper_lift(game.cabinet.world, game.cabinet.flippers[LEFT]), 0, 0.01);
    shoot_lane(&game, 0);
    drain(&game);
    ck_assert_int_eq(game.rules.score, score);
    ck_assert_int_eq(game.counts[FEATURE_BALL_SAVE], 0);

    await_next_ball(&game);
    REQUIRE_NEAR(flipper_lift(game.cabinet.world, game.cabinet.flippers[LEFT]), 1, 0.01);
    ck_assert_int_eq(bumper_value(&game), 100);
    arcade_close(&game);
}
END_TEST

START_TEST(a_tilted_table_shakes_out_two_balls_that_wedge_between_the_flippers) {
    pinball_game game = arcade_open(1);
    launch(&game);
    wait_seconds(&game, 0);
    for (int i = 0; i < 3; i++) tap(&game, ACTION_LEFT);
    arcade_run(&game, 10);
    ck_assert(game.rules.tilted);
    const vec2 places[] = {xy(0.0129F, 0.1258F), xy(-0.0141F, 0.1273F)};
    for (int i = 0; i < 2; i++) ball_serve(game.cabinet.world, &game.cabinet.balls[i], places[i]);
    int drains = game.counts[FEATURE_DRAIN];
    arcade_run(&game, FRAME_RATE / 3);
    for (int i = 0; i < 2; i++)
        REQUIRE_NEAR(distance(carom_body_position(game.cabinet.world, game.cabinet.balls[i].body), places[i]), 0,
                     0.002);
    for (int i = 0; i < 30 * FRAME_RATE && game.counts[FEATURE_DRAIN] < drains + 2; i++) arcade_run(&game, 1);
    ck_assert_int_eq(game.counts[FEATURE_DRAIN], drains + 2);
    ck_assert_int_eq(game.judge.stuck, 0);
    arcade_close(&game);
}
END_TEST

START_TEST(nudges_a_few_seconds_apart_never_tilt) {
    pinball_game game = arcade_open(1);
    for (int i = 0; i < 10; i++) {
        tap(&game, ACTION_UP);
        arcade_run(&game, 3 * FRAME_RATE);
    }
    ck_assert_int_eq(game.counts[FEATURE_NUDGE], 10);
    ck_assert_int_eq(game.counts[FEATURE_WARNING] + game.counts[FEATURE_TILT], 0);
    arcade_close(&game);
}
END_TEST

START_TEST(the_third_drain_ends_the_game_and_start_begins_another) {
    pinball_game game = arcade_open(1);
    shoot_saucer(&game);
    for (int ball = 1; ball <= 3; ball++) {
        await_next_ball(&game);
        tap(&game, ACTION_START);
        ck_assert_int_eq(game.rules.ball, ball);
        drain(&game);
    }
    int64_t score = game.rules.score;
    REQUIRE(game.rules.phase == PHASE_OVER && !arcade_await(&game, FEATURE_SERVE, 5), "the game went on");

    tap(&game, ACTION_START);
    ck_assert(game.games == 2 && game.rules.ball == 1 && game.rules.score == 0);
    ck_assert(score > 0 && game.rules.best_score == score);
    ck_assert(machine_has_ball_on_plunger(&game.cabinet));
    ck_assert_int_eq(machine_count_balls(&game.cabinet, IN_TROUGH), 2);
    arcade_close(&game);
}
END_TEST

TEST_PROGRAM(an_early_drain_is_saved_once_and_relaunched, the_ball_save_runs_from_the_launch_for_ten_seconds,
             the_top_lanes_multiply_scores_up_to_five_until_the_ball_is_lost, the_flippers_move_the_lit_lanes,
             only_the_first_lane_of_a_ball_can_be_a_skill_shot, two_locks_start_a_multiball_of_three,
             three_quick_nudges_tilt_until_the_next_ball,
             a_tilted_table_shakes_out_two_balls_that_wedge_between_the_flippers, nudges_a_few_seconds_apart_never_tilt,
             the_third_drain_ends_the_game_and_start_begins_another)
