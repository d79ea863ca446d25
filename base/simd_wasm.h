// The vector wrapper for WebAssembly SIMD. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <stddef.h>
#include <wasm_simd128.h>

#define LANES 4

typedef v128_t wide;
typedef v128_t wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return wasm_f32x4_splat(x); }
FORCE_INLINE wide wide_load(const void *from) { return wasm_v128_load(from); }
FORCE_INLINE void wide_store(void *to, wide a) { wasm_v128_store(to, a); }

FORCE_INLINE wide wide_add(wide a, wide b) { return wasm_f32x4_add(a, b); }
FORCE_INLINE wide wide_sub(wide a, wide b) { return wasm_f32x4_sub(a, b); }
FORCE_INLINE wide wide_mul(wide a, wide b) { return wasm_f32x4_mul(a, b); }
FORCE_INLINE wide wide_div(wide a, wide b) { return wasm_f32x4_div(a, b); }
FORCE_INLINE wide wide_sqrt(wide a) { return wasm_f32x4_sqrt(a); }
FORCE_INLINE wide wide_negate(wide a) { return wasm_f32x4_neg(a); }
FORCE_INLINE wide wide_abs(wide a) { return wasm_f32x4_abs(a); }
// The pseudo-minimum and pseudo-maximum prefer their first operand on a tie or a NaN.
FORCE_INLINE wide wide_times_sign(wide a, wide b) {
    return wasm_v128_xor(a, wasm_v128_and(b, wasm_f32x4_splat(-0.0F)));
}
FORCE_INLINE wide wide_min(wide a, wide b) { return wasm_f32x4_pmin(b, a); }
FORCE_INLINE wide wide_max(wide a, wide b) { return wasm_f32x4_pmax(b, a); }
FORCE_INLINE float wide_least(wide a) {
    a = wide_min(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(wide_min(a, wasm_i32x4_shuffle(a, a, 1, 0, 3, 2)), 0);
}

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return wasm_f32x4_lt(a, b); }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return wasm_f32x4_le(a, b); }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return wasm_f32x4_eq(a, b); }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return wasm_v128_bitselect(yes, no, mask); }
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) { return wasm_v128_and(mask, a); }

FORCE_INLINE wide wide_and_bits(wide a, wide b) { return wasm_v128_and(a, b); }
FORCE_INLINE wide wide_or_bits(wide a, wide b) { return wasm_v128_or(a, b); }
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) { return wasm_i32x4_lt(a, b); }

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return wasm_v128_and(a, b); }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return wasm_v128_or(a, b); }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return wasm_v128_not(a); }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) { return wasm_i32x4_bitmask(mask); }

// Swaps rows and columns.
FORCE_INLINE wide_row wide_transpose(wide a, wide b, wide c, wide d) {
    wide low_ab = wasm_i32x4_shuffle(a, b, 0, 1, 4, 5);
    wide low_cd = wasm_i32x4_shuffle(c, d, 0, 1, 4, 5);
    wide high_ab = wasm_i32x4_shuffle(a, b, 2, 3, 6, 7);
    wide high_cd = wasm_i32x4_shuffle(c, d, 2, 3, 6, 7);
    return (wide_row){wasm_i32x4_shuffle(low_ab, low_cd, 0, 2, 4, 6), wasm_i32x4_shuffle(low_ab, low_cd, 1, 3, 5, 7),
                      wasm_i32x4_shuffle(high_ab, high_cd, 0, 2, 4, 6),
                      wasm_i32x4_shuffle(high_ab, high_cd, 1, 3, 5, 7)};
}

FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    *x = wasm_f32x4_make((float)pairs[0][0], (float)pairs[1][0], (float)pairs[2][0], (float)pairs[3][0]);
    *y = wasm_f32x4_make((float)pairs[0][1], (float)pairs[1][1], (float)pairs[2][1], (float)pairs[3][1]);
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    v128_t change = wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(floats));
    wasm_v128_store(doubles, wasm_f64x2_add(wasm_v128_load(doubles), change));
}
