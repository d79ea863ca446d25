#include "narrowphase/sweep.h"

#include "narrowphase/advance.h"
#include "narrowphase/distance.h"
#include "narrowphase/manifold.h"
#include "narrowphase/ray.h"

// Ordinary pairs need under ten. Only long grazes and many turns come near this.
enum { MOST_ROUNDS = 48 };

// In tolerances above the target. A step aims at the middle of the band that counts as a hit.
static const float HIT_BAND = 0.5F;
static const float AIM = 0.25F;
// In tolerances: what a step may use up even at the target, so that it always gets somewhere.
static const float LEAST_HEADROOM = 1.0F / 64;
// In radians. Past this much turning the remainder of a second-order series outweighs its terms.
static const float WIDEST_TURN = 1;
// The factor by which the time that a step looks ahead may shrink, or outgrow the last step.
static const float HORIZON_CHANGE = 4;

typedef struct search {
    float duration, target, tolerance;
    float time;
} search;

typedef struct measurement {
    clearance apart;
    bool falling;
} measurement;

// Turning does not move a circle that is centred on its pivot.
static float effective_spin(const swept_piece *swept) {
    return swept->piece.kind == PIECE_CIRCLE && swept->offset.x == 0 && swept->offset.y == 0 ? 0 : swept->spin;
}

FORCE_INLINE mover mover_at(const swept_piece *swept, float spin, float time) {
    vec2 pivot = add_scaled(swept->position, add_scaled(swept->velocity, swept->acceleration, 0.5F * time), time);
    rotation turned = advance_rotation(swept->rotation, spin * time);
    return (mover){{swept->piece, {add(pivot, rotate(turned, swept->offset)), turned}},
                   pivot,
                   add_scaled(swept->velocity, swept->acceleration, time),
                   swept->acceleration,
                   spin};
}

placed_piece crm_swept_piece_at(const swept_piece *swept, float time) {
    return mover_at(swept, swept->spin, time).placed;
}

static bool in_band(const search *state, float distance) {
    return distance <= state->target + HIT_BAND * state->tolerance;
}

// Whether the search ends here without a look ahead. A pair that starts too near without closing gets a new target.
static bool has_arrived(search *state, measurement now) {
    if (state->time > 0) return now.falling && in_band(state, now.apart.distance);
    if (now.apart.distance > state->target) return false;
    if (!now.falling) state->target = now.apart.distance - state->tolerance;
    return now.falling;
}

static float headroom_at(const search *state, float distance) {
    float above = distance - state->target;
    float headroom = in_band(state, distance) ? (1 - AIM) * above : above - AIM * state->tolerance;
    return max_float(headroom, max_float(LEAST_HEADROOM * state->tolerance, FLT_MIN));
}

// Takes a safe step. False, with the outcome, when that ends the search.
static bool take_step(search *state, measurement now, float step, sweep_outcome *outcome) {
    if (step >= state->duration - state->time) {
        state->time = state->duration;
        *outcome = SWEEP_CLEAR;
        return false;
    }
    float next = state->time + step;
    // A hit can be nearer than a float can tell times apart.
    if (now.falling && (next == state->time || in_band(state, now.apart.distance))) {
        *outcome = SWEEP_HIT;
        return false;
    }
    state->time = max_float(next, state->time + max_float(state->time * FLT_EPSILON, FLT_MIN));
    state->time = min_float(state->time, state->duration);
    return true;
}

// With no acceleration a circle's centre is a ray against the other piece, grown by its radius.
static sweep_result cast_center(const search *state, convex grown, vec2 center, vec2 velocity) {
    float speed = length(velocity);
    ray line = {center, scale(velocity, 1 / speed), speed * state->duration};
    clearance hit;
    bool hits = grown.count == 1 ? ray_enters_circle(&line, (vec2){0, 0}, grown.radii[0], &hit)
                                 : crm_ray_enters_convex(&line, &grown, &hit);
    if (!hits) return (sweep_result){SWEEP_CLEAR, state->duration};
    return (sweep_result){SWEEP_HIT, min_float(hit.distance / speed, state->duration)};
}

// A circle against a convex piece, neither turning: a point on a parabola in the piece's frame.
FORCE_INLINE sweep_result follow_center(search state, const convex *hull, float radius, vec2 start, vec2 velocity,
                                        vec2 acceleration) {
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        vec2 center = add_scaled(start, add_scaled(velocity, acceleration, 0.5F * state.time), state.time);
        clearance apart =
            hull->count == 1 ? circle_clearance(center, hull->radii[0], (vec2){0, 1}) : convex_clearance(hull, center);
        apart.distance -= radius;
        float rate = dot(apart.normal, add_scaled(velocity, acceleration, state.time));
        measurement now = {apart, rate < 0};
        if (has_arrived(&state, now)) return (sweep_result){SWEEP_HIT, state.time};
        float step = first_root(headroom_at(&state, apart.distance), rate, dot(apart.normal, acceleration),
                                state.duration - state.time);
        if (!take_step(&state, now, step, &outcome)) break;

        float growth = radius + state.target + AIM * state.tolerance;
        convex grown = {hull->vertices, hull->count, {hull->radii[0] + growth, hull->radii[1] + growth}};
        if (same_vec2(acceleration, (vec2){0, 0}) && grown.radii[0] >= 0 && grown.radii[1] >= 0 &&
            length_squared(velocity) >= FLT_MIN) {
            return cast_center(&state, grown, start, velocity);
        }
    }
    return (sweep_result){outcome, state.time};
}

