#include "narrowphase/sweep.h"

#include "narrowphase/advance.h"
#include "narrowphase/clearance.h"
#include "narrowphase/distance.h"
#include "narrowphase/hull_sweep.h"
#include "narrowphase/manifold.h"
#include "narrowphase/sweep_search.h"

// A measurement with its normal, from a to b.
typedef struct survey {
    measurement gap;
    vec2 normal;
} survey;

static bool has_offset(const swept_piece *swept) { return swept->offset.x != 0 || swept->offset.y != 0; }

// Turning does not move a circle that is centred on its pivot.
static float effective_spin(const swept_piece *swept) {
    return swept->piece.kind == PIECE_CIRCLE && !has_offset(swept) ? 0 : swept->spin;
}

// Of b's pivot, from a's.
FORCE_INLINE parabola relative_path(const swept_piece *a, const swept_piece *b) {
    return (parabola){sub(b->position, a->position), sub(b->velocity, a->velocity),
                      sub(b->acceleration, a->acceleration)};
}

FORCE_INLINE sweep_result sweep_circle(const search *state, const swept_piece *a, const swept_piece *b) {
    parabola center = relative_path(a, b);
    if (has_offset(a) || has_offset(b)) {
        center.start = add(center.start, sub(rotate(b->rotation, b->offset), rotate(a->rotation, a->offset)));
    }
    if (a->piece.kind == PIECE_CIRCLE)
        return crm_sweep_balls(a->piece.radius + b->piece.radius, &center, state->duration, state->target,
                               state->tolerance);
    parabola local = {unrotate(a->rotation, center.start), unrotate(a->rotation, center.velocity),
                      unrotate(a->rotation, center.acceleration)};
    return crm_sweep_ball(&a->piece, b->piece.radius, &local, state->duration, state->target, state->tolerance);
}

FORCE_INLINE bool closes_at(const mover *a, const mover *b, vec2 point, vec2 normal) {
    return dot(normal, sub(b->velocity, a->velocity)) + b->spin * cross(sub(point, b->pivot), normal) <
           a->spin * cross(sub(point, a->pivot), normal);
}

static survey measure(const search *state, const mover *a, const mover *b) {
    if (b->placed.piece.kind == PIECE_CIRCLE) {
        vec2 center = b->placed.at.position;
        clearance apart = piece_clearance(&a->placed.piece, to_local(a->placed.at, center));
        vec2 normal = rotate(a->placed.at.rotation, apart.normal);
        return (survey){{apart.distance - b->placed.piece.radius, closes_at(a, b, center, normal)}, normal};
    }
    if (a->placed.piece.kind == PIECE_ARC) {
        closest_points closest = crm_distance(&a->placed, &b->placed);
        return (survey){{closest.distance, closes_at(a, b, closest.on_b, closest.normal)}, closest.normal};
    }
    // Far from the target any separating line will do, and the pair is taken to be closing. Near it, where two faces
    // lie flat together, either end can be the one that closes.
    piece_pair pair = {a->placed, b->placed, state->target + state->tolerance, 0, 0, false};
    manifold contact = crm_collide(&pair);
    bool falling = contact.count == 0;
    for (uint32_t i = 0; i < contact.count; i++) {
        bool nearest = contact.points[i].separation <= contact.gap + LEAST_HEADROOM * state->tolerance;
        falling = falling || (nearest && closes_at(a, b, contact.points[i].point, contact.normal));
    }
    return (survey){{contact.gap, falling}, contact.normal};
}

// A time in which the distance just measured cannot fall by more than `headroom`. A first-order bound comes first, with
// the surfaces `turning` their worst way. It settles most pairs that turn slowly.
static float advance(const mover *a, const mover *b, survey now, float turning, float headroom, float horizon,
                     float left) {
    if (a->placed.piece.kind != PIECE_ARC &&
        first_root(headroom, dot(now.normal, sub(b->velocity, a->velocity)) - turning,
                   dot(now.normal, sub(b->acceleration, a->acceleration)), left) >= left)
        return left;
    return crm_safe_advance(a, b, (clearance){now.normal, now.gap.distance}, headroom, horizon);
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

// Beside a very large piece a step can overshoot by rounding error, and one thinner than that comes out on the far
// side.
static bool slipped_through(const search *state, survey before, survey now, float radii) {
    float noise = DISTANCE_NOISE * radii;
    return before.gap.falling && dot(before.normal, now.normal) < 0 && in_band(state, now.gap.distance - noise);
}

// The kind of a is at least that of b. `radii` are those of the circles that they turn within, together.
static sweep_result take_rounds(search *state, const swept_piece *a, const swept_piece *b, float radii) {
    const float spin_a = effective_spin(a);
    const float spin_b = effective_spin(b);
    const float spin = max_float(fabsf(spin_a), fabsf(spin_b));
    const float turning = fabsf(spin_a) * a->reach + fabsf(spin_b) * b->reach;
    float horizon = spin * state->duration > WIDEST_TURN ? WIDEST_TURN / spin : state->duration;
    survey before = {{0, false}, {0, 0}};
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        mover at_a = mover_at(a, spin_a, state->time);
        mover at_b = mover_at(b, spin_b, state->time);
        float left = state->duration - state->time;
        horizon = min_float(horizon, left);
        survey now = measure(state, &at_a, &at_b);
        if (has_arrived(state, now.gap) || slipped_through(state, before, now, radii))
            return (sweep_result){SWEEP_HIT, state->time};
        before = now;
        float step = advance(&at_a, &at_b, now, turning, headroom_at(state, now.gap.distance), horizon, left);
        if (!take_step(state, now.gap, step, &outcome)) break;
        if (spin > 0) horizon = max_float(HORIZON_CHANGE * step, horizon / HORIZON_CHANGE);
    }
    return (sweep_result){outcome, state->time};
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

static sweep_result sweep_hulls(const search *state, const swept_piece *a, const swept_piece *b) {
    hull_sweep alone = {.a = hull_of(&a->piece, a->offset, a->rotation, 0, a->spin),
                        .b = hull_of(&b->piece, b->offset, b->rotation, 0, b->spin),
                        .pivot = relative_path(a, b),
                        .duration = state->duration,
                        .target = state->target};
    PICK_KERNELS(crm_hull_sweep_kernels, ISA_SCALAR)->sweep(&alone, 1, state->tolerance);
    return (sweep_result){alone.outcome, alone.time};
}

static sweep_result sweep_pieces(search *state, const swept_piece *a, const swept_piece *b) {
    const float radii = bounding_radius(a) + bounding_radius(b);
    if (stays_far(state, a, b, radii)) return clear_throughout(state);
    if (are_small_hulls(a->piece.kind, a->piece.count, b->piece.count)) return sweep_hulls(state, a, b);
    return take_rounds(state, a, b, radii);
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
