// The few things that compilers spell differently.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define FORCE_INLINE static __forceinline
#define PRINTF_LIKE(format_index, first_index)
#define UNROLL
#define PREFETCH(address) ((void)(address))
#define CLAIM(address) ((void)(address))
#define READ_AFRESH(pointer) ((void)(pointer))
#define UNLIKELY(condition) (condition)
#define NOT_INLINED(function) function // for a call from the function itself, which MSVC never inlines
static inline uint32_t lowest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
}
static inline uint32_t highest_bit(uint32_t bits) {
    unsigned long index;
    _BitScanReverse(&index, bits);
    return index;
}
#else
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif
// A sanitizer takes minutes to instrument a kernel that is fully inlined and unrolled.
#if defined(__OPTIMIZE__) && !defined(SANITIZED)
#define FORCE_INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#else
#define FORCE_INLINE static inline
#define UNROLL
#endif
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
// Without the empty statement, GCC takes a function that only prefetches for one that does nothing, and drops its
// calls.
#define PREFETCH(address)                                                                                              \
    do {                                                                                                               \
        __builtin_prefetch(address);                                                                                   \
        __asm__ volatile("");                                                                                          \
    } while (0)
// A prefetch for writing. Stores to lines that another core has read wait for it in turn, where claims overlap. On
// x86-64 the built-in is only a plain prefetch; an Intel core from before Broadwell takes this one as a no-op.
#if defined(__x86_64__)
#define CLAIM(address) __asm__ volatile("prefetchw (%0)" : : "r"(address))
#else
#define CLAIM(address)                                                                                                 \
    do {                                                                                                               \
        __builtin_prefetch(address, 1);                                                                                \
        __asm__ volatile("");                                                                                          \
    } while (0)
#endif
// Makes the compiler forget what it has read through a pointer. Where registers are short, remembering means copying it
// to the stack and back.
#define READ_AFRESH(pointer) __asm__ volatile("" : "+r"(pointer))
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#define NOT_INLINED(function) ((__typeof__(function) *volatile){function})
// The index of the lowest or highest set bit. `bits` is not zero.
static inline uint32_t lowest_bit(uint32_t bits) { return (uint32_t)__builtin_ctz(bits); }
static inline uint32_t highest_bit(uint32_t bits) { return 31U - (uint32_t)__builtin_clz(bits); }
#endif

static inline uint32_t lowest_bit64(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    return (uint32_t)bits ? lowest_bit((uint32_t)bits) : 32 + lowest_bit((uint32_t)(bits >> 32));
#endif
}

static inline uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The index that refers to nothing.
#define NO_INDEX UINT32_MAX

// 1 for an index below 2^31, and 0 for NO_INDEX. Adding it takes fewer instructions than adding a comparison.
FORCE_INLINE uint32_t is_index(uint32_t index) { return ~index >> 31; }

// && and || with no branch, for where the first test is hard to predict.
FORCE_INLINE bool both_of(bool a, bool b) { return a & b; }
FORCE_INLINE bool either_of(bool a, bool b) { return a | b; }
