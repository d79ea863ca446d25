// Pairs of pieces and their manifolds, a vector at a time. For *_kernel.c files, each of which meets its own build.
#pragma once
#include "base/simd.h"
#include "narrowphase/manifold.h"

typedef struct wide_piece {
    wide_vec2 position, rotation;
    wide radius;
    const void *vertices[LANES]; // these two are not read for circles
    uint32_t counts[LANES];
} wide_piece;

typedef struct wide_limits {
    wide margin, tolerance;
} wide_limits;

// A piece_pair in each lane.
typedef struct wide_pair {
    wide_piece a, b;
    wide_limits limits;
} wide_pair;

// A manifold in each lane, member for member. Counts and ids are integers' bits, and a point not in use is all zero.
typedef struct wide_manifold {
    wide_vec2 normal;
    wide gap, count;
    wide_row points[2];
} wide_manifold;

_Static_assert(sizeof(wide_manifold) == LANES * sizeof(manifold), "a lane is a manifold");

// FLT_MAX where there is no point.
FORCE_INLINE wide least_separation(const wide_manifold *found) {
    const wide first = wide_select(wide_has_bits(found->count, 1 | 2), found->points[0].z, wide_splat(FLT_MAX));
    return wide_select(wide_has_bits(found->count, 2), wide_min(first, found->points[1].z), first);
}

// `count` vectors of pairs, all of one class below PAIR_OTHER. A lane gets the same bits as crm_collide gives.
void KERNEL(crm_collide_lanes)(pair_class kind, const wide_pair *pairs, uint32_t count, wide_manifold *manifolds);

// These copy between `size` bytes of plain floats and one lane of as many vectors.
FORCE_INLINE void read_lane(const void *vectors, uint32_t lane, void *floats, size_t size) {
    UNROLL
    for (size_t at = 0; at < size; at += sizeof(float))
        memcpy((char *)floats + at, (const char *)vectors + at * LANES + lane * sizeof(float), sizeof(float));
}

FORCE_INLINE void write_lane(void *vectors, uint32_t lane, const void *floats, size_t size) {
    UNROLL
    for (size_t at = 0; at < size; at += sizeof(float))
        memcpy((char *)vectors + at * LANES + lane * sizeof(float), (const char *)floats + at, sizeof(float));
}

FORCE_INLINE void write_piece(wide_piece *pieces, uint32_t lane, const placed_piece *placed) {
    write_lane(pieces, lane, &placed->at, sizeof placed->at);
    write_lane(&pieces->radius, lane, &placed->piece.radius, sizeof(float));
    pieces->vertices[lane] = placed->piece.vertices;
    pieces->counts[lane] = placed->piece.count;
}

FORCE_INLINE void write_pair(wide_pair *pairs, uint32_t lane, const piece_pair *pair) {
    write_piece(&pairs->a, lane, &pair->a);
    write_piece(&pairs->b, lane, &pair->b);
    write_lane(&pairs->limits, lane, (const float[]){pair->margin, pair->tolerance}, sizeof(float[2]));
}

// A lane does not know the kinds of its pieces.
FORCE_INLINE piece_pair read_pair(const wide_pair *pairs, uint32_t lane, piece a, piece b) {
    piece_pair pair = {.a.piece = a, .b.piece = b};
    read_lane(&pairs->a, lane, &pair.a.at, sizeof pair.a.at);
    read_lane(&pairs->b, lane, &pair.b.at, sizeof pair.b.at);
    read_lane(&pairs->limits.margin, lane, &pair.margin, sizeof(float));
    read_lane(&pairs->limits.tolerance, lane, &pair.tolerance, sizeof(float));
    return pair;
}
