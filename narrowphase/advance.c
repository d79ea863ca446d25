// Conservative advancement (Mirtich), to second order. A separating line is fixed to one piece and turns with it, and
// each corner of the other is followed in that turning frame by its Taylor series, with a bound on the remainder. So a
// ball that rides a flipper, or a box that slides, is seen to keep its distance however fast the two move.
#include "narrowphase/advance.h"

#include "narrowphase/arc.h"
#include "narrowphase/distance.h"

// Relative to an arc's radius: the rounding error in a distance from its centre.
static const float RADIAL_SLACK = 32 * FLT_EPSILON;

FORCE_INLINE point_path path_at_arm(const relative_motion *motion, vec2 arm) {
    const point_path *pivot = &motion->pivot;
    return (point_path){add(pivot->position, arm), add_scaled(pivot->velocity, turn_left(arm), motion->spin),
                        add_scaled(pivot->acceleration, arm, -square(motion->spin)),
                        pivot->stray + motion->stray_per_arm * (fabsf(arm.x) + fabsf(arm.y))};
}

FORCE_INLINE point_path corner_path(const relative_motion *motion, const convex *shape, uint32_t index) {
    return path_at_arm(motion, add(motion->origin, rotate(motion->turned, shape->vertices[index].point)));
}

// Until a point has come down `headroom` against a normal.
FORCE_INLINE float time_above(const point_path *point, vec2 normal, float headroom, float limit) {
    return first_root(headroom, dot(normal, point->velocity), dot(normal, point->acceleration) - point->stray, limit);
}

// Until a point has gone `headroom` farther from the frame's origin, by the same series for its squared distance.
static float time_within(const point_path *point, float headroom, float horizon) {
    float distance = length(point->position);
    float speed = length(point->velocity);
    float drift = 0.5F * (length(point->acceleration) + point->stray) * horizon;
    float curvature = square(speed + drift) + dot(point->position, point->acceleration) + distance * point->stray;
    return first_root(headroom * (distance + 0.5F * headroom), -dot(point->position, point->velocity), -curvature,
                      horizon);
}

// Until any corner has come `headroom` below where the lowest is now.
static float time_above_line(const relative_motion *motion, const convex *shape, vec2 normal, float headroom) {
    vec2 down = negate(unrotate(motion->turned, normal));
    float lowest = convex_extent(shape, down);
    float time = motion->horizon;
    for (uint32_t i = 0; i < shape->count; i++) {
        point_path corner = corner_path(motion, shape, i);
        time = time_above(&corner, normal, headroom + (lowest - vertex_extent(shape, i, down)), time);
    }
    return time;
}

static float time_in_frame(const mover *moving, const mover *frame, vec2 normal, float headroom, float horizon) {
    piece_vertex room[2];
    convex shape = convex_of(&moving->placed.piece, room);
    relative_motion motion = motion_of(moving, frame, horizon);
    return time_above_line(&motion, &shape, normal, headroom);
}

// A convex piece as an arc sees it.
typedef struct arc_approach {
    const mover *frame, *moving;
    arc curve; // in the pair's axes
    convex shape;
    relative_motion motion;
    float headroom;
    float level; // the distance that must be kept
} arc_approach;

// Nothing can close faster than it moves.
static float time_at_full_speed(const arc_approach *approach) {
    float time = approach->motion.horizon;
    for (uint32_t i = 0; i < approach->shape.count; i++) {
        point_path corner = corner_path(&approach->motion, &approach->shape, i);
        time =
            first_root(approach->headroom, -length(corner.velocity), -length(corner.acceleration) - corner.stray, time);
    }
    return time;
}

// While a line separates the piece from the arc's convex hull.
static float time_outside_hull(const arc_approach *approach, vec2 normal) {
    const relative_motion *motion = &approach->motion;
    float lowest = dot(normal, add(motion->pivot.position, motion->origin)) -
                   convex_extent(&approach->shape, negate(unrotate(motion->turned, normal)));
    float headroom = lowest - arc_extent(&approach->curve, normal) - approach->level;
    return headroom > 0 ? time_above_line(motion, &approach->shape, normal, headroom) : 0;
}

// An end that is through a thin piece sinks deeper as it draws away from the far side.
static float time_piercing(const arc_approach *approach, uint32_t end, const point_path *tip, float limit) {
    rotation turned = approach->motion.turned;
    clearance face = pierced_face(&approach->shape, unrotate(turned, tip->position),
                                  unrotate(turned, arc_exit(&approach->curve, end)));
    float headroom = face.distance - approach->curve.rounding - approach->level;
    float noise = RADIAL_SLACK * approach->curve.radius;
    if (approach->shape.count == 1 || face.distance > noise || headroom < -noise) return limit;
    return time_above(tip, rotate(turned, face.normal), max_float(headroom, approach->headroom), limit);
}

// Here and below, `seen` is the arc as the piece sees it.
static float time_off_ends(const arc_approach *approach, const relative_motion *seen) {
    float time = approach->motion.horizon;
    if (arc_is_ring(&approach->curve)) return time;
    for (uint32_t end = 0; end < 2; end++) {
        vec2 tip = arc_end(&approach->curve, end);
        closest_points near =
            crm_point_distance(&approach->moving->placed, add(approach->frame->placed.at.position, tip));
        float headroom = max_float(near.distance - approach->curve.rounding - approach->level, approach->headroom);
        point_path point = path_at_arm(seen, add(seen->origin, tip));
        time = time_above(&point, near.normal, headroom, time);
        if (approach->level < -approach->curve.rounding) time = time_piercing(approach, end, &point, time);
    }
    return time;
}