static sweep_result sweep_circle(search state, const swept_piece *a, const swept_piece *b) {
    vec2 start =
        add(sub(b->position, a->position), sub(rotate(b->rotation, b->offset), rotate(a->rotation, a->offset)));
    vec2 velocity = sub(b->velocity, a->velocity);
    vec2 acceleration = sub(b->acceleration, a->acceleration);
    if (a->piece.kind == PIECE_CIRCLE) {
        convex ball = {NULL, 1, {a->piece.radius, a->piece.radius}};
        return follow_center(state, &ball, b->piece.radius, start, velocity, acceleration);
    }
    piece_vertex room[2];
    convex hull = convex_of(&a->piece, room);
    return follow_center(state, &hull, b->piece.radius, unrotate(a->rotation, start), unrotate(a->rotation, velocity),
                         unrotate(a->rotation, acceleration));
}

static bool closes_at(const mover *a, const mover *b, vec2 point, vec2 normal) {
    return dot(normal, sub(b->velocity, a->velocity)) + b->spin * cross(sub(point, b->pivot), normal) <
           a->spin * cross(sub(point, a->pivot), normal);
}

static measurement measure(const mover *a, const mover *b, float tolerance) {
    if (a->placed.piece.kind == PIECE_ARC || b->placed.piece.kind == PIECE_CIRCLE) {
        closest_points closest = crm_distance(&a->placed, &b->placed);
        return (measurement){{closest.normal, closest.distance}, closes_at(a, b, closest.on_b, closest.normal)};
    }
    // Where two faces lie flat together, either end can be the one that closes.
    piece_pair pair = {a->placed, b->placed, FLT_MAX, 0, 0};
    manifold contact = crm_collide(&pair);
    measurement now = {{contact.normal, contact.gap}, false};
    for (uint32_t i = 0; i < contact.count; i++) {
        bool nearest = contact.points[i].separation <= contact.gap + LEAST_HEADROOM * tolerance;
        now.falling = now.falling || (nearest && closes_at(a, b, contact.points[i].point, contact.normal));
    }
    return now;
}

static float bounding_radius(const swept_piece *swept) {
    if (swept->piece.kind != PIECE_TAPER) return swept->reach + swept->piece.radius;
    piece_vertex room[2];
    convex hull = convex_of(&swept->piece, room);
    return swept->reach + max_float(hull.radii[0], hull.radii[1]);
}

// The circles that the pieces turn within never meet.
static bool stays_far(const search *state, const swept_piece *a, const swept_piece *b) {
    clearance apart =
        circle_clearance(sub(b->position, a->position), bounding_radius(a) + bounding_radius(b), (vec2){0, 1});
    float headroom = apart.distance - state->target;
    return headroom > 0 &&
           first_root(headroom, dot(apart.normal, sub(b->velocity, a->velocity)),
                      dot(apart.normal, sub(b->acceleration, a->acceleration)), state->duration) >= state->duration;
}

// a's kind is at least b's.
static sweep_result sweep_in_order(search state, const swept_piece *a, const swept_piece *b) {
    float spin_a = effective_spin(a);
    float spin_b = effective_spin(b);
    float spin = max_float(fabsf(spin_a), fabsf(spin_b));
    if (spin == 0 && b->piece.kind == PIECE_CIRCLE && a->piece.kind != PIECE_ARC) return sweep_circle(state, a, b);
    if (stays_far(&state, a, b)) return (sweep_result){SWEEP_CLEAR, state.duration};

    sweep_outcome outcome = SWEEP_UNDECIDED;
    float horizon = spin * state.duration > WIDEST_TURN ? WIDEST_TURN / spin : state.duration;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        mover at_a = mover_at(a, spin_a, state.time);
        mover at_b = mover_at(b, spin_b, state.time);
        measurement now = measure(&at_a, &at_b, state.tolerance);
        if (has_arrived(&state, now)) return (sweep_result){SWEEP_HIT, state.time};
        horizon = min_float(horizon, state.duration - state.time);
        float step = crm_safe_advance(&at_a, &at_b, now.apart, headroom_at(&state, now.apart.distance), horizon);
        if (!take_step(&state, now, step, &outcome)) break;
        if (spin > 0) horizon = max_float(HORIZON_CHANGE * step, horizon / HORIZON_CHANGE);
    }
    return (sweep_result){outcome, state.time};
}

sweep_result crm_sweep(const swept_piece *a, const swept_piece *b, float duration, float target, float tolerance) {
    search state = {duration, target, tolerance, 0};
    return a->piece.kind >= b->piece.kind ? sweep_in_order(state, a, b) : sweep_in_order(state, b, a);
}
