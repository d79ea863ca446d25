// The vector wrapper that every *_kernel.c is written against. The build compiles each kernel once per instruction set,
// with one CRM_KERNEL_* macro defined. Every operation gives the same bits in every build, so a lane's result never
// depends on the width or on its neighbours.
//
// Each build defines:
//   LANES                                    1, 4, 8 or 16; a kernel may first define AT_MOST_EIGHT_LANES
//   KERNEL(name)                             name_scalar, name_sse2, ...
//   wide, wide_mask                          a float and a truth value in each lane
//   wide_splat(x)  wide_load(p)  wide_store(p, a)      LANES floats, at any alignment
//   wide_add  wide_sub  wide_mul  wide_div  wide_sqrt  wide_negate  wide_abs
//   wide_times_sign(a, b)                    a, negated where b's sign bit is set
//   wide_min(a, b)  wide_max(a, b)           a < b ? a : b and a > b ? a : b, exactly
//   wide_least(a)                            the least lane, as a float. None is NaN, and either zero may win
//   wide_less  wide_less_equal  wide_equal   false on NaN
//   wide_select(mask, yes, no)  wide_keep(mask, a)     the second is a where the mask holds and +0 elsewhere
//   mask_and  mask_or  mask_not  mask_bits(mask)       bit i of the last is lane i
//   wide_and_bits(a, b)  wide_or_bits(a, b)            on lanes that hold integers' bits, as from wide_splat_bits
//   wide_less_bits(a, b)                     the same, compared as signed integers
//   wide_row {wide x, y, z, w}               four consecutive floats of each lane
//   wide_gather(rows, offset)                from (const char *)rows[lane] + offset; rows is const void *const *
//   wide_scatter(rows, offset, row)          the reverse; rows is void *const *
//   wide_round_pairs(pairs, &x, &y)          the two doubles at pairs[lane], rounded
//   add_to_pair(doubles, floats)             adds two floats to two doubles; it has no lanes
//   wide_gather_at(base, offsets)            from (const char *)base + offsets[lane]; offsets is const uint32_t *
//   wide_scatter_at(base, offsets, row)      the reverse
//   wide_load_rows(p)  wide_store_rows(p, row)         LANES consecutive rows
// When two lanes scatter to one row, which of them wins depends on the build.
#pragma once
#include "base/compiler.h"
#include "base/cpu.h"
#include "base/math.h"

#include <string.h>

#if defined(CRM_KERNEL_AVX512) && defined(AT_MOST_EIGHT_LANES)
#define KERNEL(name) name##_avx512
#include "base/simd_avx2.h"
#elif defined(CRM_KERNEL_AVX512)
#define KERNEL(name) name##_avx512
#include "base/simd_avx512.h"
#elif defined(CRM_KERNEL_AVX2)
#define KERNEL(name) name##_avx2
#include "base/simd_avx2.h"
#elif defined(CRM_KERNEL_SSE2)
#define KERNEL(name) name##_sse2
#include "base/simd_sse2.h"
#elif defined(CRM_KERNEL_NEON)
#define KERNEL(name) name##_neon
#include "base/simd_neon.h"
#elif defined(CRM_KERNEL_WASM)
#define KERNEL(name) name##_wasm
#include "base/simd_wasm.h"
#else
#define KERNEL(name) name##_scalar
#include "base/simd_scalar.h"
#endif

#if LANES == 4
FORCE_INLINE wide_row wide_gather(const void *const *rows, size_t offset) {
    return wide_transpose(wide_load((const char *)rows[0] + offset), wide_load((const char *)rows[1] + offset),
                          wide_load((const char *)rows[2] + offset), wide_load((const char *)rows[3] + offset));
}
FORCE_INLINE void wide_scatter(void *const *rows, size_t offset, wide_row row) {
    wide_row lanes = wide_transpose(row.x, row.y, row.z, row.w);
    wide_store((char *)rows[0] + offset, lanes.x);
    wide_store((char *)rows[1] + offset, lanes.y);
    wide_store((char *)rows[2] + offset, lanes.z);
    wide_store((char *)rows[3] + offset, lanes.w);
}
#endif

