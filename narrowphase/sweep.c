#include "narrowphase/sweep.h"

#include "narrowphase/advance.h"
#include "narrowphase/clearance.h"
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

// Relative to the pieces' sizes: the rounding error in their distance.
static const float DISTANCE_NOISE = 8 * FLT_EPSILON;

typedef struct search {
    float duration, target, tolerance;
    float time;
} search;

typedef struct measurement {
    clearance apart;
    bool falling;
} measurement;

static bool has_offset(const swept_piece *swept) { return swept->offset.x != 0 || swept->offset.y != 0; }

// Turning does not move a circle that is centred on its pivot.
static float effective_spin(const swept_piece *swept) {
    return swept->piece.kind == PIECE_CIRCLE && !has_offset(swept) ? 0 : swept->spin;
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

static sweep_result clear_throughout(const search *state) { return (sweep_result){SWEEP_CLEAR, state->duration}; }

// The centre of a circle, seen from a piece when neither turns.
typedef struct parabola {
    vec2 start, velocity, acceleration;
} parabola;

static vec2 parabola_at(const parabola *center, float time) {
    return add_scaled(center->start, add_scaled(center->velocity, center->acceleration, 0.5F * time), time);
}

static bool is_straight(const parabola *center) { return center->acceleration.x == 0 && center->acceleration.y == 0; }

// A hull with one vertex is a circle at the origin, and its vertices are not read.
FORCE_INLINE sweep_result follow_center(search *state, const convex *hull, float radius, const parabola *center) {
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        vec2 point = parabola_at(center, state->time);
        clearance apart =
            hull->count == 1 ? circle_clearance(point, hull->radii[0], (vec2){0, 1}) : convex_clearance(hull, point);
        apart.distance -= radius;
        float rate = dot(apart.normal, add_scaled(center->velocity, center->acceleration, state->time));
        measurement now = {apart, rate < 0};
        if (has_arrived(state, now)) return (sweep_result){SWEEP_HIT, state->time};
        float step = first_root(headroom_at(state, apart.distance), rate, dot(apart.normal, center->acceleration),
                                state->duration - state->time);
        if (!take_step(state, now, step, &outcome)) break;
    }
    return (sweep_result){outcome, state->time};
}

static sweep_result sweep_circles(search *state, float radii, const parabola *center) {
    float reach = radii + state->target + AIM * state->tolerance;
    float squared = length_squared(center->start);
    if (!is_straight(center) || reach <= 0 || squared <= square(reach + state->tolerance)) {
        return follow_center(state, &(convex){NULL, 1, {radii, radii}}, 0, center);
    }
    float toward = -dot(center->start, center->velocity);
    float discriminant =
        square(reach) * length_squared(center->velocity) - square(cross(center->start, center->velocity));
    if (min_float(toward, discriminant) <= 0) return clear_throughout(state);
    float time = (squared - square(reach)) / (toward + sqrtf(discriminant));
    return time <= state->duration ? (sweep_result){SWEEP_HIT, time} : clear_throughout(state);
}

static sweep_result sweep_circle_at_convex(search *state, const piece *shape, float radius, const parabola *center) {
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    float growth = radius + state->target + AIM * state->tolerance;
    vec2 end = parabola_at(center, state->duration);
    float start_height = -FLT_MAX;
    float chord_height = -FLT_MAX;
    for (uint32_t face = 0; face < hull.count; face++) {
        float height = face_height(&hull, face, center->start);
        start_height = max_float(height, start_height);
        chord_height = max_float(min_float(height, face_height(&hull, face, end)), chord_height);
    }
    // Most circles stay in front of one face.
    float sag = 0.125F * (fabsf(center->acceleration.x) + fabsf(center->acceleration.y)) * square(state->duration);
    if (chord_height - sag > growth) return clear_throughout(state);

    // On a straight path the centre is a ray against the piece, grown by the radius.
    convex grown = {hull.vertices, hull.count, {hull.radii[0] + growth, hull.radii[1] + growth}};
    float speed = length(center->velocity);
    if (!is_straight(center) || min_float(grown.radii[0], grown.radii[1]) < 0 ||
        start_height <= growth + state->tolerance || square(speed) < FLT_MIN) {
        return follow_center(state, &hull, radius, center);
    }
    ray line = {center->start, scale(center->velocity, 1 / speed), speed * state->duration};
    clearance hit;
    if (!crm_ray_enters_convex(&line, &grown, &hit)) return clear_throughout(state);
    return (sweep_result){SWEEP_HIT, min_float(hit.distance / speed, state->duration)};
}

FORCE_INLINE sweep_result sweep_circle(search *state, const swept_piece *a, const swept_piece *b) {
    parabola center = {sub(b->position, a->position), sub(b->velocity, a->velocity),
                       sub(b->acceleration, a->acceleration)};
    if (has_offset(a) || has_offset(b)) {
        center.start = add(center.start, sub(rotate(b->rotation, b->offset), rotate(a->rotation, a->offset)));
    }
    if (a->piece.kind == PIECE_CIRCLE) return sweep_circles(state, a->piece.radius + b->piece.radius, &center);
    parabola local = {unrotate(a->rotation, center.start), unrotate(a->rotation, center.velocity),
                      unrotate(a->rotation, center.acceleration)};
    return sweep_circle_at_convex(state, &a->piece, b->piece.radius, &local);
}

