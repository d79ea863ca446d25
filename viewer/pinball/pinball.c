// The game as a scene of the viewer.
#include "viewer/pinball/art/art.h"
#include "viewer/pinball/sound.h"
#include <inttypes.h>

// Of a stroke or a pull: near enough to its end to say so.
#define NEARLY_ALL 0.97F

static const char *const feature_names[FEATURE_COUNT] = {
    [FEATURE_WALL] = "walls",
    [FEATURE_RUBBER] = "rubbers",
    [FEATURE_BALL] = "ball_on_ball",
    [FEATURE_PLUNGER] = "plunger",
    [FEATURE_GATE] = "gate",
    [FEATURE_FLAP] = "flap",
    [FEATURE_LEFT_FLIPPER] = "left_flipper",
    [FEATURE_RIGHT_FLIPPER] = "right_flipper",
    [FEATURE_LEFT_INLANE] = "left_inlane",
    [FEATURE_RIGHT_INLANE] = "right_inlane",
    [FEATURE_LEFT_OUTLANE] = "left_outlane",
    [FEATURE_RIGHT_OUTLANE] = "right_outlane",
    [FEATURE_LEFT_SLING] = "left_slingshot",
    [FEATURE_RIGHT_SLING] = "right_slingshot",
    [FEATURE_BUMPER_1] = "bumper_1",
    [FEATURE_BUMPER_2] = "bumper_2",
    [FEATURE_BUMPER_3] = "bumper_3",
    [FEATURE_TARGET_1] = "drop_target_1",
    [FEATURE_TARGET_2] = "drop_target_2",
    [FEATURE_TARGET_3] = "drop_target_3",
    [FEATURE_LANE_1] = "rollover_1",
    [FEATURE_LANE_2] = "rollover_2",
    [FEATURE_LANE_3] = "rollover_3",
    [FEATURE_SPINNER] = "spinner",
    [FEATURE_RIGHT_LANE] = "right_lane",
    [FEATURE_ORBIT] = "orbit",
    [FEATURE_RAMP_ENTRY] = "ramp_entry",
    [FEATURE_RAMP] = "ramp",
    [FEATURE_SAUCER] = "saucer",
    [FEATURE_KICKOUT] = "kickouts",
    [FEATURE_SERVE] = "serves",
    [FEATURE_DRAIN] = "drains",
    [FEATURE_LEFT_COIL] = "left_flips",
    [FEATURE_RIGHT_COIL] = "right_flips",
    [FEATURE_NUDGE] = "nudges",
    [FEATURE_SKILL_SHOT] = "skill_shots",
    [FEATURE_MULTIPLIER] = "multipliers",
    [FEATURE_BANK] = "banks",
    [FEATURE_LOCK] = "locks",
    [FEATURE_MULTIBALL] = "multiballs",
    [FEATURE_JACKPOT] = "jackpots",
    [FEATURE_BALL_SAVE] = "ball_saves",
    [FEATURE_WARNING] = "tilt_warnings",
    [FEATURE_TILT] = "tilts",
    [FEATURE_BALL_LOST] = "ball_changes",
    [FEATURE_GAME_OVER] = "games_finished",
};

static carom_world *open_game(void *state, const scene_options *options) {
    pinball_game *game = state;
    return game_open(game, options) ? game->cabinet.world : NULL;
}

static void advance(void *state, scene_frame *frame) { game_advance(state, frame); }

static void draw(const void *state, const scene_view *view) { art_draw_table(state, view); }
static void draw_display(const void *state, const scene_view *view) { art_draw_display(state, view); }
static void play(void *state, sound_cue cue) { synthesiser_play(state, cue); }
static void render(void *state, float *samples, int32_t count) { synthesiser_render(state, samples, count); }

static void status(const void *state, char *text, size_t size) {
    const pinball_game *game = state;
    const machine *cabinet = &game->cabinet;
    snprintf(text, size, "score %" PRId64 ", ball %d%s%s%s%s%s", game->rules.score, game->rules.ball,
             machine_has_ball_on_plunger(cabinet) ? ", in lane" : "",
             plunger_draw(cabinet->world, cabinet->plunger) > NEARLY_ALL ? ", plunger full" : "",
             flipper_lift(cabinet->world, cabinet->flippers[LEFT]) > NEARLY_ALL ? ", left flipper up" : "",
             flipper_lift(cabinet->world, cabinet->flippers[RIGHT]) > NEARLY_ALL ? ", right flipper up" : "",
             game->rules.phase == PHASE_OVER ? ", game over" : "");
}

static void report(const void *state, FILE *output) {
    const pinball_game *game = state;
    fprintf(output, "score: %" PRId64 "\nbest_score: %" PRId64 "\ngames: %d\n", game->total_score,
            game->rules.best_score, game->games);
    fprintf(output, "balls_escaped: %d\nballs_stuck: %d\n", game->judge.escaped, game->judge.stuck);
    for (int i = 0; i < FEATURE_COUNT; i++) fprintf(output, "%s: %d\n", feature_names[i], game->counts[i]);
}

const scene_type pinball_scene = {
    .name = "pinball",
    .summary = "Perihelion: a whole table, at real size and 60 Hz",
    .help = {{"Z /", "Flippers"}, {"Space", "Plunger"}, {"← ↑ →", "Nudge"}, {"Enter", "New game"}},
    .state_size = sizeof(pinball_game),
    .frame = {AT(-272, -28), AT(308, 1132)},
    .open = open_game,
    .advance = advance,
    .draw = draw,
    .draw_display = draw_display,
    .clear_area = art_table_area,
    .status = status,
    .report = report,
    .sound = {sizeof(synthesiser), play, render},
};
