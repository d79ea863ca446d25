// A box piece as a centre, an axis and two half sizes, in its own frame. A capsule or a segment is a box of no height.
#pragma once
#include "narrowphase/convex.h"

typedef struct oriented_box {
    vec2 center;
    rotation axis; // its x axis is the normal of the first face
    vec2 half;     // without the rounding
} oriented_box;

static inline oriented_box box_of(const piece *shape) {
    const piece_vertex *vertices = shape->vertices;
    rotation axis = {vertices[0].normal.x, vertices[0].normal.y};
    if (shape->count == 2) {
        float span = cross(vertices[0].normal, sub(vertices[1].point, vertices[0].point));
        return (oriented_box){scale(add(vertices[0].point, vertices[1].point), 0.5F), axis, {0, 0.5F * span}};
    }
    vec2 corner = unrotate(axis, vertices[0].point);
    return (oriented_box){{0, 0}, axis, {fabsf(corner.x), fabsf(corner.y)}};
}

// Of a point from the core, both in the box's axes.
static inline clearance box_clearance(vec2 half, vec2 point) {
    vec2 beyond = {fabsf(point.x) - half.x, fabsf(point.y) - half.y};
    clearance folded = {{(float)(beyond.x >= beyond.y), (float)(beyond.x < beyond.y)}, max_float(beyond.x, beyond.y)};
    if (min_float(beyond.x, beyond.y) > 0) folded = circle_clearance(beyond, 0, folded.normal);
    return (clearance){{copysignf(folded.normal.x, point.x), copysignf(folded.normal.y, point.y)}, folded.distance};
}
