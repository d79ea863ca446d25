// The vector wrapper for NEON on AArch64. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <arm_neon.h>
#include <stddef.h>

#define LANES 4

typedef float32x4_t wide;
typedef uint32x4_t wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return vdupq_n_f32(x); }
FORCE_INLINE wide wide_load(const void *from) { return vreinterpretq_f32_u8(vld1q_u8(from)); }
FORCE_INLINE void wide_store(void *to, wide a) { vst1q_u8(to, vreinterpretq_u8_f32(a)); }

FORCE_INLINE wide wide_add(wide a, wide b) { return vaddq_f32(a, b); }
FORCE_INLINE wide wide_sub(wide a, wide b) { return vsubq_f32(a, b); }
FORCE_INLINE wide wide_mul(wide a, wide b) { return vmulq_f32(a, b); }
FORCE_INLINE wide wide_div(wide a, wide b) { return vdivq_f32(a, b); }
FORCE_INLINE wide wide_sqrt(wide a) { return vsqrtq_f32(a); }
FORCE_INLINE wide wide_negate(wide a) { return vnegq_f32(a); }
FORCE_INLINE wide wide_abs(wide a) { return vabsq_f32(a); }
// NEON's own minimum and maximum treat NaN and signed zeros differently.
FORCE_INLINE wide wide_times_sign(wide a, wide b) {
    return vmulq_f32(a, vbslq_f32(vdupq_n_u32(0x80000000U), b, vdupq_n_f32(1)));
}
FORCE_INLINE wide wide_min(wide a, wide b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
FORCE_INLINE wide wide_max(wide a, wide b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
FORCE_INLINE float wide_least(wide a) { return vminvq_f32(a); }

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return vcltq_f32(a, b); }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return vcleq_f32(a, b); }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return vceqq_f32(a, b); }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return vbslq_f32(mask, yes, no); }
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) {
    return vreinterpretq_f32_u32(vandq_u32(mask, vreinterpretq_u32_f32(a)));
}

FORCE_INLINE wide wide_and_bits(wide a, wide b) {
    return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}
FORCE_INLINE wide wide_or_bits(wide a, wide b) {
    return vreinterpretq_f32_u32(vorrq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) {
    return vcltq_s32(vreinterpretq_s32_f32(a), vreinterpretq_s32_f32(b));
}

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return vandq_u32(a, b); }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return vorrq_u32(a, b); }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return vmvnq_u32(a); }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) {
    static const uint32_t lane_bits[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(lane_bits)));
}

// Swaps rows and columns.
FORCE_INLINE wide_row wide_transpose(wide a, wide b, wide c, wide d) {
    wide low_ac = vzip1q_f32(a, c);
    wide low_bd = vzip1q_f32(b, d);
    wide high_ac = vzip2q_f32(a, c);
    wide high_bd = vzip2q_f32(b, d);
    return (wide_row){vzip1q_f32(low_ac, low_bd), vzip2q_f32(low_ac, low_bd), vzip1q_f32(high_ac, high_bd),
                      vzip2q_f32(high_ac, high_bd)};
}

FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    wide low = vcombine_f32(vcvt_f32_f64(vld1q_f64(pairs[0])), vcvt_f32_f64(vld1q_f64(pairs[1])));
    wide high = vcombine_f32(vcvt_f32_f64(vld1q_f64(pairs[2])), vcvt_f32_f64(vld1q_f64(pairs[3])));
    *x = vuzp1q_f32(low, high);
    *y = vuzp2q_f32(low, high);
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    vst1q_f64(doubles, vaddq_f64(vld1q_f64(doubles), vcvt_f64_f32(vld1_f32(floats))));
}
