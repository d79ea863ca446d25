// Which build of the vector kernels this processor can run.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// In the order of carom_simd, less its first value.
typedef enum instruction_set {
    ISA_SCALAR,
    ISA_SSE2,
    ISA_AVX2,
    ISA_NEON,
    ISA_WASM,
    ISA_AVX512,
    ISA_COUNT
} instruction_set;

// The most lanes that any build has.
enum { MOST_LANES = 16 };

// True when the library holds kernels for `set` and this processor runs them.
bool crm_cpu_supports(instruction_set set);
instruction_set crm_cpu_widest(void);
instruction_set crm_cpu_fastest(void);

// The widest set that does no more than four lanes at a time, given one that is supported.
static inline instruction_set narrowed(instruction_set set) {
    return set == ISA_AVX2 || set == ISA_AVX512 ? ISA_SSE2 : set;
}

// A kernel file defines `const type KERNEL(name)`, once per instruction set. Its module's header then says
// DECLARE_KERNELS(type, name), and PICK_KERNELS(name, set) points to the one for a supported set.
#if defined(CRM_X86_KERNELS)
#define DECLARE_KERNELS(type, name) extern const type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define PICK_KERNELS(name, set)                                                                                        \
    ((set) == ISA_AVX512 ? &name##_avx512                                                                              \
     : (set) == ISA_AVX2 ? &name##_avx2                                                                                \
     : (set) == ISA_SSE2 ? &name##_sse2                                                                                \
                         : &name##_scalar)
#elif defined(CRM_NEON_KERNELS)
#define DECLARE_KERNELS(type, name) extern const type name##_scalar, name##_neon
#define PICK_KERNELS(name, set) ((set) == ISA_NEON ? &name##_neon : &name##_scalar)
#elif defined(CRM_WASM_KERNELS)
#define DECLARE_KERNELS(type, name) extern const type name##_scalar, name##_wasm
#define PICK_KERNELS(name, set) ((set) == ISA_WASM ? &name##_wasm : &name##_scalar)
#else
#define DECLARE_KERNELS(type, name) extern const type name##_scalar
#define PICK_KERNELS(name, set) ((void)(set), &name##_scalar)
#endif
