#include "base/cpu.h"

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

// The kernels do not use VBMI2. Asking for it leaves out the first processors with AVX-512, which slow their clocks to
// run it.
static bool has_avx512(void) {
    enum { MASK_AND_ZMM_STATE = 7 << 5, VBMI2 = 1 << 6 };
    const uint32_t bmi = 1U << 3 | 1U << 8;
    const uint32_t f_dq_bw_vl = 3U << 16 | 3U << 30;
    if (!has_avx2() || (saved_registers() & MASK_AND_ZMM_STATE) != MASK_AND_ZMM_STATE) return false;
    const cpuid_leaf features = read_cpuid(7);
    return (features.ebx & (bmi | f_dq_bw_vl)) == (bmi | f_dq_bw_vl) && (features.ecx & VBMI2);
}

// Sixteen lanes are faster than eight on AMD's Zen 5, and slower on Intel's Ice Lake. Others have not been measured.
static bool gains_by_avx512(void) {
    enum { AUTH = 0x68747541, ZEN_5 = 0x1A }; // "Auth" begins the name that AMD's processors give
    const uint32_t version = read_cpuid(1).eax;
    return read_cpuid(0).ebx == AUTH && (version >> 8 & 0xF) + (version >> 20 & 0xFF) >= ZEN_5;
}
#endif

bool crm_cpu_supports(instruction_set set) {
#if defined(CRM_X86_KERNELS)
    return set == ISA_SCALAR || set == ISA_SSE2 || (set == ISA_AVX2 && has_avx2()) ||
           (set == ISA_AVX512 && has_avx512());
#elif defined(CRM_NEON_KERNELS)
    return set == ISA_SCALAR || set == ISA_NEON;
#elif defined(CRM_WASM_KERNELS)
    return set == ISA_SCALAR || set == ISA_WASM;
#else
    return set == ISA_SCALAR;
#endif
}

instruction_set crm_cpu_widest(void) {
    int set = ISA_COUNT - 1;
    while (!crm_cpu_supports((instruction_set)set)) set--;
    return (instruction_set)set;
}

instruction_set crm_cpu_fastest(void) {
    const instruction_set widest = crm_cpu_widest();
#if defined(CRM_X86_KERNELS)
    if (widest == ISA_AVX512 && !gains_by_avx512()) return ISA_AVX2;
#endif
    return widest;
}
