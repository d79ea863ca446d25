#include "viewer/pinball/machine.h"
#include "viewer/pinball/switches.h"

// In metres and seconds.
#define LENGTH_UNIT 0.03F
#define LEAST_BOUNCE 0.05F
#define NUDGE_SPEED 0.32F
#define NUDGE_SECONDS 0.08F
#define KICKOUT_VELOCITY xy(-0.075F, -0.9F) // to the left flipper
#define KICKOUT_SECONDS 0.8F
#define TARGET_RESET_SECONDS 0.8F
#define TWITCH_SECONDS 0.02F
#define SERVE_HEIGHT (BALL_RADIUS + 2 * MM)
#define OWN_LAUNCH_DRAW 0.6F

bool machine_open(machine *cabinet, carom_world_def def) {
    def.gravity = table_gravity();
    def.length_unit = LENGTH_UNIT;
    def.bounce_threshold = LEAST_BOUNCE / LENGTH_UNIT;
    carom_world *world = carom_world_create(&def);
    if (!world) return false;
    *cabinet = (machine){.world = world, .parts = table_build(world), .powered = true};
    for (int which = LEFT; which < HANDS; which++) cabinet->flippers[which] = flipper_build(world, which);
    cabinet->plunger = plunger_build(world);
    cabinet->flap = flap_build(world);
    cabinet->spinner = spinner_build(world);
    balls_build(world, cabinet->balls);
    return true;
}

// Balls

int machine_count_balls(const machine *cabinet, ball_place place) {
    int count = 0;
    for (int i = 0; i < BALLS; i++) count += cabinet->balls[i].place == place;
    return count;
}

static pinball *find_ball(machine *cabinet, ball_place place) {
    for (int i = 0; i < BALLS; i++)
        if (cabinet->balls[i].place == place) return &cabinet->balls[i];
    return NULL;
}

static void move_balls(machine *cabinet, ball_place from, ball_place to) {
    for (int i = 0; i < BALLS; i++)
        if (cabinet->balls[i].place == from) ball_set_place(cabinet->world, &cabinet->balls[i], to);
}

bool is_on_plunger(vec2 position) {
    return position.x > layout.divider.start.position.x && position.y < layout.plunger_tip.y + 2 * BALL_RADIUS;
}

bool machine_has_ball_on_plunger(const machine *cabinet) {
    for (int i = 0; i < BALLS; i++) {
        const pinball *ball = &cabinet->balls[i];
        if (ball_is_rolling(ball) && is_on_plunger(carom_body_position(cabinet->world, ball->body))) return true;
    }
    return false;
}

static bool has_room(const machine *cabinet, vec2 position) {
    return !balls_cover(cabinet->world, carom_circle(position, BALL_RADIUS));
}

static void serve(machine *cabinet, happenings *news) {
    pinball *ball = find_ball(cabinet, IN_TROUGH);
    vec2 spot = plus(layout.plunger_tip, xy(0, SERVE_HEIGHT));
    if (cabinet->serves_owed == 0 || !ball || machine_has_ball_on_plunger(cabinet) || !has_room(cabinet, spot)) return;
    ball_serve(cabinet->world, ball, spot);
    cabinet->serves_owed--;
    happen(news, FEATURE_SERVE, spot, 0);
}

static void kick_out(machine *cabinet, happenings *news) {
    pinball *ball = find_ball(cabinet, IN_SAUCER);
    if (!ball || cabinet->saucer_delay > 0 || !has_room(cabinet, layout.saucer)) return;
    ball_serve(cabinet->world, ball, layout.saucer);
    carom_body_apply_impulse(cabinet->world, ball->body, times(KICKOUT_VELOCITY, BALL_MASS));
    cabinet->saucer_delay = KICKOUT_SECONDS;
    happen(news, FEATURE_KICKOUT, layout.saucer, 0);
}

static void drop_from_ramp(machine *cabinet) {
    pinball *ball = find_ball(cabinet, AT_RAMP_END);
    if (!ball) return;
    // One that has rebounded from the stop rolls back to the hole, beneath which the inlane is clear.
    vec2 position = carom_body_position(cabinet->world, ball->body);
    bool rebounding = carom_body_velocity(cabinet->world, ball->body).y > LEAST_BOUNCE;
    if (!rebounding && distance(position, layout_ramp_hole()) < BALL_RADIUS && has_room(cabinet, position))
        ball_set_place(cabinet->world, ball, ON_FIELD);
}

static void raise_targets(machine *cabinet) {
    if (!cabinet->raise_targets || cabinet->target_delay > 0) return;
    if (balls_cover(cabinet->world, carom_capsule(layout.bank[0], layout.bank[1], TARGET_RADIUS))) return;
    for (int i = 0; i < TARGETS; i++) carom_body_set_enabled(cabinet->world, cabinet->parts.targets[i], true);
    cabinet->raise_targets = false;
}

// Nudges

static float nudge_phase(float seconds_left) { return 2 * PI * (1 - seconds_left / NUDGE_SECONDS); }