// Once unrolled, the address arrays below live in registers. Sixteen offsets do not stay in them from a gather to its
// scatter.
FORCE_INLINE wide_row wide_gather_at(const void *base, const uint32_t *offsets) {
    const void *rows[LANES];
    if (LANES > 8) READ_AFRESH(offsets);
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)base + offsets[lane];
    return wide_gather(rows, 0);
}
FORCE_INLINE void wide_scatter_at(void *base, const uint32_t *offsets, wide_row row) {
    void *rows[LANES];
    if (LANES > 8) READ_AFRESH(offsets);
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (char *)base + offsets[lane];
    wide_scatter(rows, 0, row);
}
FORCE_INLINE wide_row wide_load_rows(const void *from) {
    const void *rows[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)from + lane * sizeof(float[4]);
    return wide_gather(rows, 0);
}
FORCE_INLINE void wide_store_rows(void *to, wide_row row) {
    void *rows[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (char *)to + lane * sizeof(float[4]);
    wide_scatter(rows, 0, row);
}

// Four floats from each of some items of an array, `offset` bytes into the item.
FORCE_INLINE wide_row wide_gather_items(const void *items, size_t item_size, size_t offset, const uint32_t *indices) {
    const void *rows[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)items + indices[lane] * item_size;
    return wide_gather(rows, offset);
}
FORCE_INLINE void wide_scatter_items(void *items, size_t item_size, size_t offset, const uint32_t *indices,
                                     wide_row row) {
    void *rows[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) rows[lane] = (char *)items + indices[lane] * item_size;
    wide_scatter(rows, offset, row);
}
#define WIDE_GATHER(items, offset, indices) wide_gather_items(items, sizeof *(items), offset, indices)
#define WIDE_SCATTER(items, offset, indices, row) wide_scatter_items(items, sizeof *(items), offset, indices, row)

// The first `count` indices. Any lanes beyond them repeat the last.
FORCE_INLINE void fill_lanes(uint32_t indices[LANES], uint32_t count) {
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) indices[lane] = lane < count ? lane : count - 1;
}
// A bit for each of the first `count` lanes, or for all if there are more.
FORCE_INLINE uint32_t first_lanes(uint32_t count) { return (1U << (count < LANES ? count : LANES)) - 1; }

// Runs `block(..., first, count)` over a range, with a constant count for all but its remainder.
#define FOR_EACH_BLOCK(begin, end, block, ...)                                                                         \
    do {                                                                                                               \
        uint32_t first_ = (begin);                                                                                     \
        for (; first_ + LANES <= (end); first_ += LANES) block(__VA_ARGS__, first_, LANES);                            \
        if (LANES > 1 && first_ < (end)) block(__VA_ARGS__, first_, (end)-first_);                                     \
    } while (0)

typedef struct wide_vec2 {
    wide x, y;
} wide_vec2;

// The two doubles that each of some items starts with, rounded to floats.
FORCE_INLINE wide_vec2 wide_gather_rounded(const void *items, size_t item_size, const uint32_t *indices) {
    const double *pairs[LANES];
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        pairs[lane] = (const void *)((const char *)items + indices[lane] * item_size);
    wide_vec2 rounded;
    wide_round_pairs(pairs, &rounded.x, &rounded.y);
    return rounded;
}

