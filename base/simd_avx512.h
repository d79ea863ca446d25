// The vector wrapper for AVX-512. See base/simd.h.
#pragma once
#include "base/compiler.h"

#include <immintrin.h>
#include <stddef.h>

#define LANES 16

typedef __m512 wide;
typedef __mmask16 wide_mask;

typedef struct wide_row {
    wide x, y, z, w;
} wide_row;

FORCE_INLINE wide wide_splat(float x) { return _mm512_set1_ps(x); }
FORCE_INLINE wide wide_load(const void *from) { return _mm512_loadu_ps(from); }
FORCE_INLINE void wide_store(void *to, wide a) { _mm512_storeu_ps(to, a); }

FORCE_INLINE wide wide_add(wide a, wide b) { return _mm512_add_ps(a, b); }
FORCE_INLINE wide wide_sub(wide a, wide b) { return _mm512_sub_ps(a, b); }
FORCE_INLINE wide wide_mul(wide a, wide b) { return _mm512_mul_ps(a, b); }
FORCE_INLINE wide wide_div(wide a, wide b) { return _mm512_div_ps(a, b); }
FORCE_INLINE wide wide_sqrt(wide a) { return _mm512_sqrt_ps(a); }
FORCE_INLINE wide wide_negate(wide a) { return _mm512_xor_ps(a, _mm512_set1_ps(-0.0F)); }
FORCE_INLINE wide wide_abs(wide a) { return _mm512_andnot_ps(_mm512_set1_ps(-0.0F), a); }
FORCE_INLINE wide wide_times_sign(wide a, wide b) { return _mm512_xor_ps(a, _mm512_and_ps(b, _mm512_set1_ps(-0.0F))); }
FORCE_INLINE wide wide_min(wide a, wide b) { return _mm512_min_ps(a, b); }
FORCE_INLINE wide wide_max(wide a, wide b) { return _mm512_max_ps(a, b); }
FORCE_INLINE float wide_least(wide a) { return _mm512_reduce_min_ps(a); }

FORCE_INLINE wide_mask wide_less(wide a, wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
FORCE_INLINE wide_mask wide_less_equal(wide a, wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
FORCE_INLINE wide_mask wide_equal(wide a, wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
FORCE_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return _mm512_mask_blend_ps(mask, no, yes); }
FORCE_INLINE wide wide_keep(wide_mask mask, wide a) { return _mm512_maskz_mov_ps(mask, a); }

FORCE_INLINE wide wide_and_bits(wide a, wide b) { return _mm512_and_ps(a, b); }
FORCE_INLINE wide wide_or_bits(wide a, wide b) { return _mm512_or_ps(a, b); }
FORCE_INLINE wide_mask wide_less_bits(wide a, wide b) {
    return _mm512_cmplt_epi32_mask(_mm512_castps_si512(a), _mm512_castps_si512(b));
}

FORCE_INLINE wide_mask mask_and(wide_mask a, wide_mask b) { return a & b; }
FORCE_INLINE wide_mask mask_or(wide_mask a, wide_mask b) { return a | b; }
FORCE_INLINE wide_mask mask_not(wide_mask a) { return (wide_mask)~a; }
FORCE_INLINE uint32_t mask_bits(wide_mask mask) { return mask; }

// Swaps rows and columns within each quarter.
FORCE_INLINE wide_row wide_transpose(wide a, wide b, wide c, wide d) {
    wide low_ab = _mm512_shuffle_ps(a, b, 0x44);
    wide low_cd = _mm512_shuffle_ps(c, d, 0x44);
    wide high_ab = _mm512_shuffle_ps(a, b, 0xEE);
    wide high_cd = _mm512_shuffle_ps(c, d, 0xEE);
    return (wide_row){_mm512_shuffle_ps(low_ab, low_cd, 0x88), _mm512_shuffle_ps(low_ab, low_cd, 0xDD),
                      _mm512_shuffle_ps(high_ab, high_cd, 0x88), _mm512_shuffle_ps(high_ab, high_cd, 0xDD)};
}

FORCE_INLINE __m128 load_row(const void *row, size_t offset) {
    return _mm_loadu_ps((const void *)((const char *)row + offset));
}

// Every fourth lane from `lane`, side by side.
FORCE_INLINE wide wide_load_quarters(const void *const *rows, size_t lane, size_t offset) {
    wide a = _mm512_castps128_ps512(load_row(rows[lane], offset));
    a = _mm512_insertf32x4(a, load_row(rows[lane + 4], offset), 1);
    a = _mm512_insertf32x4(a, load_row(rows[lane + 8], offset), 2);
    return _mm512_insertf32x4(a, load_row(rows[lane + 12], offset), 3);
}
FORCE_INLINE void wide_store_quarters(void *const *rows, size_t lane, size_t offset, wide a) {
    _mm_storeu_ps((void *)((char *)rows[lane] + offset), _mm512_castps512_ps128(a));
    _mm_storeu_ps((void *)((char *)rows[lane + 4] + offset), _mm512_extractf32x4_ps(a, 1));
    _mm_storeu_ps((void *)((char *)rows[lane + 8] + offset), _mm512_extractf32x4_ps(a, 2));
    _mm_storeu_ps((void *)((char *)rows[lane + 12] + offset), _mm512_extractf32x4_ps(a, 3));
}

FORCE_INLINE wide_row wide_gather(const void *const *rows, size_t offset) {
    return wide_transpose(wide_load_quarters(rows, 0, offset), wide_load_quarters(rows, 1, offset),
                          wide_load_quarters(rows, 2, offset), wide_load_quarters(rows, 3, offset));
}
FORCE_INLINE void wide_scatter(void *const *rows, size_t offset, wide_row row) {
    wide_row lanes = wide_transpose(row.x, row.y, row.z, row.w);
    wide_store_quarters(rows, 0, offset, lanes.x);
    wide_store_quarters(rows, 1, offset, lanes.y);
    wide_store_quarters(rows, 2, offset, lanes.z);
    wide_store_quarters(rows, 3, offset, lanes.w);
}

FORCE_INLINE __m256 round_four_pairs(const double *const *pairs) {
    __m512d a = _mm512_castpd128_pd512(_mm_loadu_pd(pairs[0]));
    a = _mm512_insertf64x2(a, _mm_loadu_pd(pairs[1]), 1);
    a = _mm512_insertf64x2(a, _mm_loadu_pd(pairs[2]), 2);
    return _mm512_cvtpd_ps(_mm512_insertf64x2(a, _mm_loadu_pd(pairs[3]), 3));
}
FORCE_INLINE void wide_round_pairs(const double *const *pairs, wide *x, wide *y) {
    wide low = _mm512_insertf32x8(_mm512_castps256_ps512(round_four_pairs(pairs)), round_four_pairs(pairs + 4), 1);
    wide high =
        _mm512_insertf32x8(_mm512_castps256_ps512(round_four_pairs(pairs + 8)), round_four_pairs(pairs + 12), 1);
    const __m512i evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    *x = _mm512_permutex2var_ps(low, evens, high);
    *y = _mm512_permutex2var_ps(low, _mm512_add_epi32(evens, _mm512_set1_epi32(1)), high);
}

FORCE_INLINE void add_to_pair(void *doubles, const void *floats) {
    __m128d change = _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(floats)));
    _mm_storeu_pd(doubles, _mm_add_pd(_mm_loadu_pd(doubles), change));
}
