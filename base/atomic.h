// The atomic operations that the task pool needs. Loads acquire, stores release and the rest do both.
// <stdatomic.h> would do, but MSVC lacks it by default.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Processors fetch cache lines in pairs, so words that different threads write are kept this many bytes apart.
enum { SHARING_DISTANCE = 128 };

typedef union padded_word {
    volatile uint32_t value;
    char padding[SHARING_DISTANCE];
} padded_word;

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

#if defined(_M_ARM64)
static inline void order_memory(void) { __dmb(_ARM64_BARRIER_ISH); }
static inline void spin_pause(void) { __yield(); }
#else
static inline void order_memory(void) { _ReadWriteBarrier(); }
static inline void spin_pause(void) { _mm_pause(); }
#endif

static inline uint32_t shared_load32(const volatile uint32_t *word) {
    uint32_t value = (uint32_t)__iso_volatile_load32((const volatile int *)word);
    order_memory();
    return value;
}
static inline uint64_t shared_load64(const volatile uint64_t *word) {
    uint64_t value = (uint64_t)__iso_volatile_load64((const volatile int64_t *)word);
    order_memory();
    return value;
}
static inline void shared_store32(volatile uint32_t *word, uint32_t value) {
    order_memory();
    __iso_volatile_store32((volatile int *)word, (int)value);
}
static inline void shared_store64(volatile uint64_t *word, uint64_t value) {
    order_memory();
    __iso_volatile_store64((volatile int64_t *)word, (int64_t)value);
}
static inline uint32_t shared_add32(volatile uint32_t *word, uint32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)word, (long)amount);
}
static inline bool shared_replace32(volatile uint32_t *word, uint32_t expected, uint32_t value) {
    return _InterlockedCompareExchange((volatile long *)word, (long)value, (long)expected) == (long)expected;
}
static inline bool shared_replace64(volatile uint64_t *word, uint64_t expected, uint64_t value) {
    return _InterlockedCompareExchange64((volatile int64_t *)word, (int64_t)value, (int64_t)expected) ==
           (int64_t)expected;
}

#else
// NOLINTBEGIN(readability-non-const-parameter): the check does not see the built-ins write.
static inline uint32_t shared_load32(const volatile uint32_t *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
static inline uint64_t shared_load64(const volatile uint64_t *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
static inline void shared_store32(volatile uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}
static inline void shared_store64(volatile uint64_t *word, uint64_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}
// Returns the value before the addition.
static inline uint32_t shared_add32(volatile uint32_t *word, uint32_t amount) {
    return __atomic_fetch_add(word, amount, __ATOMIC_ACQ_REL);
}
// These store `value` if the word holds `expected`, and say whether they did.
static inline bool shared_replace32(volatile uint32_t *word, uint32_t expected, uint32_t value) {
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
static inline bool shared_replace64(volatile uint64_t *word, uint64_t expected, uint64_t value) {
    return __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
// NOLINTEND(readability-non-const-parameter)

// Tells the processor that this is a wait loop.
static inline void spin_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); // most cores treat `yield` as no instruction at all
#endif
}
#endif