vec2 machine_sway(const machine *cabinet) {
    float reach = NUDGE_SPEED * NUDGE_SECONDS / (2 * PI);
    return times(cabinet->nudge_direction, reach * (1 - cosf(nudge_phase(cabinet->nudge_left))));
}

// The world is the cabinet's frame, in which shoving the cabinet out and back is a change of gravity.
static void shake(machine *cabinet, float seconds) {
    float before = cabinet->nudge_left, after = most(before - seconds, 0);
    float gain = NUDGE_SPEED * (sinf(nudge_phase(after)) - sinf(nudge_phase(before)));
    carom_world_set_gravity(cabinet->world, along(table_gravity(), cabinet->nudge_direction, -gain / seconds));
    cabinet->nudge_left = after;
}

static void nudge(machine *cabinet, vec2 direction, happenings *news) {
    if (cabinet->nudge_left > 0) return;
    cabinet->nudge_direction = direction;
    cabinet->nudge_left = NUDGE_SECONDS;
    happen(news, FEATURE_NUDGE, xy(0, 0), NUDGE_SPEED);
}

// Controls

static void press_button(machine *cabinet, int which, bool pressed, happenings *news) {
    cabinet->buttons[which] = pressed;
    if (pressed && cabinet->powered)
        happen(news, feature_in_row(FEATURE_LEFT_COIL, which), twin(layout.twin_pivot, which), 0);
}

void machine_input(machine *cabinet, scene_input input, happenings *news) {
    switch (input.action) {
    case ACTION_LEFT_HAND: press_button(cabinet, LEFT, input.pressed, news); break;
    case ACTION_RIGHT_HAND: press_button(cabinet, RIGHT, input.pressed, news); break;
    case ACTION_PRIMARY:
    case ACTION_DOWN: cabinet->pulling = input.pressed; break;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        if (input.pressed) nudge(cabinet, xy(input.action == ACTION_LEFT ? -0.8F : 0.8F, 0.6F), news);
        break;
    case ACTION_UP:
        if (input.pressed) nudge(cabinet, xy(0, 1), news);
        break;
    default: break;
    }
}

void machine_obey(machine *cabinet, orders given) {
    if (given.power != cabinet->powered) table_set_power(&cabinet->parts, cabinet->world, given.power);
    cabinet->powered = given.power;
    cabinet->serves_owed += given.serves;
    if (given.serves > 0) cabinet->launch_itself = given.launch;
    if (given.lock) move_balls(cabinet, IN_SAUCER, IN_LOCK);
    if (given.release_locks) move_balls(cabinet, IN_LOCK, IN_SAUCER);
    if (given.empty_locks) move_balls(cabinet, IN_LOCK, IN_TROUGH);
    if (given.raise_targets) {
        cabinet->raise_targets = true;
        cabinet->target_delay = TARGET_RESET_SECONDS;
    }
}

static void drive_plunger(machine *cabinet, happenings *news) {
    float draw = plunger_draw(cabinet->world, cabinet->plunger);
    bool was_pulled = carom_joint_motor(cabinet->world, cabinet->plunger.joint, CAROM_LINEAR).enabled;
    bool pulled =
        cabinet->pulling || (cabinet->launch_itself && draw < OWN_LAUNCH_DRAW && machine_has_ball_on_plunger(cabinet));
    if (was_pulled && !pulled) happen(news, FEATURE_PLUNGER, layout.plunger_tip, 0);
    plunger_drive(cabinet->world, cabinet->plunger, pulled);
}

// Two balls that drain side by side can wedge between the flippers' tips. A player would flip them out, so with the
// power off the machine does.
static bool has_wedged_balls(const machine *cabinet) {
    int count = 0;
    for (const pinball *ball = cabinet->balls; ball < cabinet->balls + BALLS; ball++) {
        if (!ball_is_rolling(ball) || !carom_body_asleep(cabinet->world, ball->body)) continue;
        vec2 position = carom_body_position(cabinet->world, ball->body);
        count += fabsf(position.x) < layout.twin_pivot.x && position.y < layout.twin_pivot.y;
    }
    return count > 1;
}

static void drive_flippers(machine *cabinet, float seconds) {
    if (!cabinet->powered && has_wedged_balls(cabinet)) cabinet->twitch_left = TWITCH_SECONDS;
    for (int which = LEFT; which < HANDS; which++)
        flipper_drive(cabinet->world, cabinet->flippers[which], which,
                      cabinet->powered ? cabinet->buttons[which] : which == LEFT && cabinet->twitch_left > 0);
    cabinet->twitch_left = most(cabinet->twitch_left - seconds, 0);
}

void machine_step(machine *cabinet, scene_frame *frame, float seconds, happenings *news) {
    serve(cabinet, news);
    kick_out(cabinet, news);
    drop_from_ramp(cabinet);
    raise_targets(cabinet);
    drive_plunger(cabinet, news);
    drive_flippers(cabinet, seconds);
    shake(cabinet, seconds);

    scene_step(frame, seconds);

    cabinet->saucer_delay = most(cabinet->saucer_delay - seconds, 0);
    cabinet->target_delay = most(cabinet->target_delay - seconds, 0);
    switches_read(cabinet, news);
}
