// A piece that moves in a straight line: by Newton's method where both are convex, or as a sweep at unit speed.
#include "narrowphase/arc.h"
#include "narrowphase/distance.h"
#include "narrowphase/ray.h"
#include "narrowphase/sweep_search.h"

// A sine. A touching piece that heads inward by less is sliding, and the normal's rounding error is to blame.
static const float SLIDING = 1e-4F;
// Only a long slide past an arc needs more than one sweep. After this many the cast stops where it is known to be safe.
enum { MOST_SWEEPS = 8 };
// A face takes one, and a corner a few. A graze that takes more is swept.
enum { MOST_NEWTON_STEPS = 6 };

typedef struct straight_cast {
    vec2 direction;
    float target, tolerance;
    float length; // shrinks to the nearest hit so far
    bool hit;
    closest_points end; // at the hit, or as far as it has got
} straight_cast;

static swept_piece gliding(const placed_piece *shape, vec2 velocity) {
    return (swept_piece){
        .piece = shape->piece, .position = shape->at.position, .velocity = velocity, .rotation = shape->at.rotation};
}

static void cast_swept(straight_cast *cast, const placed_piece *still, const placed_piece *moving) {
    swept_piece a = gliding(still, (vec2){0, 0});
    swept_piece b = gliding(moving, cast->direction);
    float covered = 0;
    for (uint32_t sweeps = 0; sweeps < MOST_SWEEPS; sweeps++) {
        b.position = add_scaled(moving->at.position, cast->direction, covered);
        sweep_result result = crm_sweep(&a, &b, cast->length - covered, cast->target, cast->tolerance);
        if (result.outcome == SWEEP_CLEAR) return;
        covered += result.time;
        if (result.outcome == SWEEP_HIT) break;
    }
    cast->length = min_float(covered, cast->length);
    cast->hit = true;
}

static placed_piece moved_along(const placed_piece *moving, vec2 direction, float distance) {
    return (placed_piece){moving->piece, {add_scaled(moving->at.position, direction, distance), moving->at.rotation}};
}

static float support_of(const placed_piece *shape, vec2 direction) {
    piece_vertex room[2];
    const convex hull = convex_of(&shape->piece, room);
    return convex_extent(&hull, unrotate(shape->at.rotation, direction));
}

// Steps up to the line that parts the pieces, again and again. The gap across that line is measured afresh, so that an
// error in its normal cannot take a step too far. False if this leaves the cast undecided.
static bool cast_by_newton(straight_cast *cast, const placed_piece *still, const placed_piece *moving) {
    placed_piece moved = *moving;
    float covered = 0;
    for (uint32_t steps = 0; steps < MOST_NEWTON_STEPS; steps++) {
        const vec2 normal = cast->end.normal;
        const float gap = dot(sub(moved.at.position, still->at.position), normal) - support_of(still, normal) -
                          support_of(&moved, negate(normal));
        const float headroom = gap - (cast->target + AIM * cast->tolerance);
        const float rate = -dot(normal, cast->direction);
        if (!(headroom > 0)) return false;
        if (headroom >= rate * (cast->length - covered)) return true;
        covered += headroom / rate;
        moved = moved_along(moving, cast->direction, covered);
        cast->end = crm_distance(still, &moved);
        if (cast->end.distance > cast->target + HIT_BAND * cast->tolerance) continue;
        if (dot(cast->end.normal, cast->direction) >= 0) return false;
        cast->length = min_float(covered, cast->length);
        return cast->hit = true;
    }
    return false;
}

static placed_piece round_end(const placed_piece *shape, uint32_t end) {
    arc curve = arc_of(&shape->piece);
    return (placed_piece){{NULL, 0, curve.rounding, PIECE_CIRCLE},
                          {to_parent(shape->at, arc_end(&curve, end)), NO_ROTATION}};
}

// Two arcs first touch at an end of one, or on the line through their centres: back to back, or one within the other.
static void cast_arcs(straight_cast *cast, const placed_piece *still, const placed_piece *moving) {
    for (uint32_t end = 0; end < 2; end++) {
        placed_piece moving_end = round_end(moving, end);
        placed_piece still_end = round_end(still, end);
        cast_swept(cast, still, &moving_end);
        cast_swept(cast, &still_end, moving);
    }
    arc a = arc_of(&still->piece);
    arc b = arc_of(&moving->piece);
    float apart = a.rounding + b.rounding + cast->target + 0.25F * cast->tolerance;
    ray line = {moving->at.position, cast->direction, cast->length};
    for (uint32_t nested = 0; nested < 2; nested++) {
        float radius = nested ? fabsf(a.radius - b.radius) - apart : a.radius + b.radius + apart;
        chord inside;
        if (radius <= 0 || !circle_chord(&line, still->at.position, radius, &inside)) continue;
        float distance = nested ? inside.exit : inside.entry;
        vec2 between = sub(add_scaled(line.origin, line.direction, distance), still->at.position);
        vec2 on_a = nested && a.radius < b.radius ? negate(between) : between;
        vec2 on_b = nested ? on_a : negate(on_a);
        if (distance >= 0 && distance <= cast->length && arc_spans(&a, unrotate(still->at.rotation, on_a)) &&
            arc_spans(&b, unrotate(moving->at.rotation, on_b))) {
            cast->length = distance;
            cast->hit = true;
        }
    }
}

// How far the moving piece can go before it has left the target behind for good.
static float useful_length(const placed_piece *target, const placed_piece *moving, float tolerance) {
    aabb both = aabb_union(crm_piece_bounds(target), crm_piece_bounds(moving));
    return (both.max.x - both.min.x) + (both.max.y - both.min.y) + tolerance;
}

static void cast_by_sweeps(straight_cast *cast, const placed_piece *still, const placed_piece *moving) {
    if (still->piece.kind == PIECE_ARC && moving->piece.kind == PIECE_ARC)
        cast_arcs(cast, still, moving);
    else
        cast_swept(cast, still, moving);
    if (!cast->hit) return;
    const placed_piece stopped = moved_along(moving, cast->direction, cast->length);
    cast->end = crm_distance(still, &stopped);
}

// A circle's sweep has a closed form.
static bool suits_newton(piece_kind kind) { return kind != PIECE_CIRCLE && kind != PIECE_ARC; }

bool crm_cast_piece(const placed_piece *target, const placed_piece *moving, vec2 delta, float max_fraction,
                    float tolerance, cast_hit *hit) {
    closest_points start = crm_distance(target, moving);
    travel way = travel_of(delta, max_fraction);
    bool overlapped = start.distance < -tolerance;
    bool touching = start.distance <= tolerance;
    if (overlapped || (touching && way.length > 0 && dot(start.normal, way.direction) < -SLIDING)) {
        *hit = (cast_hit){start.on_a, start.normal, 0, overlapped};
        return true;
    }
    if (way.length == 0) return false;

    // One that slides along the target may still be stopped by another part of it.
    float level = touching ? clamp_float(start.distance - tolerance, -tolerance, 0) : 0;
    straight_cast cast = {
        way.direction, level, tolerance, min_float(way.length, useful_length(target, moving, tolerance)), false, start};
    if (!suits_newton(target->piece.kind) || !suits_newton(moving->piece.kind) ||
        !cast_by_newton(&cast, target, moving))
        cast_by_sweeps(&cast, target, moving);
    if (cast.hit)
        *hit = (cast_hit){cast.end.on_a, cast.end.normal, fraction_of(&way, cast.length, max_fraction), false};
    return cast.hit;
}
