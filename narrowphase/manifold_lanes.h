// Pairs of pieces into vector lanes, and manifolds out of them. Only manifold_kernel.c includes this and its kin.
#pragma once
#include "base/simd.h"
#include "narrowphase/manifold.h"

// In length units. Anything shorter has no direction, since its square would underflow.
static const float SHORTEST = 1e-18F;

typedef enum pair_side { SIDE_A, SIDE_B } pair_side;

typedef struct wide_placement {
    wide_vec2 position, rotation;
    wide count; // of vertices, as an integer's bits
    wide radius;
} wide_placement;

typedef struct wide_vertex {
    wide_vec2 point, normal;
} wide_vertex;

typedef struct wide_limits {
    wide margin, tolerance;
} wide_limits;

// An oriented_box, in the pairs' frame.
typedef struct wide_box {
    wide_vec2 center, axis, half;
    wide radius;
} wide_box;

// The polygons on one side of a batch.
typedef struct polygon_lanes {
    const piece_vertex *vertices[LANES];
    uint32_t counts[LANES];
    uint32_t fewest, most;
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

FORCE_INLINE const piece *piece_on(const piece_pair *pair, pair_side side) {
    return side == SIDE_A ? &pair->a.piece : &pair->b.piece;
}

FORCE_INLINE wide_row pair_row(const piece_pair *pairs, size_t offset) {
    const void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)&pairs[lane] + offset;
    return wide_gather(rows, 0);
}

FORCE_INLINE wide_placement load_placement(const piece_pair *pairs, pair_side side) {
    size_t offset = side == SIDE_A ? offsetof(piece_pair, a) : offsetof(piece_pair, b);
    wide_row at = pair_row(pairs, offset + offsetof(placed_piece, at));
    wide_row size = pair_row(pairs, offset + offsetof(placed_piece, piece.count));
    return (wide_placement){{at.x, at.y}, {at.z, at.w}, size.x, size.y};
}

// A row that began at the margin could run off the last pair.
FORCE_INLINE wide_limits load_limits(const piece_pair *pairs) {
    wide_row row = pair_row(pairs, offsetof(piece_pair, margin) - sizeof(float));
    return (wide_limits){row.y, row.z};
}

FORCE_INLINE wide_vertex vertex_of(wide_row row) { return (wide_vertex){{row.x, row.y}, {row.z, row.w}}; }

// As box_of, and then placed.
FORCE_INLINE wide_box load_box(const piece_pair *pairs, pair_side side) {
    const void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = piece_on(&pairs[lane], side)->vertices;
    wide_vertex first = vertex_of(wide_gather(rows, 0));
    wide_placement at = load_placement(pairs, side);
    wide_vec2 corner = wide2_unrotate(first.normal, first.point);
    wide_box box = {at.position, wide2_rotate(at.rotation, first.normal), magnitudes(corner), at.radius};
    wide_mask capsule = wide_has_bits(at.count, 2);
    if (!mask_any(capsule)) return box;

    wide_vertex second = vertex_of(wide_gather(rows, sizeof(piece_vertex)));
    wide_vec2 middle = wide2_scale(wide2_add(first.point, second.point), wide_splat(0.5F));
    wide length = wide2_cross(first.normal, wide2_sub(second.point, first.point));
    box.center = wide2_select(capsule, wide2_add(at.position, wide2_rotate(at.rotation, middle)), box.center);
    box.half = wide2_select(capsule, (wide_vec2){wide_zero(), halved(length)}, box.half);
    return box;
}

FORCE_INLINE void find_polygons(const piece_pair *pairs, pair_side side, polygon_lanes *lanes) {
    lanes->fewest = UINT32_MAX;
    lanes->most = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const piece *shape = piece_on(&pairs[lane], side);
        lanes->vertices[lane] = shape->vertices;
        lanes->counts[lane] = shape->count;
        lanes->fewest = min_index(lanes->fewest, shape->count);
        lanes->most = max_index(lanes->most, shape->count);
    }
}

// The first vertex stands in where a lane has no such index.
FORCE_INLINE wide_vertex load_vertex(const polygon_lanes *lanes, uint32_t index) {
    const void *rows[LANES];
    if (index < lanes->fewest) {
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = lanes->vertices[lane] + index;
        return vertex_of(wide_gather(rows, 0));
    }
    uint32_t offsets[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        offsets[lane] = (int32_t)index < (int32_t)lanes->counts[lane] ? index * (uint32_t)sizeof(piece_vertex) : 0;
    }
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)lanes->vertices[lane] + offsets[lane];
    return vertex_of(wide_gather(rows, 0));
}

FORCE_INLINE void store_row(manifold *manifolds, size_t offset, wide_row row) {
    void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (char *)&manifolds[lane] + offset;
    wide_scatter(rows, 0, row);
}

// A point that is not in use is stored as zeros.
FORCE_INLINE void store_point(manifold *manifolds, uint32_t slot, wide_mask used, wide_row point) {
    store_row(manifolds, offsetof(manifold, points) + slot * sizeof(manifold_point), wide_keep_row(used, point));
}

FORCE_INLINE void clear_points(manifold *manifolds, uint32_t slot) {
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) manifolds[lane].points[slot] = (manifold_point){{0, 0}, 0, 0};
}
