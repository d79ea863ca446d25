// Circles, polygons and tapers seen as one thing: the hull of a ring of circles, in the piece's own frame.
#pragma once
#include "base/compiler.h"
#include "narrowphase/piece.h"

typedef struct convex {
    const piece_vertex *vertices;
    uint32_t count; // 1 for a circle
    float radii[2]; // at the even and the odd vertices; only a taper's differ
} convex;

// How far a point or a piece is from a surface, and which way.
typedef struct clearance {
    vec2 normal; // out of the surface
    float distance;
} clearance;

// A taper's records are {a, (radius_a, radius_b)} and {b, (p, q)}. Its flanks' normals are p d +- q turn_right(d),
// where d = b - a.
static inline convex convex_of(const piece *shape, piece_vertex room[2]) {
    if (is_polygon(shape->kind)) return (convex){shape->vertices, shape->count, {shape->radius, shape->radius}};
    if (shape->kind != PIECE_TAPER) {
        room[0] = (piece_vertex){{0, 0}, {0, 1}};
        return (convex){room, 1, {shape->radius, shape->radius}};
    }
    const piece_vertex *records = shape->vertices;
    vec2 axis = sub(records[1].point, records[0].point);
    vec2 along = scale(axis, records[1].normal.x);
    vec2 across = scale(turn_right(axis), records[1].normal.y);
    room[0] = (piece_vertex){records[0].point, add(along, across)};
    room[1] = (piece_vertex){records[1].point, sub(along, across)};
    return (convex){room, 2, {records[0].normal.x, records[0].normal.y}};
}

static inline uint32_t convex_next(const convex *shape, uint32_t index) {
    return index + 1 < shape->count ? index + 1 : 0;
}

static inline uint32_t convex_previous(const convex *shape, uint32_t index) {
    return (index > 0 ? index : shape->count) - 1;
}

static inline float convex_radius(const convex *shape, uint32_t index) { return shape->radii[index & 1]; }

// How far one vertex's circle extends along a unit direction.
static inline float vertex_extent(const convex *shape, uint32_t index, vec2 direction) {
    return dot(direction, shape->vertices[index].point) + convex_radius(shape, index);
}

static inline float convex_extent(const convex *shape, vec2 direction) {
    float extent = vertex_extent(shape, 0, direction);
    for (uint32_t i = 1; i < shape->count; i++) extent = max_float(vertex_extent(shape, i, direction), extent);
    return extent;
}

// The face whose normal is nearest to `direction`.
static inline uint32_t convex_face_toward(const convex *shape, vec2 direction) {
    uint32_t face = 0;
    float best = -FLT_MAX;
    for (uint32_t i = 0; i < shape->count; i++) {
        float alignment = dot(shape->vertices[i].normal, direction);
        face = alignment > best ? i : face;
        best = max_float(alignment, best);
    }
    return face;
}

static inline float face_height(const convex *shape, uint32_t face, vec2 point) {
    const piece_vertex *vertex = &shape->vertices[face];
    return dot(vertex->normal, sub(point, vertex->point)) - convex_radius(shape, face);
}

// The face that a point is highest above. The nearest point of the surface is on it or on one of its two corners.
static inline uint32_t convex_face_under(const convex *shape, vec2 point) {
    uint32_t face = 0;
    float best = -FLT_MAX;
    for (uint32_t i = 0; i < shape->count; i++) {
        float height = face_height(shape, i, point);
        face = height > best ? i : face;
        best = max_float(height, best);
    }
    return face;
}

// How far a point lies past a face's end (positive) or short of its start (negative); 0 alongside it.
static inline float face_overhang(const convex *shape, uint32_t face, vec2 point) {
    vec2 normal = shape->vertices[face].normal;
    float from_start = cross(normal, sub(point, shape->vertices[face].point));
    float from_end = cross(normal, sub(point, shape->vertices[convex_next(shape, face)].point));
    return from_start < 0 ? from_start : max_float(from_end, 0);
}

static inline clearance circle_clearance(vec2 offset, float radius, vec2 fallback) {
    float squared = length_squared(offset);
    if (!(squared >= FLT_MIN)) return (clearance){fallback, -radius};
    float distance = sqrtf(squared);
    return (clearance){scale(offset, 1 / distance), distance - radius};
}

FORCE_INLINE clearance convex_clearance(const convex *shape, vec2 point) {
    uint32_t face = convex_face_under(shape, point);
    clearance flat = {shape->vertices[face].normal, face_height(shape, face, point)};
    float overhang = face_overhang(shape, face, point);
    // Inside a polygon only rounding error can make an overhang.
    bool inside = shape->count > 2 && fabsf(overhang) + flat.distance + shape->radii[0] <= 0;
    if (shape->count > 1 && (overhang == 0 || inside)) return flat;
    uint32_t corner = overhang > 0 ? convex_next(shape, face) : face;
    return circle_clearance(sub(point, shape->vertices[corner].point), convex_radius(shape, corner), flat.normal);
}

typedef struct face_separation {
    uint32_t face;
    float separation;
} face_separation;

// The face of polygon `a` that `b` is farthest above, rounding aside, in time linear in their counts.
face_separation crm_separating_face(const convex *a, const convex *b, transform b_in_a);

static inline transform transform_between(transform from, transform to) {
    return (transform){to_local(from, to.position), rotation_between(from.rotation, to.rotation)};
}
