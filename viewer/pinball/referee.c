#include "viewer/pinball/referee.h"

// A ball is stuck when it lies still this long, other than where the player keeps it,
enum { STILL_FRAMES = 4 * FRAME_RATE };
// or when it keeps moving but does not come down the table for this long.
enum { ABSENT_FRAMES = 60 * FRAME_RATE };
#define LOWER_TABLE (300 * MM)

static float distance_to_segment(vec2 point, vec2 a, vec2 b) {
    vec2 run = minus(b, a);
    return distance(point, along(a, run, clamp(dot(minus(point, a), run) / dot(run, run), 0, 1)));
}

static bool is_in_island(const island *outline, vec2 point) {
    int leftward_edges = 0;
    for (int i = 0; i < outline->count; i++) {
        vec2 from = outline->corners[i], to = outline->corners[(i + 1) % outline->count];
        leftward_edges += cross(minus(to, from), minus(point, from)) > 0;
    }
    return leftward_edges == 0 || leftward_edges == outline->count;
}

// Whether it is beyond the bend that is this leg of the line, which turns left.
static bool is_outside_bend(const track *line, int index, vec2 point) {
    float travelled = 0, radius = line->legs[index].length / line->legs[index].turn;
    for (int i = 0; i < index; i++) travelled += line->legs[i].length;
    vec2 center = track_point(line, travelled, radius), arm = minus(point, center);
    vec2 first = minus(track_point(line, travelled, 0), center), last = turned(first, heading(line->legs[index].turn));
    return cross(first, arm) >= 0 && cross(arm, last) >= 0 && length(arm) > radius;
}

static bool is_on_playfield(vec2 point) {
    if (!box_has(layout.bounds, point) || is_outside_bend(&layout.cabinet, 1, point) ||
        is_outside_bend(&layout.cabinet, 3, point))
        return false;
    for (int which = LEFT; which < HANDS; which++) {
        island sling = layout_sling(which);
        if (is_in_island(&sling, point) || is_in_island(&layout.islands[which], point)) return false;
        if (distance(point, twin(layout.twin_pivot, which)) < FLIPPER_BASE_RADIUS) return false;
    }
    for (int i = 0; i < BUMPERS; i++)
        if (distance(point, layout.bumpers[i]) < BUMPER_RADIUS) return false;
    return point.x < layout.divider.start.position.x || point.y > layout.plunger_tip.y - PLUNGER_PULL;
}

static bool is_on_ramp(vec2 point) {
    enum { CHORDS = 64 };
    float chord = track_length(&layout.ramp) / CHORDS;
    for (int i = 0; i < CHORDS; i++) {
        vec2 from = track_point(&layout.ramp, (float)i * chord, 0),
             to = track_point(&layout.ramp, (float)(i + 1) * chord, 0);
        if (distance_to_segment(point, from, to) < RAMP_HALF_WIDTH) return true;
    }
    return false;
}

bool referee_is_out_of_bounds(const pinball *ball, vec2 position) {
    return ball_is_raised(ball) ? !is_on_ramp(position) : !is_on_playfield(position);
}

static bool is_kept_by_player(const machine *cabinet, vec2 position) {
    int which = position.x < 0 ? LEFT : RIGHT;
    bool near_flipper = distance(position, twin(layout.twin_pivot, which)) < FLIPPER_LENGTH + BALL_RADIUS;
    return is_on_plunger(position) || (near_flipper && cabinet->buttons[which] && cabinet->powered);
}

void referee_watch(referee *judge, machine *cabinet, happenings *news) {
    for (int i = 0; i < BALLS; i++) {
        pinball *ball = &cabinet->balls[i];
        ball_watch *watch = &judge->watches[i];
        if (!ball_is_rolling(ball)) {
            *watch = (ball_watch){0};
            continue;
        }
        vec2 position = carom_body_position(cabinet->world, ball->body);
        if (referee_is_out_of_bounds(ball, position) || !carom_body_enabled(cabinet->world, ball->body)) {
            judge->escaped++;
            ball_set_place(cabinet->world, ball, IN_TROUGH);
            happen(news, FEATURE_DRAIN, position, 0);
            continue;
        }
        if (distance(position, watch->anchor) > BALL_RADIUS || is_kept_by_player(cabinet, position)) {
            watch->anchor = position;
            watch->still_frames = 0;
        }
        if (position.y < LOWER_TABLE) watch->absent_frames = 0;
        watch->still_frames++;
        watch->absent_frames++;
        judge->stuck += watch->still_frames == STILL_FRAMES ||
                        (watch->absent_frames == ABSENT_FRAMES && watch->still_frames < STILL_FRAMES);
    }
}
