// The vector wrapper for AVX2. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <immintrin.h>
#include <stddef.h>

#define LANES 8

typedef __m256 wide;
typedef __m256 wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return _mm256_set1_ps(x); }
FORCE_INLINE wide wide_load(const void *from) { return _mm256_loadu_ps(from); }
FORCE_INLINE void wide_store(void *to, wide a) { _mm256_storeu_ps(to, a); }

FORCE_INLINE wide wide_add(wide a, wide b) { return _mm256_add_ps(a, b); }
FORCE_INLINE wide wide_sub(wide a, wide b) { return _mm256_sub_ps(a, b); }
FORCE_INLINE wide wide_mul(wide a, wide b) { return _mm256_mul_ps(a, b); }
FORCE_INLINE wide wide_div(wide a, wide b) { return _mm256_div_ps(a, b); }
FORCE_INLINE wide wide_sqrt(wide a) { return _mm256_sqrt_ps(a); }
FORCE_INLINE wide wide_negate(wide a) { return _mm256_xor_ps(a, _mm256_set1_ps(-0.0F)); }
FORCE_INLINE wide wide_abs(wide a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a); }
FORCE_INLINE wide wide_times_sign(wide a, wide b) { return _mm256_xor_ps(a, _mm256_and_ps(b, _mm256_set1_ps(-0.0F))); }
FORCE_INLINE wide wide_min(wide a, wide b) { return _mm256_min_ps(a, b); }
FORCE_INLINE wide wide_max(wide a, wide b) { return _mm256_max_ps(a, b); }
FORCE_INLINE float wide_least(wide a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_shuffle_ps(half, half, 1)));
}

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return _mm256_blendv_ps(no, yes, mask); }
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) { return _mm256_and_ps(mask, a); }

FORCE_INLINE wide wide_and_bits(wide a, wide b) { return _mm256_and_ps(a, b); }
FORCE_INLINE wide wide_or_bits(wide a, wide b) { return _mm256_or_ps(a, b); }
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) {
    return _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_castps_si256(b), _mm256_castps_si256(a)));
}

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return _mm256_and_ps(a, b); }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return _mm256_or_ps(a, b); }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return _mm256_xor_ps(a, _mm256_castsi256_ps(_mm256_set1_epi32(-1))); }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) { return (uint32_t)_mm256_movemask_ps(mask); }

// Swaps rows and columns within each half.
FORCE_INLINE wide_row wide_transpose(wide a, wide b, wide c, wide d) {
    wide low_ab = _mm256_shuffle_ps(a, b, 0x44);
    wide low_cd = _mm256_shuffle_ps(c, d, 0x44);
    wide high_ab = _mm256_shuffle_ps(a, b, 0xEE);
    wide high_cd = _mm256_shuffle_ps(c, d, 0xEE);
    return (wide_row){_mm256_shuffle_ps(low_ab, low_cd, 0x88), _mm256_shuffle_ps(low_ab, low_cd, 0xDD),
                      _mm256_shuffle_ps(high_ab, high_cd, 0x88), _mm256_shuffle_ps(high_ab, high_cd, 0xDD)};
}

// Lanes `lane` and `lane + 4`, side by side. Whole rows and a transpose beat the processor's own gather.
FORCE_INLINE wide wide_load_halves(const void *const *rows, size_t lane, size_t offset) {
    __m128 low = _mm_loadu_ps((const void *)((const char *)rows[lane] + offset));
    __m128 high = _mm_loadu_ps((const void *)((const char *)rows[lane + 4] + offset));
    return _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
}
FORCE_INLINE void wide_store_halves(void *const *rows, size_t lane, size_t offset, wide a) {
    _mm_storeu_ps((void *)((char *)rows[lane] + offset), _mm256_castps256_ps128(a));
    _mm_storeu_ps((void *)((char *)rows[lane + 4] + offset), _mm256_extractf128_ps(a, 1));
}

FORCE_INLINE wide_row wide_gather(const void *const *rows, size_t offset) {
    return wide_transpose(wide_load_halves(rows, 0, offset), wide_load_halves(rows, 1, offset),
                          wide_load_halves(rows, 2, offset), wide_load_halves(rows, 3, offset));
}
FORCE_INLINE void wide_scatter(void *const *rows, size_t offset, wide_row row) {
    wide_row lanes = wide_transpose(row.x, row.y, row.z, row.w);
    wide_store_halves(rows, 0, offset, lanes.x);
    wide_store_halves(rows, 1, offset, lanes.y);
    wide_store_halves(rows, 2, offset, lanes.z);
    wide_store_halves(rows, 3, offset, lanes.w);
}

FORCE_INLINE __m128 round_two_pairs(const double *const *pairs) {
    return _mm256_cvtpd_ps(
        _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(pairs[0])), _mm_loadu_pd(pairs[1]), 1));
}
FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    wide low = _mm256_insertf128_ps(_mm256_castps128_ps256(round_two_pairs(pairs)), round_two_pairs(pairs + 4), 1);
    wide high = _mm256_insertf128_ps(_mm256_castps128_ps256(round_two_pairs(pairs + 2)), round_two_pairs(pairs + 6), 1);
    *x = _mm256_shuffle_ps(low, high, 0x88);
    *y = _mm256_shuffle_ps(low, high, 0xDD);
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    __m128d change = _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(floats)));
    _mm_storeu_pd(doubles, _mm_add_pd(_mm_loadu_pd(doubles), change));
}
