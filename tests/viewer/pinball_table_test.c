// The ball and the mechanisms behave as those of a real table do.
#include "tests/viewer/pinball_arcade.h"

#define OPEN_GROUND xy(0, 0.5F)

START_TEST(the_ball_rolls_down_at_five_sevenths_of_g_sine_slope) {
    pinball_game game = arcade_open(1);
    carom_body ball = arcade_throw(&game, OPEN_GROUND, xy(0, 0));
    arcade_run(&game, 45);
    double acceleration = 5.0 / 7 * 9.81 * 0.113203, seconds = 0.75; // the sine of 6.5 degrees
    REQUIRE_NEAR(carom_body_velocity(game.cabinet.world, ball).y, -acceleration * seconds, 1e-4);
    REQUIRE_NEAR(carom_body_position(game.cabinet.world, ball).y, 0.5 - acceleration * seconds * seconds / 2, 1e-4);
    arcade_close(&game);
}
END_TEST

START_TEST(a_glancing_ball_leaves_rubber_rolling_on_it) {
    pinball_game game = arcade_open(1);
    const float speed = 2, incidence = 30 * DEGREE;
    vec2 touch = plus(layout.twin_posts[1], times(heading(-PI / 2 + incidence), POST_RADIUS + BALL_RADIUS));
    carom_body ball = arcade_throw(&game, minus(touch, xy(0, 25 * MM)), xy(0, speed));
    REQUIRE(arcade_await(&game, FEATURE_RUBBER, 0.1F), "it missed the post");
    // A sphere that grips keeps 5/7 of its speed along the surface, and turns to match.
    float spin = 5.0F / 7 * speed * sinf(incidence) / BALL_RADIUS;
    REQUIRE_NEAR(carom_body_angular_velocity(game.cabinet.world, ball), spin, 0.03F * spin);
    arcade_close(&game);
}
END_TEST

START_TEST(a_table_with_the_ball_in_the_lane_is_asleep) {
    pinball_game game = arcade_open(1);
    REQUIRE(machine_has_ball_on_plunger(&game.cabinet), "no ball was served");
    for (int i = 0; i < FRAME_RATE; i++) {
        arcade_run(&game, 1);
        carom_stats stats = carom_world_stats(game.cabinet.world);
        REQUIRE(stats.awake_bodies == 0 && stats.work == 0, "%d awake, with work %d", stats.awake_bodies,
                (int)stats.work);
    }
    arcade_close(&game);
}
END_TEST

static float launch_speed(float seconds_held) {
    pinball_game game = arcade_open(1);
    arcade_control(&game, ACTION_PRIMARY, true, 0);
    arcade_control(&game, ACTION_PRIMARY, false, seconds_held);
    arcade_run(&game, 3);
    float speed = carom_body_velocity(game.cabinet.world, game.cabinet.balls[0].body).y;
    REQUIRE(arcade_await(&game, FEATURE_GATE, 2), "the ball did not leave the lane");
    arcade_close(&game);
    return speed;
}

START_TEST(the_plunger_shoots_harder_the_longer_it_is_held) {
    float full = launch_speed(1.5F), half = launch_speed(0.45F);
    REQUIRE_NEAR(full, 3.4, 0.15);
    REQUIRE(half > 0.4F * full && half < 0.75F * full, "half a pull gave %g", (double)half);
}
END_TEST

START_TEST(the_strength_of_a_plunge_chooses_the_top_lane) {
    int plunges[TOP_LANES] = {0};
    for (int i = 0; i < 40; i++) {
        pinball_game game = arcade_open(1);
        arcade_control(&game, ACTION_PRIMARY, true, 0);
        arcade_control(&game, ACTION_PRIMARY, false, 0.15F + 0.02F * (float)i);
        // The first thing that scores after the gate ends the chance of a skill shot.
        for (int frame = 0; frame < 5 * FRAME_RATE && game.rules.skill_lane >= 0; frame++) arcade_run(&game, 1);
        for (int lane = 0; lane < TOP_LANES; lane++) plunges[lane] += game.counts[feature_in_row(FEATURE_LANE_1, lane)];
        arcade_close(&game);
    }
    for (int lane = 0; lane < TOP_LANES; lane++)
        REQUIRE(plunges[lane] >= 3, "lane %d took %d plunges", lane, plunges[lane]);
}
END_TEST

START_TEST(the_gate_keeps_a_ball_in_orbit_out_of_the_launch_lane) {
    for (int i = 0; i < 30; i++) {
        pinball_game game = arcade_open(1);
        float speed = 1.5F + 0.3F * (float)i;
        arcade_throw(&game, xy(-222 * MM, 720 * MM), xy(0, speed));
        REQUIRE(arcade_await(&game, FEATURE_ORBIT, 3), "no orbit at %g m/s", (double)speed);
        REQUIRE(game.counts[FEATURE_SPINNER] > 0, "the spinner stood still");
        arcade_close(&game);
    }
}
END_TEST

