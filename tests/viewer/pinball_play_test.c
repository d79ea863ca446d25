// Long play, and the referee that judges it.
#include "tests/support/random.h"
#include "tests/viewer/pinball_arcade.h"

enum { MINUTE = 60 * FRAME_RATE };

static void require_fair_play(const pinball_game *game, int seed) {
    REQUIRE(game->judge.escaped == 0 && game->judge.stuck == 0, "seed %d: %d escaped and %d stuck", seed,
            game->judge.escaped, game->judge.stuck);
    const machine *cabinet = &game->cabinet;
    int live =
        BALLS - machine_count_balls(cabinet, IN_TROUGH) - machine_count_balls(cabinet, IN_LOCK) + cabinet->serves_owed;
    REQUIRE(live == game->rules.live_balls, "seed %d: the rules have lost count of the balls", seed);
}

START_TEST(the_autoplayer_hits_every_part_and_loses_no_ball) {
    int32_t counts[FEATURE_COUNT] = {0};
    for (int seed = 1; seed <= 3; seed++) {
        pinball_game game = arcade_open((uint64_t)seed);
        game.robot_playing = true;
        arcade_run(&game, 10 * MINUTE);
        require_fair_play(&game, seed);
        REQUIRE(game.games > 1, "seed %d: the first game never ended", seed);
        for (int i = 0; i < FEATURE_COUNT; i++) counts[i] += game.counts[i];
        arcade_close(&game);
    }
    // Half an hour need not bring a multiball or a tilt.
    for (int i = 0; i <= FEATURE_LOCK; i++) REQUIRE(counts[i] > 0 || i == FEATURE_BALL, "feature %d never happened", i);
}
END_TEST

START_TEST(mashing_the_controls_loses_no_ball) {
    random_source random = {5};
    pinball_game game = arcade_open(1);
    bool held[ACTION_COUNT] = {false};
    for (int i = 0; i < 5 * MINUTE; i++) {
        scene_frame frame = {.world = game.cabinet.world};
        float time = 0;
        for (int action = 0; action < ACTION_COUNT; action++) {
            bool flips = action == ACTION_LEFT_HAND || action == ACTION_RIGHT_HAND;
            float rate = action == ACTION_PRIMARY ? 0.03F : 0.002F;
            if (random_between(&random, 0, 1) > (flips ? 0.2F : rate)) continue;
            time = random_between(&random, time, FRAME_SECONDS);
            held[action] = !held[action];
            frame.inputs[frame.input_count++] = (scene_input){(scene_action)action, held[action], time};
        }
        game_advance(&game, &frame);
        require_fair_play(&game, 5);
    }
    ck_assert_int_gt(game.counts[FEATURE_DRAIN], 3);
    arcade_close(&game);
}
END_TEST

START_TEST(a_game_restored_from_its_bytes_plays_on_the_same) {
    pinball_game game = arcade_open(2);
    carom_world *world = game.cabinet.world;
    game.robot_playing = true;
    arcade_run(&game, MINUTE / 4);
    const pinball_game saved = game;
    carom_snapshot *snapshot = carom_snapshot_create(world);
    ck_assert_int_eq(carom_world_save(world, snapshot), CAROM_OK);
    arcade_run(&game, MINUTE);
    uint64_t hash = carom_world_hash(world);
    int64_t score = game.total_score;

    game = saved;
    ck_assert_int_eq(carom_world_restore(world, snapshot), CAROM_OK);
    arcade_run(&game, MINUTE);
    ck_assert(score > saved.total_score && game.total_score == score);
    ck_assert_uint_eq(carom_world_hash(world), hash);
    carom_snapshot_destroy(snapshot);
    arcade_close(&game);
}
END_TEST

START_TEST(the_referee_counts_a_ball_that_is_out_of_bounds) {
    // Beside the table, beyond each corner of the arch, and under the plunger.
    const vec2 places[] = {AT(-300, 500), AT(-220, 1080), AT(260, 1085), AT(260, 30)};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        pinball_game game = arcade_open(1);
        arcade_throw(&game, places[i], xy(0, 0));
        arcade_run(&game, 1);
        ck_assert_int_eq(game.judge.escaped, 1);
        arcade_close(&game);
    }
    ck_assert(referee_is_out_of_bounds(&(pinball){.place = ON_FIELD}, layout.bumpers[0]));
    ck_assert(referee_is_out_of_bounds(&(pinball){.place = ON_RAMP_RUN}, layout.saucer));
}
END_TEST

START_TEST(the_referee_counts_a_stuck_ball_once_and_leaves_it) {
    pinball_game game = arcade_open(1);
    carom_world *world = game.cabinet.world;
    const vec2 cup[] = {AT(-30, 450), AT(0, 420), AT(30, 450)};
    carom_shape_create(world, carom_world_ground(world), carom_chain(cup, 3, false), NULL);
    carom_body ball = arcade_throw(&game, xy(0, 0.45F), xy(0, 0));
    arcade_run(&game, 2 * MINUTE);
    ck_assert_int_eq(game.judge.stuck, 1);
    REQUIRE_NEAR(carom_body_position(world, ball).y, 0.42F + sqrtf(2) * BALL_RADIUS, MM);
    arcade_close(&game);
}
END_TEST

TEST_PROGRAM(the_autoplayer_hits_every_part_and_loses_no_ball, mashing_the_controls_loses_no_ball,
             a_game_restored_from_its_bytes_plays_on_the_same, the_referee_counts_a_ball_that_is_out_of_bounds,
             the_referee_counts_a_stuck_ball_once_and_leaves_it)