FORCE_INLINE wide wide_zero(void) { return wide_splat(0); }
// An integer's bits in every lane. They must not be those of a signalling NaN, which some processors change in passing.
FORCE_INLINE wide wide_splat_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return wide_splat(value);
}
// Whether any of `bits`, which leave out the highest, is set.
FORCE_INLINE wide_mask wide_has_bits(wide a, uint32_t bits) {
    return wide_less_bits(wide_zero(), wide_and_bits(a, wide_splat_bits(bits)));
}
FORCE_INLINE wide_mask wide_differs_bits(wide a, wide b) { return mask_or(wide_less_bits(a, b), wide_less_bits(b, a)); }
FORCE_INLINE wide_mask mask_select(wide_mask mask, wide_mask yes, wide_mask no) {
    return mask_or(mask_and(mask, yes), mask_and(mask_not(mask), no));
}
FORCE_INLINE wide_row wide_keep_row(wide_mask mask, wide_row a) {
    return (wide_row){wide_keep(mask, a.x), wide_keep(mask, a.y), wide_keep(mask, a.z), wide_keep(mask, a.w)};
}
FORCE_INLINE wide_mask wide_greater(wide a, wide b) { return wide_less(b, a); }
FORCE_INLINE bool mask_any(wide_mask mask) { return mask_bits(mask) != 0; }
FORCE_INLINE wide wide_clamp(wide x, wide low, wide high) { return wide_min(wide_max(x, low), high); }
FORCE_INLINE wide wide_square(wide a) { return wide_mul(a, a); }
FORCE_INLINE wide wide_cap(wide a, wide most) { return wide_clamp(a, wide_negate(most), most); }
// a + b c and a - b c, with the product rounded.
FORCE_INLINE wide wide_add_product(wide a, wide b, wide c) { return wide_add(a, wide_mul(b, c)); }
FORCE_INLINE wide wide_sub_product(wide a, wide b, wide c) { return wide_sub(a, wide_mul(b, c)); }
// 1 / a where a is positive, and 0 elsewhere.
FORCE_INLINE wide wide_inverse(wide a) {
    wide_mask positive = wide_greater(a, wide_zero());
    return wide_keep(positive, wide_div(wide_splat(1), wide_select(positive, a, wide_splat(1))));
}

FORCE_INLINE wide_vec2 wide2_splat(vec2 a) { return (wide_vec2){wide_splat(a.x), wide_splat(a.y)}; }
FORCE_INLINE wide_vec2 wide2_add(wide_vec2 a, wide_vec2 b) {
    return (wide_vec2){wide_add(a.x, b.x), wide_add(a.y, b.y)};
}
FORCE_INLINE wide_vec2 wide2_sub(wide_vec2 a, wide_vec2 b) {
    return (wide_vec2){wide_sub(a.x, b.x), wide_sub(a.y, b.y)};
}
FORCE_INLINE wide_vec2 wide2_scale(wide_vec2 a, wide k) { return (wide_vec2){wide_mul(a.x, k), wide_mul(a.y, k)}; }
FORCE_INLINE wide_vec2 wide2_select(wide_mask mask, wide_vec2 yes, wide_vec2 no) {
    return (wide_vec2){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y)};
}
FORCE_INLINE wide wide2_dot(wide_vec2 a, wide_vec2 b) { return wide_add_product(wide_mul(a.x, b.x), a.y, b.y); }
FORCE_INLINE wide wide2_cross(wide_vec2 a, wide_vec2 b) { return wide_sub_product(wide_mul(a.x, b.y), a.y, b.x); }
FORCE_INLINE wide wide2_length(wide_vec2 a) { return wide_sqrt(wide2_dot(a, a)); }
FORCE_INLINE wide_vec2 wide2_add_scaled(wide_vec2 a, wide_vec2 b, wide k) { return wide2_add(a, wide2_scale(b, k)); }
FORCE_INLINE wide_vec2 wide2_sub_scaled(wide_vec2 a, wide_vec2 b, wide k) { return wide2_sub(a, wide2_scale(b, k)); }
// A rotation is its cosine in x and its sine in y.
FORCE_INLINE wide_vec2 wide2_rotate(wide_vec2 q, wide_vec2 a) {
    return (wide_vec2){wide_sub_product(wide_mul(q.x, a.x), q.y, a.y), wide_add_product(wide_mul(q.y, a.x), q.x, a.y)};
}
FORCE_INLINE wide_vec2 wide2_unrotate(wide_vec2 q, wide_vec2 a) {
    return (wide_vec2){wide2_dot(q, a), wide2_cross(q, a)};
}
