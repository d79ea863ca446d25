// The vector wrapper with one lane: the definition that the other builds must match. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LANES 1

typedef float wide;
typedef bool wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return x; }
FORCE_INLINE wide wide_load(const void *from) {
    wide a;
    memcpy(&a, from, sizeof a);
    return a;
}
FORCE_INLINE void wide_store(void *to, wide a) { memcpy(to, &a, sizeof a); }

FORCE_INLINE wide wide_add(wide a, wide b) { return a + b; }
FORCE_INLINE wide wide_sub(wide a, wide b) { return a - b; }
FORCE_INLINE wide wide_mul(wide a, wide b) { return a * b; }
FORCE_INLINE wide wide_div(wide a, wide b) { return a / b; }
FORCE_INLINE wide wide_sqrt(wide a) { return sqrtf(a); }
FORCE_INLINE wide wide_negate(wide a) { return -a; }
FORCE_INLINE wide wide_abs(wide a) { return fabsf(a); }
FORCE_INLINE wide wide_times_sign(wide a, wide b) { return a * copysignf(1, b); }
FORCE_INLINE wide wide_min(wide a, wide b) { return a < b ? a : b; }
FORCE_INLINE wide wide_max(wide a, wide b) { return a > b ? a : b; }
FORCE_INLINE float wide_least(wide a) { return a; }

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return a < b; }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return a <= b; }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return a == b; }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return mask ? yes : no; }
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) { return mask ? a : 0; }

FORCE_INLINE uint32_t bits_of_lane(wide a) {
    uint32_t bits;
    wide_store(&bits, a);
    return bits;
}
FORCE_INLINE wide lane_of_bits(uint32_t bits) { return wide_load(&bits); }
FORCE_INLINE wide wide_and_bits(wide a, wide b) { return lane_of_bits(bits_of_lane(a) & bits_of_lane(b)); }
FORCE_INLINE wide wide_or_bits(wide a, wide b) { return lane_of_bits(bits_of_lane(a) | bits_of_lane(b)); }
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) { return (int32_t)bits_of_lane(a) < (int32_t)bits_of_lane(b); }

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return a && b; }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return a || b; }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return !a; }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) { return mask; }

// Lane i's four floats are at rows[i] + offset. Copied whole, they would pass through integer registers in pairs.
FORCE_INLINE wide_row wide_gather(const void *const *rows, size_t offset) {
    const char *from = (const char *)rows[0] + offset;
    return (wide_row){wide_load(from), wide_load(from + sizeof(wide)), wide_load(from + 2 * sizeof(wide)),
                      wide_load(from + 3 * sizeof(wide))};
}
FORCE_INLINE void wide_scatter(void *const *rows, size_t offset, wide_row row) {
    char *to = (char *)rows[0] + offset;
    wide_store(to, row.x);
    wide_store(to + sizeof(wide), row.y);
    wide_store(to + 2 * sizeof(wide), row.z);
    wide_store(to + 3 * sizeof(wide), row.w);
}

FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    *x = (float)pairs[0][0];
    *y = (float)pairs[0][1];
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    for (size_t i = 0; i < 2; i++) ((double *)doubles)[i] += (double)((const float *)floats)[i];
}
