// What the manifold kernels share: their arithmetic on vectors, and the loading of boxes and polygons.
#pragma once
#include "narrowphase/wide_manifold.h"

// In length units. Anything shorter has no direction, since its square would underflow.
static const float SHORTEST = 1e-18F;

typedef struct wide_vertex {
    wide_vec2 point, normal;
} wide_vertex;

// An oriented_box, in the pairs' frame.
typedef struct wide_box {
    wide_vec2 center, axis, half;
    wide radius;
} wide_box;

// The polygons on one side of a vector of pairs.
typedef struct polygon_lanes {
    const wide_piece *pieces;
    uint32_t fewest, most; // vertices
} polygon_lanes;

FORCE_INLINE wide_vec2 reversed(wide_vec2 a) { return (wide_vec2){wide_negate(a.x), wide_negate(a.y)}; }
FORCE_INLINE wide_vec2 turned_left(wide_vec2 a) { return (wide_vec2){wide_negate(a.y), a.x}; }
FORCE_INLINE wide_vec2 magnitudes(wide_vec2 a) { return (wide_vec2){wide_abs(a.x), wide_abs(a.y)}; }
FORCE_INLINE wide halved(wide a) { return wide_mul(a, wide_splat(0.5F)); }

FORCE_INLINE wide_vec2 unit_vector(wide_vec2 a, wide span) {
    return wide2_scale(a, wide_div(wide_splat(1), wide_max(span, wide_splat(SHORTEST))));
}

// Whether a point that is `overhang` beyond the end of a face and `height` above it is nearest to the corner. Within a
// polygon only rounding error makes an overhang, and in line with a segment only rounding error makes a depth.
FORCE_INLINE wide_mask is_off_corner(wide overhang, wide height) {
    return wide_greater(wide_abs(overhang), wide_max(wide_negate(height), wide_splat(SHORTEST)));
}

FORCE_INLINE wide_vertex vertex_of(wide_row row) { return (wide_vertex){{row.x, row.y}, {row.z, row.w}}; }

// Every lane has this index.
FORCE_INLINE wide_vertex common_vertex(const wide_piece *pieces, uint32_t index) {
    return vertex_of(wide_gather(pieces->vertices, index * sizeof(piece_vertex)));
}

// As box_of, and then placed.
FORCE_INLINE wide_box load_box(const wide_piece *pieces) {
    wide_vertex first = common_vertex(pieces, 0);
    wide_vec2 corner = wide2_unrotate(first.normal, first.point);
    wide_box box = {pieces->position, wide2_rotate(pieces->rotation, first.normal), magnitudes(corner), pieces->radius};
    wide_mask capsule = wide_has_bits(wide_load(pieces->counts), 2);
    if (!mask_any(capsule)) return box;

    wide_vertex second = common_vertex(pieces, 1);
    wide_vec2 middle = wide2_scale(wide2_add(first.point, second.point), wide_splat(0.5F));
    wide length = wide2_cross(first.normal, wide2_sub(second.point, first.point));
    box.center = wide2_select(capsule, wide2_add(box.center, wide2_rotate(pieces->rotation, middle)), box.center);
    box.half = wide2_select(capsule, (wide_vec2){wide_zero(), halved(length)}, box.half);
    return box;
}

FORCE_INLINE polygon_lanes polygons_of(const wide_piece *pieces) {
    polygon_lanes lanes = {pieces, UINT32_MAX, 0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        lanes.fewest = min_index(lanes.fewest, pieces->counts[lane]);
        lanes.most = max_index(lanes.most, pieces->counts[lane]);
    }
    return lanes;
}

// The first vertex stands in where a lane has no such index.
FORCE_INLINE wide_vertex load_vertex(const polygon_lanes *lanes, uint32_t index) {
    if (index < lanes->fewest) return common_vertex(lanes->pieces, index);
    uint32_t offsets[LANES];
    wide_mask present = wide_less_bits(wide_splat_bits(index), wide_load(lanes->pieces->counts));
    wide_store(offsets, wide_keep(present, wide_splat_bits(index * (uint32_t)sizeof(piece_vertex))));
    const void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        rows[lane] = (const char *)lanes->pieces->vertices[lane] + offsets[lane];
    return vertex_of(wide_gather(rows, 0));
}

FORCE_INLINE wide_row no_point(void) { return (wide_row){wide_zero(), wide_zero(), wide_zero(), wide_zero()}; }
