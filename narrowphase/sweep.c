#include "narrowphase/sweep.h"

#include "narrowphase/clearance.h"
#include "narrowphase/distance.h"
#include "narrowphase/manifold.h"
#include "narrowphase/sweep_rounds.h"

static bool has_offset(const swept_piece *swept) { return swept->offset.x != 0 || swept->offset.y != 0; }

// Turning does not move a circle that is centred on its pivot.
static float effective_spin(const swept_piece *swept) {
    return swept->piece.kind == PIECE_CIRCLE && !has_offset(swept) ? 0 : swept->spin;
}

FORCE_INLINE sweep_result sweep_circle(const search *state, const swept_piece *a, const swept_piece *b) {
    parabola center = {sub(b->position, a->position), sub(b->velocity, a->velocity),
                       sub(b->acceleration, a->acceleration)};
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

static survey measure(void *context, const search *state, const mover *a, const mover *b, float horizon) {
    (void)context, (void)horizon;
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
    piece_pair pair = {a->placed, b->placed, state->target + state->tolerance, 0, 0};
    manifold contact = crm_collide(&pair);
    bool falling = contact.count == 0;
    for (uint32_t i = 0; i < contact.count; i++) {
        bool nearest = contact.points[i].separation <= contact.gap + LEAST_HEADROOM * state->tolerance;
        falling = falling || (nearest && closes_at(a, b, contact.points[i].point, contact.normal));
    }
    return (survey){{contact.gap, falling}, contact.normal};
}

// A first-order bound comes first, with each piece turning its worst way. It settles most pairs that turn slowly.
static float advance(void *context, const mover *a, const mover *b, survey now, float headroom, step_limits limits) {
    const float *turning = context;
    if (a->placed.piece.kind != PIECE_ARC &&
        first_root(headroom, dot(now.normal, sub(b->velocity, a->velocity)) - *turning,
                   dot(now.normal, sub(b->acceleration, a->acceleration)), limits.left) >= limits.left)
        return limits.left;
    return crm_safe_advance(a, b, (clearance){now.normal, now.gap.distance}, headroom, limits.horizon);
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

static bool is_small_hull(const piece *shape) {
    return shape->kind == PIECE_CIRCLE || (is_polygon(shape->kind) && shape->count <= MOST_SWEPT_CORNERS);
}

static sweep_result sweep_pieces(instruction_set isa, search *state, const swept_piece *a, const swept_piece *b) {
    const swept_pair pair = {a, b, effective_spin(a), effective_spin(b), bounding_radius(a) + bounding_radius(b)};
    if (stays_far(state, a, b, pair.radii)) return clear_throughout(state);
    if (a->piece.kind != PIECE_CIRCLE && is_small_hull(&a->piece) && is_small_hull(&b->piece))
        return PICK_KERNELS(crm_sweep_kernels, isa)->hulls(state, &pair);
    float turning = fabsf(pair.spin_a) * a->reach + fabsf(pair.spin_b) * b->reach;
    return take_rounds(state, &pair, measure, advance, &turning);
}

sweep_result crm_sweep(instruction_set isa, const swept_piece *a, const swept_piece *b, float duration, float target,
                       float tolerance) {
    search state = {duration, target, tolerance, 0};
    const swept_piece *major = a->piece.kind >= b->piece.kind ? a : b;
    const swept_piece *minor = a->piece.kind >= b->piece.kind ? b : a;
    if (minor->piece.kind == PIECE_CIRCLE && major->piece.kind != PIECE_ARC && effective_spin(a) == 0 &&
        effective_spin(b) == 0) {
        return sweep_circle(&state, major, minor);
    }
    return sweep_pieces(isa, &state, major, minor);
}
