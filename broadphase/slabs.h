// Where paths cross boxes, a vector at a time. The test is in floats, and errs only toward a crossing.
#pragma once
#include "broadphase/lanes.h"

// A fraction has been through three roundings, so it is lowered by more than that, as in Ize's robust traversal.
#define EARLY (1 - 4 * FLT_EPSILON)
// In metres. A path that goes less far on an axis is taken to go this far, which keeps the inverse finite.
#define SHORTEST_DELTA 1e-30F
// In metres. Every path is this much wider, so that one along a side of a box stays in it despite SHORTEST_DELTA.
#define LEAST_MARGIN 1e-20F

// A path on one axis: the sides of the moving box at the start, rounded outward, and the fraction that a metre is.
typedef struct slab_path {
    wide low, high, inverse;
} slab_path;

FORCE_INLINE float inverse_delta(float delta) { return 1 / copysignf(max_float(fabsf(delta), SHORTEST_DELTA), delta); }

FORCE_INLINE slab_path slab_path_of(wide origin, wide half, wide inverse) {
    wide rounding = wide_mul(wide_add(wide_abs(origin), half), wide_splat(2 * FLT_EPSILON));
    wide wider = wide_add(wide_add(half, wide_splat(LEAST_MARGIN)), rounding);
    return (slab_path){wide_sub(origin, wider), wide_add(origin, wider), inverse};
}

// The fractions between which the path is within a slab.
FORCE_INLINE wide_vec2 cross_slab(slab_path path, wide low, wide high) {
    wide at_low = wide_mul(wide_sub(low, path.high), path.inverse);
    wide at_high = wide_mul(wide_sub(high, path.low), path.inverse);
    return (wide_vec2){wide_min(at_low, at_high), wide_max(at_low, at_high)};
}

// Returns a bit for each box that is crossed, and writes the fraction at which each is entered.
FORCE_INLINE uint32_t cross_boxes(slab_path x, slab_path y, float max_fraction, wide_box boxes, float *entries) {
    wide_vec2 in_x = cross_slab(x, boxes.min_x, boxes.max_x);
    wide_vec2 in_y = cross_slab(y, boxes.min_y, boxes.max_y);
    wide early = wide_sub(wide_mul(wide_max(in_x.x, in_y.x), wide_splat(EARLY)), wide_splat(FLT_MIN));
    wide entry = wide_max(early, wide_zero());
    wide_store(entries, entry);
    return mask_bits(wide_less_equal(entry, wide_min(wide_min(in_x.y, in_y.y), wide_splat(max_fraction))));
}
