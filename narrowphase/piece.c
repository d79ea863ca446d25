#include "narrowphase/piece.h"

#include "narrowphase/arc.h"
#include "narrowphase/box.h"

void crm_polygon_normals(piece_vertex *vertices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        vec2 next = vertices[i + 1 < count ? i + 1 : 0].point;
        double x = (double)next.x - (double)vertices[i].point.x;
        double y = (double)next.y - (double)vertices[i].point.y;
        double span = sqrt(x * x + y * y);
        // A capsule of no length is a circle, provided that its two sides face opposite ways.
        vertices[i].normal = span > 0 ? narrow((dvec2){y / span, -x / span}) : (vec2){0, i & 1 ? 1.0F : -1.0F};
    }
}

void crm_taper_records(piece_vertex records[2], vec2 a, float radius_a, vec2 b, float radius_b) {
    dvec2 axis = widen(sub(b, a));
    double span = sqrt(axis.x * axis.x + axis.y * axis.y);
    double sine = ((double)radius_a - (double)radius_b) / span;
    double cosine = sine * sine < 1 ? sqrt(1 - sine * sine) : 0;
    records[0] = (piece_vertex){a, {radius_a, radius_b}};
    records[1] = (piece_vertex){b, narrow((dvec2){sine / span, cosine / span})};
}

void crm_arc_records(piece_vertex records[2], float radius, float start_angle, float sweep) {
    rotation half = sweep < 2 * PI ? crm_rotation(0.5F * sweep) : (rotation){-1, 0};
    rotation middle = compose(crm_rotation(start_angle), half);
    records[0] = (piece_vertex){{middle.c, middle.s}, {half.c, half.s}};
    records[1] = (piece_vertex){{radius, start_angle}, {sweep, 0}};
}

void crm_taper_circles(const piece *taper, vec2 centers[2], float radii[2]) {
    piece_vertex room[2];
    convex hull = convex_of(taper, room);
    for (uint32_t i = 0; i < 2; i++) {
        centers[i] = taper->vertices[i].point;
        radii[i] = hull.radii[i];
    }
}

void crm_arc_span(const piece *shape, float *radius, float *start_angle, float *sweep) {
    *radius = shape->vertices[1].point.x;
    *start_angle = shape->vertices[1].point.y;
    *sweep = shape->vertices[1].normal.x;
}

static aabb arc_bounds(const piece *shape, rotation turned) {
    arc curve = arc_of(shape);
    curve.middle = rotate(turned, curve.middle);
    return (aabb){{-arc_extent(&curve, (vec2){-1, 0}), -arc_extent(&curve, (vec2){0, -1})},
                  {arc_extent(&curve, (vec2){1, 0}), arc_extent(&curve, (vec2){0, 1})}};
}

static aabb convex_bounds(const piece *shape, rotation turned) {
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    aabb bounds = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
    for (uint32_t i = 0; i < hull.count; i++) {
        vec2 point = rotate(turned, hull.vertices[i].point);
        bounds = aabb_union(bounds, aabb_grow((aabb){point, point}, convex_radius(&hull, i)));
    }
    return bounds;
}

aabb crm_piece_bounds(const placed_piece *shape) {
    vec2 at = shape->at.position;
    if (shape->piece.kind == PIECE_CIRCLE) return aabb_grow((aabb){at, at}, shape->piece.radius);
    aabb bounds = shape->piece.kind == PIECE_ARC ? arc_bounds(&shape->piece, shape->at.rotation)
                                                 : convex_bounds(&shape->piece, shape->at.rotation);
    return (aabb){add(at, bounds.min), add(at, bounds.max)};
}

float crm_piece_reach(const piece *shape, vec2 pivot) {
    if (shape->kind == PIECE_CIRCLE) return length(pivot);
    if (shape->kind == PIECE_ARC) {
        arc curve = arc_of(shape);
        return length(sub(arc_support(&curve, normalize_or(negate(pivot), curve.middle)), pivot));
    }
    float squared = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        squared = max_float(squared, length_squared(sub(shape->vertices[i].point, pivot)));
    }
    return sqrtf(squared);
}

float crm_piece_thickness(const piece *shape) {
    if (shape->kind == PIECE_ARC) return shape->radius;
    if (shape->kind == PIECE_BOX) {
        vec2 half = box_of(shape).half;
        return shape->radius + min_float(half.x, half.y);
    }
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    if (hull.count <= 2) return min_float(hull.radii[0], hull.radii[1]);
    // A polygon overlaps itself by its least width.
    return shape->radius - 0.5F * crm_separating_face(&hull, &hull, (transform){{0, 0}, NO_ROTATION}).separation;
}
