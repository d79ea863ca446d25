// The vector wrapper for SSE2. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <emmintrin.h>
#include <stddef.h>

#define LANES 4

typedef __m128 wide;
typedef __m128 wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return _mm_set1_ps(x); }
FORCE_INLINE wide wide_load(const void *from) { return _mm_loadu_ps(from); }
FORCE_INLINE void wide_store(void *to, wide a) { _mm_storeu_ps(to, a); }

FORCE_INLINE wide wide_add(wide a, wide b) { return _mm_add_ps(a, b); }
FORCE_INLINE wide wide_sub(wide a, wide b) { return _mm_sub_ps(a, b); }
FORCE_INLINE wide wide_mul(wide a, wide b) { return _mm_mul_ps(a, b); }
FORCE_INLINE wide wide_div(wide a, wide b) { return _mm_div_ps(a, b); }
FORCE_INLINE wide wide_sqrt(wide a) { return _mm_sqrt_ps(a); }
FORCE_INLINE wide wide_negate(wide a) { return _mm_xor_ps(a, _mm_set1_ps(-0.0F)); }
FORCE_INLINE wide wide_abs(wide a) { return _mm_andnot_ps(_mm_set1_ps(-0.0F), a); }
FORCE_INLINE wide wide_times_sign(wide a, wide b) { return _mm_xor_ps(a, _mm_and_ps(b, _mm_set1_ps(-0.0F))); }
FORCE_INLINE wide wide_min(wide a, wide b) { return _mm_min_ps(a, b); }
FORCE_INLINE wide wide_max(wide a, wide b) { return _mm_max_ps(a, b); }
FORCE_INLINE float wide_least(wide a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return _mm_cmplt_ps(a, b); }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return _mm_cmple_ps(a, b); }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return _mm_cmpeq_ps(a, b); }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) { return _mm_and_ps(mask, a); }

FORCE_INLINE wide wide_and_bits(wide a, wide b) { return _mm_and_ps(a, b); }
FORCE_INLINE wide wide_or_bits(wide a, wide b) { return _mm_or_ps(a, b); }
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) {
    return _mm_castsi128_ps(_mm_cmplt_epi32(_mm_castps_si128(a), _mm_castps_si128(b)));
}

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return _mm_and_ps(a, b); }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return _mm_or_ps(a, b); }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return _mm_xor_ps(a, _mm_castsi128_ps(_mm_set1_epi32(-1))); }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) { return (uint32_t)_mm_movemask_ps(mask); }

// Swaps rows and columns.
FORCE_INLINE wide_row wide_transpose(wide a, wide b, wide c, wide d) {
    wide low_ab = _mm_shuffle_ps(a, b, 0x44);
    wide low_cd = _mm_shuffle_ps(c, d, 0x44);
    wide high_ab = _mm_shuffle_ps(a, b, 0xEE);
    wide high_cd = _mm_shuffle_ps(c, d, 0xEE);
    return (wide_row){_mm_shuffle_ps(low_ab, low_cd, 0x88), _mm_shuffle_ps(low_ab, low_cd, 0xDD),
                      _mm_shuffle_ps(high_ab, high_cd, 0x88), _mm_shuffle_ps(high_ab, high_cd, 0xDD)};
}

FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    wide low = _mm_movelh_ps(_mm_cvtpd_ps(_mm_loadu_pd(pairs[0])), _mm_cvtpd_ps(_mm_loadu_pd(pairs[1])));
    wide high = _mm_movelh_ps(_mm_cvtpd_ps(_mm_loadu_pd(pairs[2])), _mm_cvtpd_ps(_mm_loadu_pd(pairs[3])));
    *x = _mm_shuffle_ps(low, high, 0x88);
    *y = _mm_shuffle_ps(low, high, 0xDD);
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    __m128d change = _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(floats)));
    _mm_storeu_pd(doubles, _mm_add_pd(_mm_loadu_pd(doubles), change));
}
