// One face of a part, and the contact that a visitor would make with it alone.
#pragma once
#include "narrowphase/convex.h"
#include "narrowphase/manifold.h"

// In seam widths: how far from the end of a face to look, to be clear of the neighbour at that end.
#define CORNER_REACH 2.0F

// The sine of the angle within which a normal is that of a face.
#define SAME_NORMAL 1e-3F

static inline bool same_normal(vec2 a, vec2 b) { return dot(a, b) > 0 && fabsf(cross(a, b)) <= SAME_NORMAL; }

// A flat stretch of a part's surface, with its rounding.
typedef struct face {
    vec2 start, normal;
    float length, rounding;
} face;

static inline vec2 rim_point(const placed_piece *placed, const convex *hull, uint32_t vertex, vec2 outward) {
    return add_scaled(to_parent(placed->at, hull->vertices[vertex].point), outward, convex_radius(hull, vertex));
}

static inline face face_of(const placed_piece *placed, const convex *hull, uint32_t index) {
    vec2 normal = rotate(placed->at.rotation, hull->vertices[index].normal);
    vec2 start = rim_point(placed, hull, index, normal);
    return (face){start, normal, cross(normal, sub(rim_point(placed, hull, convex_next(hull, index), normal), start)),
                  max_float(hull->radii[0], hull->radii[1])};
}

// A point as (how far along a face, how far above it), and back.
static inline vec2 over_face(const face *flat, vec2 point) {
    vec2 offset = sub(point, flat->start);
    return (vec2){cross(flat->normal, offset), dot(flat->normal, offset)};
}

static inline vec2 face_point(const face *flat, float along, float height) {
    return add_scaled(add_scaled(flat->start, turn_left(flat->normal), along), flat->normal, height);
}

// Where a point of a contact is on the surface that its normal points out of.
static inline vec2 on_surface(const manifold *contact, size_t point) {
    return add_scaled(contact->points[point].point, contact->normal, -contact->points[point].separation / 2);
}

// A point well inside a convex piece.
vec2 crm_middle_of(const placed_piece *placed);

// The side of a visitor that is turned toward a face.
typedef struct facing_side {
    vec2 ends[2]; // as over_face gives them, and in order along it
    uint32_t ids[2];
} facing_side;

facing_side crm_facing_side(const placed_piece *visitor, const face *flat);

static inline vec2 lowest_end(const facing_side *side) { return side->ends[side->ends[1].y < side->ends[0].y]; }

// The contact with a face that is a seam's `width` longer at each end. A visitor that is yet to reach it meets its
// line, and `is_past_end` is set.
manifold crm_meet_face(const face *flat, const facing_side *side, float width, float margin, bool *is_past_end);
