// Sweeping many pairs of small hulls together. Each gets the answer that crm_sweep promises.
#pragma once
#include "base/cpu.h"
#include "narrowphase/sweep.h"

enum { MOST_SWEPT_CORNERS = 8, MOST_HULL_SWEEPS = 96 };

// Whether two pieces with so many vertices are such a pair, given that a's kind is at least b's.
static inline bool are_small_hulls(piece_kind kind_a, uint32_t count_a, uint32_t count_b) {
    return is_polygon(kind_a) && max_index(count_a, count_b) <= MOST_SWEPT_CORNERS;
}

// The corners of a polygon, or the centre of a circle, as they turn about a pivot.
typedef struct swept_hull {
    vec2 offset;       // the piece's origin from the pivot, in the body's frame
    rotation rotation; // at some moment,
    float turn, spin;  // and how far from there it has turned at time 0
    float radius;
    uint32_t count;
    const piece_vertex *vertices;
} swept_hull;

static inline swept_hull hull_of(const piece *shape, vec2 offset, rotation turned, float turn, float spin) {
    static const piece_vertex center = {{0, 0}, {0, 1}};
    const bool is_circle = shape->kind == PIECE_CIRCLE;
    // Turning does not move a circle that is centred on its pivot.
    const float moves = (float)(!is_circle | (offset.x != 0) | (offset.y != 0));
    return (swept_hull){offset,
                        turned,
                        turn * moves,
                        spin * moves,
                        shape->radius,
                        is_circle ? 1 : shape->count,
                        is_circle ? &center : shape->vertices};
}

// In rows of four floats.
typedef struct hull_sweep {
    swept_hull a, b;  // a is a polygon
    parabola pivot;   // b's, from a's
    vec2 last_normal; // zero at first
    float duration, target;
    float time, horizon; // zero at first; then the result's time, and working room
    sweep_outcome outcome;
} hull_sweep;

typedef struct hull_sweep_kernels {
    // Takes up to MOST_HULL_SWEEPS. No result depends on the other sweeps, or on the instruction set.
    void (*sweep)(hull_sweep *sweeps, uint32_t count, float tolerance);
} hull_sweep_kernels;

DECLARE_KERNELS(hull_sweep_kernels, crm_hull_sweep_kernels);