// Milliseconds until the flipper has made its stroke, seen in steps of one.
static int stroke_time(machine *cabinet, int which, bool up) {
    scene_frame frame = {.world = cabinet->world};
    happenings news = {.count = 0};
    machine_input(cabinet, (scene_input){button_of(which), up, 0}, &news);
    int time = 0;
    for (; time < 1000 && fabsf(flipper_lift(cabinet->world, cabinet->flippers[which]) - (float)up) > 0.01F; time++)
        machine_step(cabinet, &frame, 0.001F, &news);
    return time;
}

START_TEST(a_flipper_rises_and_falls_in_the_time_that_a_real_one_takes) {
    pinball_game game = arcade_open(1);
    for (int which = LEFT; which < HANDS; which++) {
        REQUIRE_NEAR(stroke_time(&game.cabinet, which, true), 21.5, 2.5);
        arcade_run(&game, 10);
        REQUIRE_NEAR(flipper_lift(game.cabinet.world, game.cabinet.flippers[which]), 1, 0.01);
        REQUIRE_NEAR(stroke_time(&game.cabinet, which, false), 90, 10);
    }
    arcade_close(&game);
}
END_TEST

START_TEST(the_flippers_cannot_pinch_a_ball_between_their_tips) {
    for (int i = 0; i < 20; i++) {
        pinball_game game = arcade_open(1);
        for (int which = LEFT; which < HANDS; which++) arcade_control(&game, button_of(which), true, 0);
        arcade_run(&game, 5);
        arcade_throw(&game, xy(0, layout.twin_pivot.y + 1.5F * MM * (float)i), xy(0, 0));
        game.cabinet.buttons[LEFT] = game.cabinet.buttons[RIGHT] = false;
        REQUIRE(arcade_await(&game, FEATURE_DRAIN, 3), "ball %d did not drain", i);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(a_raised_flipper_cradles_the_ball) {
    for (int which = LEFT; which < HANDS; which++) {
        pinball_game game = arcade_open(1);
        carom_body ball = arcade_cradle(&game, which);
        REQUIRE(carom_body_asleep(game.cabinet.world, ball), "the ball has not settled");
        vec2 position = carom_body_position(game.cabinet.world, ball);
        REQUIRE_NEAR(distance(position, twin(layout.twin_pivot, which)), FLIPPER_BASE_RADIUS + BALL_RADIUS, 5 * MM);
        ck_assert_int_eq(game.judge.stuck, 0);
        arcade_close(&game);
    }
}
END_TEST

// Only a ball that has touched nothing but the flipper and walls has been aimed.
static bool shot_makes(const pinball_game *rolling, int which, float delay, feature shot) {
    pinball_game game = arcade_copy(rolling);
    arcade_control(&game, button_of(which), true, delay);
    bool is_long = shot == FEATURE_ORBIT || shot == FEATURE_RAMP;
    bool made = arcade_await(&game, shot, is_long ? 2 : 0.45F) &&
                game.counts[FEATURE_RUBBER] == rolling->counts[FEATURE_RUBBER];
    arcade_close(&game);
    return made;
}

START_TEST(every_shot_can_be_made_from_a_cradle_by_timing) {
    static const struct {
        int flipper;
        feature shot;
    } shots[] = {{LEFT, FEATURE_RAMP},      {LEFT, FEATURE_SAUCER},   {LEFT, FEATURE_RIGHT_LANE},
                 {RIGHT, FEATURE_ORBIT},    {RIGHT, FEATURE_SAUCER},  {RIGHT, FEATURE_TARGET_1},
                 {RIGHT, FEATURE_TARGET_2}, {RIGHT, FEATURE_TARGET_3}};
    // A good player repeats a timing to within about 12 ms, which is this many tries in a row.
    enum { WINDOW = 4 };
    for (size_t i = 0; i < sizeof shots / sizeof *shots; i++) {
        pinball_game game = arcade_open(1);
        arcade_cradle(&game, shots[i].flipper);
        arcade_control(&game, button_of(shots[i].flipper), false, 0);
        arcade_run(&game, 20);
        int run = 0;
        for (int attempt = 0; attempt < 120 && run < WINDOW; attempt++)
            run = shot_makes(&game, shots[i].flipper, 0.004F * (float)attempt, shots[i].shot) ? run + 1 : 0;
        REQUIRE(run == WINDOW, "shot %d has no window", (int)i);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(a_later_press_within_one_frame_aims_farther_across) {
    pinball_game rolling = arcade_open(1);
    carom_body ball = arcade_cradle(&rolling, LEFT);
    arcade_control(&rolling, ACTION_LEFT_HAND, false, 0);
    arcade_run(&rolling, 39);
    float previous = PI;
    for (int i = 0; i < 4; i++) {
        pinball_game game = arcade_copy(&rolling);
        arcade_control(&game, ACTION_LEFT_HAND, true, FRAME_SECONDS * (float)i / 4);
        arcade_run(&game, 4);
        vec2 velocity = carom_body_velocity(game.cabinet.world, ball);
        REQUIRE(length(velocity) > 2 && length(velocity) < 4, "a shot of %g m/s", (double)length(velocity));
        REQUIRE(angle_of(velocity) < previous - 0.1F * DEGREE, "quarter %d aims no farther", i);
        previous = angle_of(velocity);
        arcade_close(&game);
    }
    arcade_close(&rolling);
}
END_TEST

START_TEST(a_tap_shorter_than_a_frame_lifts_the_flipper_part_way) {
    pinball_game game = arcade_open(1);
    scene_frame frame = {.world = game.cabinet.world,
                         .inputs = {{ACTION_LEFT_HAND, true, 0.002F}, {ACTION_LEFT_HAND, false, 0.006F}},
                         .input_count = 2};
    game_advance(&game, &frame);
    float lift = flipper_lift(game.cabinet.world, game.cabinet.flippers[LEFT]);
    REQUIRE(lift > 0.1F && lift < 0.6F, "a lift of %g", (double)lift);
    arcade_close(&game);
}
END_TEST

START_TEST(a_weak_ramp_shot_rolls_back_and_a_strong_one_reaches_the_inlane) {
    for (int i = 0; i < 20; i++) {
        pinball_game game = arcade_open(1);
        bool strong = i > 0;
        float speed = strong ? 1.2F + 0.2F * (float)i : 0.7F;
        arcade_throw(&game, track_point(&layout.ramp, -20 * MM, 0), times(heading(layout.ramp.start.angle), speed));
        REQUIRE(arcade_await(&game, FEATURE_RAMP_ENTRY, 0.5F), "it missed the ramp");
        REQUIRE(arcade_await(&game, FEATURE_LEFT_INLANE, strong ? 3 : 1) == strong, "at %g m/s", (double)speed);
        ck_assert_int_eq(game.counts[FEATURE_RAMP], strong);
        ck_assert_int_eq(game.cabinet.balls[0].place, ON_FIELD);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(a_target_drops_for_a_firm_hit_and_not_for_a_touch) {
    for (int firm = 0; firm < 2; firm++) {
        pinball_game game = arcade_open(1);
        track face = layout_target(1);
        arcade_throw(&game, track_point(&face, track_length(&face) / 2, -18 * MM),
                     times(leftward(heading(face.start.angle)), firm ? 0.35F : 0.2F));
        REQUIRE(arcade_await(&game, firm ? FEATURE_TARGET_2 : FEATURE_WALL, 0.2F), "it missed the target");
        ck_assert_int_eq(carom_body_enabled(game.cabinet.world, game.cabinet.parts.targets[1]), !firm);
        arcade_close(&game);
    }
}
END_TEST

START_TEST(a_nudge_leaves_a_ball_that_touches_nothing_on_its_course) {
    pinball_game game = arcade_open(1);
    carom_body ball = arcade_throw(&game, OPEN_GROUND, xy(0, 0));
    arcade_control(&game, ACTION_RIGHT, true, 0.005F);
    arcade_run(&game, 2);
    REQUIRE(carom_body_position(game.cabinet.world, ball).x < -3 * MM, "the table did not move under the ball");
    arcade_run(&game, 10);
    REQUIRE_NEAR(carom_body_velocity(game.cabinet.world, ball).x, 0, 1e-4);
    REQUIRE_NEAR(carom_body_position(game.cabinet.world, ball).x, 0, 0.5F * MM);
    arcade_close(&game);
}
END_TEST

TEST_PROGRAM(the_ball_rolls_down_at_five_sevenths_of_g_sine_slope, a_glancing_ball_leaves_rubber_rolling_on_it,
             a_table_with_the_ball_in_the_lane_is_asleep, the_plunger_shoots_harder_the_longer_it_is_held,
             the_strength_of_a_plunge_chooses_the_top_lane, the_gate_keeps_a_ball_in_orbit_out_of_the_launch_lane,
             a_flipper_rises_and_falls_in_the_time_that_a_real_one_takes,
             the_flippers_cannot_pinch_a_ball_between_their_tips, a_raised_flipper_cradles_the_ball,
             every_shot_can_be_made_from_a_cradle_by_timing, a_later_press_within_one_frame_aims_farther_across,
             a_tap_shorter_than_a_frame_lifts_the_flipper_part_way,
             a_weak_ramp_shot_rolls_back_and_a_strong_one_reaches_the_inlane,
             a_target_drops_for_a_firm_hit_and_not_for_a_touch,
             a_nudge_leaves_a_ball_that_touches_nothing_on_its_course)
