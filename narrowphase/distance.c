#include "narrowphase/distance.h"

#include "narrowphase/clearance.h"
#include "narrowphase/curved.h"

// Up to this many, trying each corner against each face is quicker than a search.
enum { FEW_CORNERS = 8 };

FORCE_INLINE closest_points to_circle(const placed_piece *a, vec2 center, float radius) {
    clearance near = piece_clearance(&a->piece, to_local(a->at, center));
    vec2 normal = rotate(a->at.rotation, near.normal);
    return (closest_points){add_scaled(center, normal, -near.distance), add_scaled(center, normal, -radius), normal,
                            near.distance - radius};
}

closest_points crm_point_distance(const placed_piece *a, vec2 point) { return to_circle(a, point, 0); }

static closest_points either_side_of(vec2 middle, vec2 normal, float distance) {
    return (closest_points){add_scaled(middle, normal, -0.5F * distance), add_scaled(middle, normal, 0.5F * distance),
                            normal, distance};
}

static closest_points exchanged(closest_points closest) {
    return (closest_points){closest.on_b, closest.on_a, negate(closest.normal), closest.distance};
}

static closest_points nearer_of(closest_points a, closest_points b) { return b.distance < a.distance ? b : a; }

// From arc `a` to the points of b's core that can be nearest to it: its ends, those in line with both centres, and
// those on a's circle.
static closest_points to_arc_extremes(const placed_piece *a, const placed_piece *b) {
    arc curve = arc_of(&b->piece);
    clearance line = circle_clearance(to_local(b->at, a->at.position), 0, curve.middle);
    float radius = arc_of(&a->piece).radius;
    float cosine = (square(line.distance) + (curve.radius - radius) * (curve.radius + radius)) /
                   max_float(2 * line.distance * curve.radius, FLT_MIN);
    cosine = clamp_float(cosine, -1, 1);
    rotation to_crossing = {cosine, sqrtf((1 - cosine) * (1 + cosine))};
    const vec2 directions[] = {
        arc_end_direction(&curve, 0), arc_end_direction(&curve, 1),     line.normal,
        negate(line.normal),          rotate(to_crossing, line.normal), unrotate(to_crossing, line.normal)};
    closest_points best = {.normal = {0, 1}, .distance = FLT_MAX};
    for (uint32_t i = 0; i < COUNT_OF(directions); i++) {
        best = nearer_of(best, crm_point_distance(a, to_parent(b->at, arc_support(&curve, directions[i]))));
    }
    // Cores that cross are no distance apart, which rounding must not hide.
    const float surface = -arc_of(&a->piece).rounding;
    if (best.distance - surface < 8 * FLT_EPSILON * (radius + curve.radius)) best.distance = surface;
    best.on_b = add_scaled(best.on_b, best.normal, -curve.rounding);
    best.distance -= curve.rounding;
    return best;
}

static closest_points arc_distance(const placed_piece *a, const placed_piece *b) {
    if (b->piece.kind == PIECE_ARC) return nearer_of(to_arc_extremes(a, b), exchanged(to_arc_extremes(b, a)));
    piece_vertex room[2];
    arc curve = arc_of(&a->piece);
    convex other = convex_of(&b->piece, room);
    arc_contact nearest = crm_arc_contacts(&curve, &other, transform_between(a->at, b->at), false).nearest[0];
    return either_side_of(to_parent(a->at, nearest.at.point), rotate(a->at.rotation, nearest.normal),
                          nearest.at.separation);
}

// a's kind is at least b's.
static closest_points distance_in_order(const placed_piece *a, const placed_piece *b) {
    if (b->piece.kind == PIECE_CIRCLE) return to_circle(a, b->at.position, b->piece.radius);
    if (a->piece.kind == PIECE_ARC) return arc_distance(a, b);
    piece_pair pair = {*a, *b, FLT_MAX, 0, 0, false};
    manifold contact = crm_collide(&pair);
    return either_side_of(contact.points[nearest_of(&contact)].point, contact.normal, contact.gap);
}

closest_points crm_distance(const placed_piece *a, const placed_piece *b) {
    return a->piece.kind >= b->piece.kind ? distance_in_order(a, b) : exchanged(distance_in_order(b, a));
}

// How far the core of polygon `b` is above the face of `a` that it is farthest above.
FORCE_INLINE float height_above(const piece *a, const piece *b, transform b_in_a) {
    float highest = -FLT_MAX;
    for (const piece_vertex *face = a->vertices; face < a->vertices + a->count; face++) {
        const vec2 up = unrotate(b_in_a.rotation, face->normal);
        float lowest = FLT_MAX;
        for (uint32_t i = 0; i < b->count; i++) lowest = min_float(lowest, dot(up, b->vertices[i].point));
        highest = max_float(highest, lowest + dot(face->normal, sub(b_in_a.position, face->point)));
    }
    return highest;
}

// No face parts two segments that are in line.
static bool are_parted_by_faces(const piece *a, const piece *b) {
    return is_polygon(a->kind) && is_polygon(b->kind) && a->count + b->count > 4 &&
           max_index(a->count, b->count) <= FEW_CORNERS;
}

bool crm_lie_within(const placed_piece *a, const placed_piece *b, float reach, float tolerance) {
    if (are_parted_by_faces(&a->piece, &b->piece)) {
        const float apart = max_float(height_above(&a->piece, &b->piece, transform_between(a->at, b->at)),
                                      height_above(&b->piece, &a->piece, transform_between(b->at, a->at)));
        if (apart < -tolerance) return true;
        if (apart > a->piece.radius + b->piece.radius + reach + tolerance) return false;
    }
    return crm_distance(a, b).distance <= reach;
}
