#include "viewer/pinball/autoplayer.h"

// In metres and seconds.
#define NEAREST_AIM (22 * MM)
#define FARTHEST_AIM (70 * MM)
#define STRIKE_HEIGHT (42 * MM) // of a ball's centre above a resting flipper's
#define HEIGHT_FOR_AN_AIM 0.15F // and higher, by this share of how far out it aims
#define CRADLE_SPEED 0.5F
#define NEVER FRAME_SECONDS

// A press that it has decided on.
typedef struct plan {
    float time; // into the frame, or NEVER
    float hold;
} plan;

static const plan no_plan = {NEVER, 0};

static float chance(autoplayer *robot, float low, float high) {
    // Knuth's linear congruential generator, whose top bits are the good ones.
    robot->random = robot->random * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(robot->random >> 40) / (float)(1 << 24);
}

static bool happens(autoplayer *robot, float probability) { return chance(robot, 0, 1) < probability; }

autoplayer autoplayer_make(uint64_t seed) {
    autoplayer robot = {.random = seed};
    for (int which = LEFT; which < HANDS; which++) robot.aims[which] = chance(&robot, NEAREST_AIM, FARTHEST_AIM);
    robot.fingers[ACTION_PRIMARY].wait = 0.5F;
    return robot;
}

// With x along the resting flipper and y above it.
static vec2 seen_from_flipper(vec2 vector, int which) {
    return turned(twin(vector, 1 - which), heading(FLIPPER_DROOP));
}

static float time_to_reach(float gap, float speed) {
    if (gap <= 0) return 0;
    return speed > 0 ? gap / speed : INFINITY;
}

static plan plan_flip(autoplayer *robot, const machine *cabinet, int which, const pinball *ball) {
    if (ball->place != ON_FIELD) return no_plan;
    vec2 offset = minus(carom_body_position(cabinet->world, ball->body), twin(layout.twin_pivot, which));
    vec2 at = seen_from_flipper(offset, which);
    vec2 velocity = seen_from_flipper(carom_body_velocity(cabinet->world, ball->body), which);
    if (at.y < 0) return no_plan;

    bool in_inlane = at.x < 0 && at.x > -FLIPPER_LENGTH && at.y < STRIKE_HEIGHT;
    if (robot->cradling[which] && in_inlane && length(velocity) < CRADLE_SPEED) {
        robot->cradling[which] = false;
        return (plan){0, chance(robot, 2, 3.5F)};
    }
    // A ball that rolls along the flipper is aimed, and one that falls on it is just hit, but never twice alike: the
    // saucer would return it the same way for ever.
    const float height = STRIKE_HEIGHT + HEIGHT_FOR_AN_AIM * (robot->aims[which] - NEAREST_AIM);
    float time = time_to_reach(at.y - height, -velocity.y);
    if (velocity.y > -CRADLE_SPEED) time = most(time, time_to_reach(robot->aims[which] - at.x, velocity.x));
    if (time >= NEVER) return no_plan;
    float reach = at.x + velocity.x * time;
    if (reach < 0 || reach > FLIPPER_LENGTH + BALL_RADIUS) return no_plan;
    robot->aims[which] = chance(robot, NEAREST_AIM, FARTHEST_AIM);
    robot->cradling[which] = happens(robot, 0.3F);
    return (plan){time, chance(robot, 0.06F, 0.2F)};
}

static plan plan_flips(autoplayer *robot, const machine *cabinet, int which) {
    plan flip = no_plan;
    for (int i = 0; i < BALLS && flip.time == NEVER; i++) flip = plan_flip(robot, cabinet, which, &cabinet->balls[i]);
    return flip;
}

// It shoves at a ball that nears an outlane, and now and then loses its temper.
static plan plan_nudge(autoplayer *robot, const machine *cabinet, int which) {
    for (int i = 0; i < BALLS && robot->shoves_left == 0; i++) {
        vec2 position = carom_body_position(cabinet->world, cabinet->balls[i].body);
        bool at_risk = cabinet->balls[i].place == ON_FIELD &&
                       distance(position, twin(layout.twin_posts[0], which)) < 2 * BALL_RADIUS;
        if (at_risk && happens(robot, 0.05F)) robot->shoves_left = happens(robot, 0.2F) ? 3 : 1;
    }
    if (robot->shoves_left == 0) return no_plan;
    robot->shoves_left--;
    return (plan){chance(robot, 0, FRAME_SECONDS / 2), 0.15F};
}

static plan plan_press(autoplayer *robot, const machine *cabinet, const rules *game, scene_action action) {
    switch (action) {
    case ACTION_LEFT_HAND: return plan_flips(robot, cabinet, LEFT);
    case ACTION_RIGHT_HAND: return plan_flips(robot, cabinet, RIGHT);
    case ACTION_LEFT: return plan_nudge(robot, cabinet, LEFT);
    case ACTION_RIGHT: return plan_nudge(robot, cabinet, RIGHT);
    case ACTION_PRIMARY:
        if (cabinet->launch_itself || !machine_has_ball_on_plunger(cabinet)) return no_plan;
        return (plan){0, chance(robot, 0.2F, 1.1F)};
    case ACTION_START: return game->phase == PHASE_OVER && game->pause == 0 ? (plan){0, 0.1F} : no_plan;
    default: return no_plan;
    }
}

// Returns when in the frame the finger moves, or NEVER.
static float move_finger(autoplayer *robot, const machine *cabinet, const rules *game, scene_action action) {
    finger *digit = &robot->fingers[action];
    plan next = no_plan;
    if (digit->down && digit->wait < FRAME_SECONDS)
        next = (plan){digit->wait, 0.1F};
    else if (digit->wait == 0)
        next = plan_press(robot, cabinet, game, action);
    if (next.time < NEVER) *digit = (finger){!digit->down, next.time + next.hold};
    digit->wait = most(digit->wait - FRAME_SECONDS, 0);
    return next.time;
}

int autoplayer_decide(autoplayer *robot, const machine *cabinet, const rules *game, scene_input inputs[ACTION_COUNT]) {
    int count = 0;
    for (int i = 0; i < ACTION_COUNT; i++) {
        float time = move_finger(robot, cabinet, game, (scene_action)i);
        if (time >= NEVER) continue;
        int place = count++;
        for (; place > 0 && inputs[place - 1].time > time; place--) inputs[place] = inputs[place - 1];
        inputs[place] = (scene_input){(scene_action)i, robot->fingers[i].down, time};
    }
    return count;
}
