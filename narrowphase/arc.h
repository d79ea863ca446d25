// An arc piece in its own frame. Its core is the bare curve, and its surface is `rounding` away from that.
#pragma once
#include "narrowphase/convex.h"

typedef struct arc {
    vec2 middle;   // the direction of its midpoint
    rotation half; // half its sweep; the sine is 0 exactly for a whole ring
    float radius;
    float rounding;
} arc;

// An arc's records are {middle, half} and {(radius, start angle), (sweep, 0)}.
static inline arc arc_of(const piece *shape) {
    const piece_vertex *records = shape->vertices;
    return (arc){records[0].point, {records[0].normal.x, records[0].normal.y}, records[1].point.x, shape->radius};
}

static inline bool arc_is_ring(const arc *curve) { return curve->half.s == 0 && curve->half.c < 0; }

// Whether the ray from the centre along `direction` meets the core. Sines keep short arcs precise.
static inline bool arc_spans(const arc *curve, vec2 direction) {
    return fabsf(cross(curve->middle, direction)) * curve->half.c <= dot(curve->middle, direction) * curve->half.s;
}

// End 0 is the start, and end 1 is anticlockwise from it.
static inline vec2 arc_end_direction(const arc *curve, uint32_t end) {
    return end ? rotate(curve->half, curve->middle) : unrotate(curve->half, curve->middle);
}

static inline vec2 arc_end(const arc *curve, uint32_t end) {
    return scale(arc_end_direction(curve, end), curve->radius);
}

// The tangent at an end, pointing away from the arc.
static inline vec2 arc_exit(const arc *curve, uint32_t end) {
    vec2 direction = arc_end_direction(curve, end);
    return end ? turn_left(direction) : turn_right(direction);
}

static inline uint32_t arc_nearer_end(const arc *curve, vec2 direction) { return cross(curve->middle, direction) > 0; }

// Whether a unit direction is in the span, or within `slack` radians of it.
static inline bool arc_nearly_spans(const arc *curve, vec2 direction, float slack) {
    if (arc_spans(curve, direction)) return true;
    return length_squared(sub(direction, arc_end_direction(curve, arc_nearer_end(curve, direction)))) <= square(slack);
}

// The point of the core that is farthest along a unit direction.
static inline vec2 arc_support(const arc *curve, vec2 direction) {
    return arc_spans(curve, direction) ? scale(direction, curve->radius)
                                       : arc_end(curve, arc_nearer_end(curve, direction));
}

static inline float arc_extent(const arc *curve, vec2 direction) {
    return dot(direction, arc_support(curve, direction)) + curve->rounding;
}

static inline clearance arc_clearance(const arc *curve, vec2 point) {
    if (!arc_spans(curve, point)) {
        uint32_t end = arc_nearer_end(curve, point);
        return circle_clearance(sub(point, arc_end(curve, end)), curve->rounding, arc_exit(curve, end));
    }
    clearance radial = circle_clearance(point, curve->radius, curve->middle);
    return (clearance){radial.distance < 0 ? negate(radial.normal) : radial.normal,
                       fabsf(radial.distance) - curve->rounding};
}

// An end that has gone into a shape comes back out through a face that it met head on, even if it has gone right
// through. `heading` is its exit.
static inline clearance pierced_face(const convex *shape, vec2 tip, vec2 heading) {
    clearance best = {negate(heading), -FLT_MAX};
    for (uint32_t face = 0; face < shape->count; face++) {
        vec2 normal = shape->vertices[face].normal;
        float height = face_height(shape, face, tip);
        if (dot(normal, heading) <= 0 && height > best.distance) best = (clearance){normal, height};
    }
    return best;
}
