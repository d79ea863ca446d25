#include "tests/viewer/pinball_arcade.h"

static void fail_on_error(void *context, carom_status status, const char *message) {
    (void)context;
    ck_abort_msg("the game misused the engine (%d): %s", (int)status, message);
}

pinball_game arcade_open(uint64_t seed) {
    scene_options options = {.seed = seed, .world = carom_world_defaults()};
    options.world.on_error = fail_on_error;
    pinball_game game;
    REQUIRE(game_open(&game, &options), "the game would not open");
    arcade_run(&game, FRAME_RATE);
    return game;
}

void arcade_close(pinball_game *game) { carom_world_destroy(game->cabinet.world); }

pinball_game arcade_copy(const pinball_game *game) {
    pinball_game copy = *game;
    copy.cabinet.world = carom_world_clone(game->cabinet.world);
    return copy;
}

scene_frame arcade_run(pinball_game *game, int frames) {
    scene_frame frame = {0};
    for (int i = 0; i < frames; i++) {
        frame = (scene_frame){.world = game->cabinet.world, .autoplay = game->robot_playing};
        game_advance(game, &frame);
    }
    return frame;
}

scene_frame arcade_control(pinball_game *game, scene_action action, bool pressed, float delay) {
    int frames = (int)(delay * FRAME_RATE);
    arcade_run(game, frames);
    scene_frame frame = {.world = game->cabinet.world, .input_count = 1};
    frame.inputs[0] = (scene_input){action, pressed, most(delay - (float)frames * FRAME_SECONDS, 0)};
    game_advance(game, &frame);
    return frame;
}

bool arcade_await(pinball_game *game, feature which, float seconds) {
    int32_t before = game->counts[which];
    for (int i = 0; i < (int)(seconds * FRAME_RATE) && game->counts[which] == before; i++) arcade_run(game, 1);
    return game->counts[which] > before;
}

carom_body arcade_throw(pinball_game *game, vec2 position, vec2 velocity) {
    pinball *ball = game->cabinet.balls;
    while (ball < game->cabinet.balls + BALLS - 1 && !ball_is_rolling(ball)) ball++;
    REQUIRE(ball_is_rolling(ball), "no ball is in play");
    ball_serve(game->cabinet.world, ball, position);
    carom_body_set_velocity(game->cabinet.world, ball->body, velocity);
    return ball->body;
}

carom_body arcade_cradle(pinball_game *game, int which) {
    arcade_control(game, button_of(which), true, 0);
    carom_body ball = arcade_throw(game, twin(layout.twin_inlane, which), xy(0, 0));
    arcade_run(game, 8 * FRAME_RATE);
    return ball;
}
