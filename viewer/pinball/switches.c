#include "viewer/pinball/switches.h"

#define TARGET_THRESHOLD 0.25F // metres a second
#define ORBIT_SECONDS 3.0      // from one lane to the other; any slower and the ball went by the bumpers
#define SAUCER_HOLD_SECONDS 1.1F

static pinball *ball_of(machine *cabinet, carom_side side) {
    return side.shape_data == FEATURE_BALL ? &cabinet->balls[side.body_data - 1] : NULL;
}

static void read_hit(machine *cabinet, const carom_event *event, carom_side other, happenings *news) {
    feature struck = other.shape_data < FEATURE_COUNT ? (feature)other.shape_data : FEATURE_WALL;
    bool is_sling = place_in_row(struck, FEATURE_LEFT_SLING, HANDS) >= 0;
    bool is_bumper = place_in_row(struck, FEATURE_BUMPER_1, BUMPERS) >= 0;
    if ((is_sling && event->speed <= SLING_THRESHOLD) || ((is_sling || is_bumper) && !cabinet->powered))
        struck = FEATURE_RUBBER;
    if (place_in_row(struck, FEATURE_TARGET_1, TARGETS) >= 0) {
        if (event->speed > TARGET_THRESHOLD && carom_body_enabled(cabinet->world, other.body))
            carom_body_set_enabled(cabinet->world, other.body, false);
        else
            struck = FEATURE_WALL;
    }
    happen(news, struck, event->point, event->speed);
}

// Returns what the ball did by entering the sensor, or FEATURE_COUNT for nothing.
static feature enter_sensor(machine *cabinet, uint64_t sensor, pinball *ball) {
    carom_world *world = cabinet->world;
    float rise = carom_body_velocity(world, ball->body).y;
    switch (sensor) {
    case SWITCH_LEFT_ORBIT:
        spinner_strike(world, cabinet->spinner, rise);
        ball->orbit_start = rise > 0 ? carom_world_time(world) : -(double)INFINITY;
        return FEATURE_COUNT;
    case SWITCH_RIGHT_ORBIT:
        if (rise > 0) return FEATURE_RIGHT_LANE;
        return carom_world_time(world) - ball->orbit_start < ORBIT_SECONDS ? FEATURE_ORBIT : FEATURE_COUNT;
    case FEATURE_RAMP_ENTRY:
        ball_set_place(world, ball, ON_RAMP_FOOT);
        return rise > 0 ? FEATURE_RAMP_ENTRY : FEATURE_COUNT;
    case FEATURE_SAUCER:
        if (cabinet->saucer_delay > 0 || machine_count_balls(cabinet, IN_SAUCER) > 0) return FEATURE_COUNT;
        ball_set_place(world, ball, IN_SAUCER);
        cabinet->saucer_delay = SAUCER_HOLD_SECONDS;
        return FEATURE_SAUCER;
    case FEATURE_DRAIN: ball_set_place(world, ball, IN_TROUGH); return FEATURE_DRAIN;
    case FEATURE_GATE: return rise > 0 ? FEATURE_GATE : FEATURE_COUNT;
    default: return (feature)sensor;
    }
}

static void leave_ramp_foot(carom_world *world, pinball *ball) {
    vec2 middle = track_point(&layout.ramp, layout.ramp.legs[0].length / 2, 0);
    bool climbed = dot(minus(carom_body_position(world, ball->body), middle), heading(layout.ramp.start.angle)) > 0;
    ball_set_place(world, ball, climbed ? ON_RAMP_RUN : ON_FIELD);
}

static void read_event(machine *cabinet, const carom_event *event, happenings *news) {
    carom_side other = event->a;
    pinball *ball = ball_of(cabinet, event->b);
    if (!ball) {
        ball = ball_of(cabinet, event->a);
        other = event->b;
    }
    if (!ball) return;
    if (event->type == CAROM_HIT) read_hit(cabinet, event, other, news);
    if (!ball_is_rolling(ball)) return;

    vec2 position = carom_body_position(cabinet->world, ball->body);
    if (event->type == CAROM_SENSOR_BEGIN) {
        feature done = enter_sensor(cabinet, other.shape_data, ball);
        if (done != FEATURE_COUNT) happen(news, done, position, 0);
    } else if (event->type == CAROM_SENSOR_END && other.shape_data == FEATURE_RAMP_ENTRY) {
        leave_ramp_foot(cabinet->world, ball);
    } else if (event->type == CAROM_CONTACT_BEGIN && other.shape_data == SWITCH_RAMP_END &&
               ball->place == ON_RAMP_RUN) {
        ball_set_place(cabinet->world, ball, AT_RAMP_END);
        happen(news, FEATURE_RAMP, position, 0);
    }
}

static void read_spinner(machine *cabinet, happenings *news) {
    float angle = carom_joint_position(cabinet->world, cabinet->spinner.joint, CAROM_ANGULAR);
    int32_t half_turns = (int32_t)lroundf(angle / PI);
    while (cabinet->spinner_half_turns != half_turns) {
        cabinet->spinner_half_turns += half_turns > cabinet->spinner_half_turns ? 1 : -1;
        happen(news, FEATURE_SPINNER, twin(layout.twin_orbit_lane, LEFT), 0);
    }
}

void switches_read(machine *cabinet, happenings *news) {
    carom_events events = carom_world_events(cabinet->world);
    for (int32_t i = 0; i < events.count; i++) read_event(cabinet, &events.items[i], news);
    read_spinner(cabinet, news);
}