// Until the piece could touch the arc's back, which it can only do from wholly outside the circle.
static float time_off_back(const arc_approach *approach, const relative_motion *seen) {
    const arc *curve = &approach->curve;
    closest_points near = crm_point_distance(&approach->moving->placed, approach->frame->placed.at.position);
    vec2 outward = negate(near.normal);
    float touching = curve->radius + curve->rounding + approach->level;
    float headroom = near.distance - touching;
    if (headroom > -RADIAL_SLACK * curve->radius && arc_spans(curve, outward)) {
        headroom = max_float(headroom, approach->headroom);
    }
    float time = time_outside_hull(approach, outward);
    if (headroom > 0) {
        point_path center = path_at_arm(seen, seen->origin);
        return max_float(time_above(&center, near.normal, headroom, seen->horizon), time);
    }
    if (fabsf(near.distance) >= touching) return time;
    point_path innermost = path_at_arm(&approach->motion, sub(near.on_a, approach->moving->pivot));
    return max_float(time_within(&innermost, touching - fabsf(near.distance), seen->horizon), time);
}

// While a point stays out of the wedge that the arc spans.
static float time_off_span(const arc *curve, const point_path *point, float horizon) {
    float times[2];
    for (uint32_t end = 0; end < 2; end++) {
        vec2 normal = arc_exit(curve, end);
        float headroom = dot(normal, point->position);
        times[end] = headroom > 0 ? time_above(point, normal, headroom, horizon) : 0;
    }
    return curve->half.c >= 0 ? max_float(times[0], times[1]) : min_float(times[0], times[1]);
}

// How far from the centre a corner is when it touches the inside.
static float inner_limit(const arc_approach *approach, uint32_t index) {
    return approach->curve.radius - approach->curve.rounding - convex_radius(&approach->shape, index) - approach->level;
}

// Until a corner could touch the arc's inside.
static float time_off_inside(const arc_approach *approach, uint32_t index) {
    const arc *curve = &approach->curve;
    float horizon = approach->motion.horizon;
    float touching = inner_limit(approach, index);
    if (touching <= 0) return horizon;
    point_path corner = corner_path(&approach->motion, &approach->shape, index);
    clearance beyond = circle_clearance(corner.position, touching, curve->middle);
    bool spanned = arc_spans(curve, corner.position);
    if (spanned && beyond.distance < max_float(curve->radius - touching, 0) + RADIAL_SLACK * curve->radius) {
        return time_within(&corner, max_float(-beyond.distance, approach->headroom), horizon);
    }
    float time = beyond.distance < 0   ? time_within(&corner, -beyond.distance, horizon)
                 : beyond.distance > 0 ? time_above(&corner, beyond.normal, beyond.distance, horizon)
                                       : 0;
    return spanned ? time : max_float(time_off_span(curve, &corner, horizon), time);
}

// While the piece stays inside the whole ring that the arc is part of. Zero if it is not there now.
static float time_in_ring(const arc_approach *approach) {
    float time = approach->motion.horizon;
    for (uint32_t i = 0; i < approach->shape.count; i++) {
        point_path corner = corner_path(&approach->motion, &approach->shape, i);
        float headroom = inner_limit(approach, i) - length(corner.position);
        if (headroom <= 0) return 0;
        time = time_within(&corner, headroom, time);
    }
    return time;
}

// Each bound is safe alone: the ring, a separating line, sheer speed, and the soonest of the ways to touch.
static float advance_past_arc(const mover *a, const mover *b, clearance apart, float headroom, float horizon) {
    piece_vertex room[2];
    arc_approach approach = {a,
                             b,
                             arc_of(&a->placed.piece),
                             convex_of(&b->placed.piece, room),
                             motion_of(b, a, horizon),
                             headroom,
                             apart.distance - headroom};
    approach.curve.middle = rotate(a->placed.at.rotation, approach.curve.middle);
    float safe = time_in_ring(&approach);
    if (safe == 0) safe = time_outside_hull(&approach, apart.normal);
    if (safe < horizon) safe = max_float(time_at_full_speed(&approach), safe);
    float soonest = horizon;
    for (uint32_t i = 0; i < approach.shape.count && soonest > safe; i++) {
        soonest = min_float(time_off_inside(&approach, i), soonest);
    }
    if (soonest <= safe) return safe;
    relative_motion seen = motion_of(a, b, horizon);
    soonest = min_float(time_off_ends(&approach, &seen), soonest);
    if (soonest > safe) soonest = min_float(time_off_back(&approach, &seen), soonest);
    return max_float(safe, soonest);
}

float crm_safe_advance(const mover *a, const mover *b, clearance apart, float headroom, float horizon) {
    if (a->placed.piece.kind == PIECE_ARC) return advance_past_arc(a, b, apart, headroom, horizon);
    if (a->spin == 0 && b->spin == 0) {
        return first_root(headroom, dot(apart.normal, sub(b->velocity, a->velocity)),
                          dot(apart.normal, sub(b->acceleration, a->acceleration)), horizon);
    }
    // The line does best on the piece whose face it is, and either is safe.
    float time = time_in_frame(b, a, apart.normal, headroom, horizon);
    if (time >= horizon || b->placed.piece.kind == PIECE_CIRCLE) return time;
    return max_float(time_in_frame(a, b, negate(apart.normal), headroom, horizon), time);
}