FORCE_INLINE bool closes_at(const mover *a, const mover *b, vec2 point, vec2 normal) {
    return dot(normal, sub(b->velocity, a->velocity)) + b->spin * cross(sub(point, b->pivot), normal) <
           a->spin * cross(sub(point, a->pivot), normal);
}

static measurement measure(const mover *a, const mover *b, float tolerance) {
    if (b->placed.piece.kind == PIECE_CIRCLE) {
        vec2 center = b->placed.at.position;
        clearance apart = piece_clearance(&a->placed.piece, to_local(a->placed.at, center));
        apart = (clearance){rotate(a->placed.at.rotation, apart.normal), apart.distance - b->placed.piece.radius};
        return (measurement){apart, closes_at(a, b, center, apart.normal)};
    }
    if (a->placed.piece.kind == PIECE_ARC) {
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
    float reach = swept->spin != 0 ? swept->reach : crm_piece_reach(&swept->piece, negate(swept->offset));
    if (swept->piece.kind != PIECE_TAPER) return reach + swept->piece.radius;
    piece_vertex room[2];
    convex hull = convex_of(&swept->piece, room);
    return reach + max_float(hull.radii[0], hull.radii[1]);
}

// The circles that the pieces turn within never meet.
static bool stays_far(const search *state, const swept_piece *a, const swept_piece *b, float radii) {
    clearance apart = circle_clearance(sub(b->position, a->position), radii, (vec2){0, 1});
    float headroom = apart.distance - state->target;
    return headroom > 0 &&
           first_root(headroom, dot(apart.normal, sub(b->velocity, a->velocity)),
                      dot(apart.normal, sub(b->acceleration, a->acceleration)), state->duration) >= state->duration;
}

// A first-order bound, with each piece turning its worst way. It settles most pairs that turn slowly.
static bool surely_clear(const mover *a, const mover *b, vec2 normal, float headroom, float turning, float time) {
    return a->placed.piece.kind != PIECE_ARC &&
           first_root(headroom, dot(normal, sub(b->velocity, a->velocity)) - turning,
                      dot(normal, sub(b->acceleration, a->acceleration)), time) >= time;
}

// Beside a very large piece a step can overshoot by rounding error, and one thinner than that comes out on the far
// side.
static bool slipped_through(const search *state, measurement before, measurement now, float radii) {
    float noise = DISTANCE_NOISE * radii;
    return before.falling && dot(before.apart.normal, now.apart.normal) < 0 &&
           in_band(state, now.apart.distance - noise);
}

static sweep_result sweep_pieces(search *state, const swept_piece *a, const swept_piece *b) {
    float radii = bounding_radius(a) + bounding_radius(b);
    if (stays_far(state, a, b, radii)) return clear_throughout(state);
    float spin_a = effective_spin(a);
    float spin_b = effective_spin(b);
    float spin = max_float(fabsf(spin_a), fabsf(spin_b));
    float turning = fabsf(spin_a) * a->reach + fabsf(spin_b) * b->reach;
    float horizon = spin * state->duration > WIDEST_TURN ? WIDEST_TURN / spin : state->duration;
    measurement before = {.falling = false};
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        mover at_a = mover_at(a, spin_a, state->time);
        mover at_b = mover_at(b, spin_b, state->time);
        measurement now = measure(&at_a, &at_b, state->tolerance);
        if (has_arrived(state, now) || slipped_through(state, before, now, radii)) {
            return (sweep_result){SWEEP_HIT, state->time};
        }
        before = now;
        float headroom = headroom_at(state, now.apart.distance);
        float left = state->duration - state->time;
        if (surely_clear(&at_a, &at_b, now.apart.normal, headroom, turning, left)) return clear_throughout(state);
        horizon = min_float(horizon, left);
        float step = crm_safe_advance(&at_a, &at_b, now.apart, headroom, horizon);
        if (!take_step(state, now, step, &outcome)) break;
        if (spin > 0) horizon = max_float(HORIZON_CHANGE * step, horizon / HORIZON_CHANGE);
    }
    return (sweep_result){outcome, state->time};
}

sweep_result crm_sweep(const swept_piece *a, const swept_piece *b, float duration, float target, float tolerance) {
    search state = {duration, target, tolerance, 0};
    const swept_piece *major = a->piece.kind >= b->piece.kind ? a : b;
    const swept_piece *minor = a->piece.kind >= b->piece.kind ? b : a;
    if (minor->piece.kind == PIECE_CIRCLE && major->piece.kind != PIECE_ARC && effective_spin(a) == 0 &&
        effective_spin(b) == 0) {
        return sweep_circle(&state, major, minor);
    }
    return sweep_pieces(&state, major, minor);
}
