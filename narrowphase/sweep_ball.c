// Sweeps in which nothing turns and one piece is a circle, which is then a point on a parabola. A straight path has a
// closed form, and a bent one takes two or three steps.
#include "narrowphase/advance.h"
#include "narrowphase/box.h"
#include "narrowphase/ray.h"
#include "narrowphase/sweep_search.h"

static inline vec2 position_at(const parabola *center, float time) {
    return add_scaled(center->start, add_scaled(center->velocity, center->acceleration, 0.5F * time), time);
}

static inline vec2 velocity_on(const parabola *center, float time) {
    return add_scaled(center->velocity, center->acceleration, time);
}

static inline bool is_straight(const parabola *center) {
    return center->acceleration.x == 0 && center->acceleration.y == 0;
}

// How far from the cores a closed form aims.
static inline float aimed_distance(const search *state, float radii) {
    return radii + state->target + AIM * state->tolerance;
}

static inline sweep_result hit_if_in_time(const search *state, float time) {
    return time <= state->duration ? (sweep_result){SWEEP_HIT, time} : clear_throughout(state);
}

// When a point first comes within `reach` of the origin, or FLT_MAX, if its squared distance is
// |point + velocity t|^2 + bend t^2. `excess` is |point|^2 - reach^2, which is positive.
static inline float time_to_reach(vec2 point, vec2 velocity, float bend, float reach, float excess) {
    float toward = -dot(point, velocity);
    // The cross product keeps a small circle precise from far away.
    float discriminant = square(reach) * length_squared(velocity) - square(cross(point, velocity)) - bend * excess;
    if (!(discriminant > 0)) return FLT_MAX;
    float root = sqrtf(discriminant);
    if (toward > 0) return excess / (toward + root);
    float curvature = length_squared(velocity) + bend;
    return curvature < 0 ? (toward - root) / curvature : FLT_MAX;
}

static inline sweep_result fly_at_circle(const search *state, vec2 start, vec2 velocity, float reach) {
    float excess = max_float(length_squared(start) - square(reach), 0);
    return hit_if_in_time(state, time_to_reach(start, velocity, 0, reach, excess));
}

sweep_result crm_sweep_balls(float radii, const parabola *center, float duration, float target, float tolerance) {
    search state = {duration, target, tolerance, 0};
    float aim = aimed_distance(&state, radii);
    if (is_straight(center) && aim > 0 && length_squared(center->start) > square(aim + tolerance))
        return fly_at_circle(&state, center->start, center->velocity, aim);

    vec2 point = center->start;
    vec2 velocity = center->velocity;
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        float span = length(point);
        measurement now = {span - radii, dot(point, velocity) < 0};
        if (has_arrived(&state, now)) return (sweep_result){SWEEP_HIT, state.time};
        float headroom = headroom_at(&state, now.distance);
        float reach = span - headroom;
        // The squared distance is a quartic. Its last term is positive, and the one before is bounded by the time left.
        float bend = dot(point, center->acceleration) +
                     min_float(dot(velocity, center->acceleration), 0) * (duration - state.time);
        float step = reach > 0 ? time_to_reach(point, velocity, bend, reach, headroom * (span + reach)) : FLT_MAX;
        if (!take_step(&state, now, step, &outcome)) break;
        point = position_at(center, state.time);
        velocity = velocity_on(center, state.time);
    }
    return (sweep_result){outcome, state.time};
}

// The core of the piece that a ball is swept at: a box in its own axes, or else any hull.
typedef struct obstacle {
    const convex *hull; // NULL for a box
    vec2 half;
} obstacle;

// Steps up to the tangent at the nearest point, again and again.
FORCE_INLINE sweep_result follow_center(search *state, obstacle core, float radii, const parabola *center) {
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        vec2 point = position_at(center, state->time);
        clearance apart = core.hull ? convex_clearance(core.hull, point) : box_clearance(core.half, point);
        float rate = dot(apart.normal, velocity_on(center, state->time));
        measurement now = {apart.distance - radii, rate < 0};
        if (has_arrived(state, now)) return (sweep_result){SWEEP_HIT, state->time};
        float step = first_root(headroom_at(state, now.distance), rate, dot(apart.normal, center->acceleration),
                                state->duration - state->time);
        if (!take_step(state, now, step, &outcome)) break;
    }
    return (sweep_result){outcome, state->time};
}

// A bound on how far the path strays from its chord.
static inline float sag_of(const search *state, const parabola *center) {
    return 0.125F * (fabsf(center->acceleration.x) + fabsf(center->acceleration.y)) * square(state->duration);
}

