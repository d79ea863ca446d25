#include "viewer/pinball/rules.h"
#include "viewer/pinball/layout.h"

// In nudges: the third in quick succession tilts.
#define BOB_WARNING 1.3F
#define BOB_TILT 2.3F
#define BOB_DECAY 0.35F // a second

enum { ALL_LANES = (1 << TOP_LANES) - 1, ALL_TARGETS = (1 << TARGETS) - 1 };

static const int32_t values[FEATURE_COUNT] = {
    [FEATURE_GATE] = 100,          [FEATURE_LEFT_INLANE] = 250,    [FEATURE_RIGHT_INLANE] = 250,
    [FEATURE_LEFT_OUTLANE] = 1000, [FEATURE_RIGHT_OUTLANE] = 1000, [FEATURE_LEFT_SLING] = 10,
    [FEATURE_RIGHT_SLING] = 10,    [FEATURE_BUMPER_1] = 100,       [FEATURE_BUMPER_2] = 100,
    [FEATURE_BUMPER_3] = 100,      [FEATURE_TARGET_1] = 500,       [FEATURE_TARGET_2] = 500,
    [FEATURE_TARGET_3] = 500,      [FEATURE_LANE_1] = 250,         [FEATURE_LANE_2] = 250,
    [FEATURE_LANE_3] = 250,        [FEATURE_SPINNER] = 50,         [FEATURE_RIGHT_LANE] = 500,
    [FEATURE_ORBIT] = 3000,        [FEATURE_RAMP] = 2500,          [FEATURE_SAUCER] = 1500,
    [FEATURE_SKILL_SHOT] = 5000,   [FEATURE_MULTIPLIER] = 1000,    [FEATURE_BANK] = 5000,
    [FEATURE_LOCK] = 5000,         [FEATURE_MULTIBALL] = 10000,    [FEATURE_JACKPOT] = 25000,
};

static void serve(rules *game, bool launch) {
    game->live_balls++;
    game->wanted.serves++;
    game->wanted.launch = launch;
}

static void start_ball(rules *game) {
    game->phase = PHASE_PLAYING;
    game->skill_lane = TOP_LANES - 1 - game->ball % TOP_LANES; // each ball needs a softer plunge
    game->ball++;
    game->multiplier = 1;
    game->comets = 0;
    game->bob = 0;
    game->tilted = false;
    game->save_waiting = true;
    serve(game, false);
}

void rules_start(rules *game) {
    *game = (rules){
        .best_score = game->best_score, .lock_lit = true, .wanted = {.empty_locks = true, .raise_targets = true}};
    start_ball(game);
}

static void drain(rules *game, vec2 point, happenings *news) {
    game->live_balls--;
    if (game->save_left > 0) {
        if (!game->multiball) game->save_left = 0;
        serve(game, true);
        happen(news, FEATURE_BALL_SAVE, point, 0);
    }
    if (game->live_balls <= 1) game->multiball = false;
    if (game->live_balls > 0) return;
    bool over = game->ball == BALLS_PER_GAME;
    game->phase = over ? PHASE_OVER : PHASE_BETWEEN_BALLS;
    game->pause = BETWEEN_BALLS_SECONDS;
    happen(news, over ? FEATURE_GAME_OVER : FEATURE_BALL_LOST, point, 0);
}

static void nudge(rules *game, vec2 point, happenings *news) {
    game->bob++;
    if (game->bob > BOB_TILT) {
        game->tilted = true;
        game->save_waiting = false;
        game->save_left = 0;
    }
    if (game->bob > BOB_WARNING) happen(news, game->tilted ? FEATURE_TILT : FEATURE_WARNING, point, 0);
}

static void enter_saucer(rules *game, vec2 point, happenings *news) {
    if (!game->lock_lit || game->multiball) return;
    game->lock_lit = false;
    if (++game->locks < LOCKS_FOR_MULTIBALL) {
        game->wanted.lock = true;
        game->live_balls--;
        serve(game, false);
        happen(news, FEATURE_LOCK, point, 0);
        return;
    }
    game->wanted.release_locks = game->multiball = true;
    game->live_balls += game->locks - 1;
    game->locks = 0;
    game->save_left = BALL_SAVE_SECONDS;
    serve(game, true);
    happen(news, FEATURE_MULTIBALL, point, 0);
}

static void roll_through_lane(rules *game, int lane, vec2 point, happenings *news) {
    if (lane == game->skill_lane) happen(news, FEATURE_SKILL_SHOT, point, 0);
    game->lanes |= 1U << lane;
    if (game->lanes != ALL_LANES) return;
    game->lanes = 0;
    if (game->multiplier < MOST_MULTIPLIER) game->multiplier++;
    happen(news, FEATURE_MULTIPLIER, point, 0);
}

static void drop_target(rules *game, int target, vec2 point, happenings *news) {
    game->targets |= 1U << target;
    if (game->targets != ALL_TARGETS) return;
    game->targets = 0;
    game->lock_lit = game->wanted.raise_targets = true;
    happen(news, FEATURE_BANK, point, 0);
}

// The flipper buttons move the lit lanes, so that a player can put an unlit one under the ball.
static void shift_lanes(rules *game, int places) {
    game->lanes = (game->lanes << places | game->lanes >> (TOP_LANES - places)) & ALL_LANES;
}

static void play(rules *game, happening event, happenings *news) {
    switch (event.feature) {
    case FEATURE_NUDGE: nudge(game, event.point, news); break;
    case FEATURE_SAUCER: enter_saucer(game, event.point, news); break;
    case FEATURE_LEFT_COIL: shift_lanes(game, TOP_LANES - 1); break;
    case FEATURE_RIGHT_COIL: shift_lanes(game, 1); break;
    case FEATURE_GATE:
        if (game->save_waiting) game->save_left = BALL_SAVE_SECONDS;
        game->save_waiting = false;
        break;
    case FEATURE_RAMP:
    case FEATURE_ORBIT:
        if (event.feature == FEATURE_RAMP && game->comets < MOST_COMETS) game->comets++;
        if (game->multiball) happen(news, FEATURE_JACKPOT, event.point, 0);
        break;
    default: break;
    }
    int lane = place_in_row(event.feature, FEATURE_LANE_1, TOP_LANES);
    if (lane >= 0) roll_through_lane(game, lane, event.point, news);
    if (values[event.feature] > 0 && event.feature != FEATURE_GATE) game->skill_lane = -1;
}

int64_t rules_notice(rules *game, happening event, happenings *news) {
    if (game->phase != PHASE_PLAYING) return 0;
    if (event.feature == FEATURE_DRAIN) drain(game, event.point, news);
    // Even after a tilt, or the bank could stay down for good.
    int target = place_in_row(event.feature, FEATURE_TARGET_1, TARGETS);
    if (target >= 0) drop_target(game, target, event.point, news);
    if (game->tilted) return 0;

    play(game, event, news);
    int64_t points = (int64_t)values[event.feature] * game->multiplier;
    if (event.feature == FEATURE_RAMP) points *= game->comets;
    game->score += points;
    if (game->score > game->best_score) game->best_score = game->score;
    return points;
}

void rules_pass_time(rules *game, float seconds) {
    game->save_left = most(game->save_left - seconds, 0);
    game->bob = most(game->bob - BOB_DECAY * seconds, 0);
    game->pause = most(game->pause - seconds, 0);
    if (game->phase == PHASE_BETWEEN_BALLS && game->pause == 0) start_ball(game);
}

orders rules_take_orders(rules *game) {
    orders given = game->wanted;
    given.power = game->phase != PHASE_OVER && !game->tilted;
    game->wanted = (orders){0};
    return given;
}
