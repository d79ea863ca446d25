#include "base/cpu.h"

#include <float.h>

// Evaluation methods 1 and 2 keep excess precision, as the x87 unit does.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "Carom needs exact IEEE 754 arithmetic: compile it without fast-math, and on 32-bit x86 with SSE2."
#endif

#if defined(__SSE2__) || defined(_M_X64) || _M_IX86_FP == 2
#include <xmmintrin.h>

// MXCSR with every exception masked, rounding to nearest and no flushing; its low bits only record past exceptions.
enum { DEFAULT_MODE = 0x1F80, STATUS_BITS = 0x3F };
static uint64_t read_mode(void) { return _mm_getcsr(); }
static void write_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }

#elif defined(__aarch64__) || defined(_M_ARM64)
// FPCR is all zeros by default, and the record of past exceptions is in another register.
enum { DEFAULT_MODE = 0, STATUS_BITS = 0 };
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
static uint64_t read_mode(void) { return (uint64_t)_ReadStatusReg(ARM64_FPCR); }
static void write_mode(uint64_t mode) { _WriteStatusReg(ARM64_FPCR, (int64_t)mode); }
#else
static uint64_t read_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void write_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

#else
// Standard C reaches only the rounding mode. WebAssembly has no modes at all.
#include <fenv.h>

enum { DEFAULT_MODE = FE_TONEAREST, STATUS_BITS = 0 };
static uint64_t read_mode(void) { return (uint64_t)fegetround(); }
static void write_mode(uint64_t mode) { (void)fesetround((int)mode); }
#endif

// Writing the mode stalls the processor, so a host that is in the default one is left alone.
static bool is_default(uint64_t mode) { return (mode & ~(uint64_t)STATUS_BITS) == DEFAULT_MODE; }

uint64_t crm_float_mode_enter(void) {
    uint64_t host_mode = read_mode();
    if (!is_default(host_mode)) write_mode(DEFAULT_MODE);
    return host_mode;
}

void crm_float_mode_leave(uint64_t host_mode) {
    if (!is_default(host_mode)) write_mode(host_mode);
}

#if defined(CRM_X86_KERNELS)
typedef struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
static cpuid_leaf read_cpuid(uint32_t leaf) {
    int words[4];
    __cpuidex(words, (int)leaf, 0);
    return (cpuid_leaf){(uint32_t)words[0], (uint32_t)words[1], (uint32_t)words[2], (uint32_t)words[3]};
}
static uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>
static cpuid_leaf read_cpuid(uint32_t leaf) {
    cpuid_leaf words;
    __cpuid_count(leaf, 0, words.eax, words.ebx, words.ecx, words.edx);
    return words;
}
static uint32_t saved_registers(void) {
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#endif

static bool has_avx2(void) {
    enum { OSXSAVE_AND_AVX = 3 << 27, SSE_AND_AVX_STATE = 3 << 1, AVX2 = 1 << 5 };
    if (read_cpuid(0).eax < 7 || (read_cpuid(1).ecx & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return false;
    // The operating system must also save the wide registers when it switches threads.
    return (saved_registers() & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE && (read_cpuid(7).ebx & AVX2);
}
#endif

bool crm_cpu_supports(instruction_set set) {
#if defined(CRM_X86_KERNELS)
    return set == ISA_SCALAR || set == ISA_SSE2 || (set == ISA_AVX2 && has_avx2());
#elif defined(CRM_NEON_KERNELS)
    return set == ISA_SCALAR || set == ISA_NEON;
#elif defined(CRM_WASM_KERNELS)
    return set == ISA_SCALAR || set == ISA_WASM;
#else
    return set == ISA_SCALAR;
#endif
}

instruction_set crm_cpu_best(void) {
    int set = ISA_COUNT - 1;
    while (!crm_cpu_supports((instruction_set)set)) set--;
    return (instruction_set)set;
}