// The box grown by `reach` has square corners, in which a straight path meets that corner's circle or nothing. The path
// is mirrored so that it runs toward +x and +y.
static inline sweep_result fly_at_box(const search *state, vec2 half, const parabola *center, float reach) {
    vec2 velocity = {fabsf(center->velocity.x), fabsf(center->velocity.y)};
    vec2 start = {center->start.x * copysignf(1, center->velocity.x),
                  center->start.y * copysignf(1, center->velocity.y)};
    vec2 grown = {half.x + reach, half.y + reach};
    if (fabsf(cross(velocity, start)) > velocity.x * grown.y + velocity.y * grown.x) return clear_throughout(state);
    float entry = max_float(max_float(-grown.x - start.x, 0) / max_float(velocity.x, FLT_MIN),
                            max_float(-grown.y - start.y, 0) / max_float(velocity.y, FLT_MIN));
    if (entry > state->duration) return clear_throughout(state);
    vec2 point = add_scaled(start, velocity, entry);
    if (fabsf(point.x) <= half.x || fabsf(point.y) <= half.y) return (sweep_result){SWEEP_HIT, entry};
    vec2 corner = {copysignf(half.x, point.x), copysignf(half.y, point.y)};
    return fly_at_circle(state, sub(start, corner), velocity, reach);
}

static sweep_result sweep_at_box(search *state, const piece *shape, float radius, const parabola *path) {
    oriented_box box = box_of(shape);
    parabola center = {unrotate(box.axis, sub(path->start, box.center)), unrotate(box.axis, path->velocity),
                       unrotate(box.axis, path->acceleration)};
    float radii = shape->radius + radius;
    float aim = aimed_distance(state, radii);
    vec2 end = position_at(&center, state->duration);
    vec2 start_beyond = {fabsf(center.start.x) - box.half.x, fabsf(center.start.y) - box.half.y};
    vec2 end_beyond = {end.x * copysignf(1, center.start.x) - box.half.x,
                       end.y * copysignf(1, center.start.y) - box.half.y};
    // Most balls stay in front of one face.
    float chord_height = max_float(min_float(start_beyond.x, end_beyond.x), min_float(start_beyond.y, end_beyond.y));
    if (chord_height - sag_of(state, &center) > aim) return clear_throughout(state);
    if (is_straight(&center) && aim > 0 && max_float(start_beyond.x, start_beyond.y) > aim + state->tolerance)
        return fly_at_box(state, box.half, &center, aim);
    return follow_center(state, (obstacle){NULL, box.half}, radii, &center);
}

static sweep_result sweep_at_hull(search *state, const piece *shape, float radius, const parabola *center) {
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    float growth = aimed_distance(state, radius);
    vec2 end = position_at(center, state->duration);
    float start_height = -FLT_MAX;
    float chord_height = -FLT_MAX;
    for (uint32_t face = 0; face < hull.count; face++) {
        float height = face_height(&hull, face, center->start);
        start_height = max_float(height, start_height);
        chord_height = max_float(min_float(height, face_height(&hull, face, end)), chord_height);
    }
    if (chord_height - sag_of(state, center) > growth) return clear_throughout(state);

    // On a straight path the centre is a ray against the piece, grown by the radius.
    convex grown = {hull.vertices, hull.count, {hull.radii[0] + growth, hull.radii[1] + growth}};
    float speed = length(center->velocity);
    if (!is_straight(center) || min_float(grown.radii[0], grown.radii[1]) < 0 ||
        start_height <= growth + state->tolerance || square(speed) < FLT_MIN) {
        return follow_center(state, (obstacle){&hull, {0, 0}}, radius, center);
    }
    ray line = {center->start, scale(center->velocity, 1 / speed), speed * state->duration};
    clearance hit;
    if (!crm_ray_enters_convex(&line, &grown, &hit)) return clear_throughout(state);
    return (sweep_result){SWEEP_HIT, min_float(hit.distance / speed, state->duration)};
}

sweep_result crm_sweep_ball(const piece *shape, float radius, const parabola *center, float duration, float target,
                            float tolerance) {
    if (shape->kind == PIECE_CIRCLE)
        return crm_sweep_balls(shape->radius + radius, center, duration, target, tolerance);
    search state = {duration, target, tolerance, 0};
    return shape->kind == PIECE_BOX ? sweep_at_box(&state, shape, radius, center)
                                    : sweep_at_hull(&state, shape, radius, center);
}
