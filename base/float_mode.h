// A host may have set flush-to-zero or another rounding mode, which would change results, or unmasked exceptions. The
// library does all its arithmetic in the IEEE default mode, and then puts the host's back.
#pragma once
#include "base/compiler.h"

#include <stdbool.h>

#if defined(__SSE2__) || defined(_M_X64) || _M_IX86_FP == 2
#include <xmmintrin.h>

// MXCSR with every exception masked, rounding to nearest and no flushing; its low bits only record past exceptions.
enum { DEFAULT_FLOAT_MODE = 0x1F80, FLOAT_STATUS_BITS = 0x3F };
static inline uint64_t read_float_mode(void) { return _mm_getcsr(); }
static inline void write_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }

#elif defined(__aarch64__) || defined(_M_ARM64)
// FPCR is all zeros by default, and the record of past exceptions is in another register.
enum { DEFAULT_FLOAT_MODE = 0, FLOAT_STATUS_BITS = 0 };
#if defined(_MSC_VER) && !defined(__clang__)
static inline uint64_t read_float_mode(void) { return (uint64_t)_ReadStatusReg(ARM64_FPCR); }
static inline void write_float_mode(uint64_t mode) { _WriteStatusReg(ARM64_FPCR, (int64_t)mode); }
#else
static inline uint64_t read_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void write_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

#else
// Standard C reaches only the rounding mode. WebAssembly has no modes at all.
#include <fenv.h>

enum { DEFAULT_FLOAT_MODE = FE_TONEAREST, FLOAT_STATUS_BITS = 0 };
static inline uint64_t read_float_mode(void) { return (uint64_t)fegetround(); }
static inline void write_float_mode(uint64_t mode) { (void)fesetround((int)mode); }
#endif

static inline bool is_default_float_mode(uint64_t mode) {
    return (mode & ~(uint64_t)FLOAT_STATUS_BITS) == DEFAULT_FLOAT_MODE;
}

// Entering selects the default mode and returns the host's, for leaving to put back.
uint64_t crm_float_mode_enter(void);
void crm_float_mode_leave(uint64_t host_mode);

// The first line of every public function that computes with floats or compares them, given its own type, name and
// parameters. In any other mode than the default, the function calls itself in the default one and returns the result.
// That call is not inlined, or the compiler could move arithmetic out from between the two changes of mode.
#define IN_DEFAULT_MODE(type, function, ...)                                                                           \
    if (UNLIKELY(!is_default_float_mode(read_float_mode()))) {                                                         \
        uint64_t host_mode = crm_float_mode_enter();                                                                   \
        type host_result = NOT_INLINED(function)(__VA_ARGS__);                                                         \
        crm_float_mode_leave(host_mode);                                                                               \
        return host_result;                                                                                            \
    }                                                                                                                  \
    (void)0
