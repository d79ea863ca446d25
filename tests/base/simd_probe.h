// Exposes each build of the vector wrapper to the tests.
#pragma once
#include "base/cpu.h"

typedef enum probe_result {
    PROBE_ADD,
    PROBE_SUB,
    PROBE_MUL,
    PROBE_DIV,
    PROBE_SQRT,
    PROBE_NEGATE,
    PROBE_TIMES_SIGN,
    PROBE_ABS,
    PROBE_MIN,
    PROBE_MAX,
    PROBE_SELECT,
    PROBE_KEEP,
    PROBE_INVERSE,
    PROBE_ADD_PRODUCT,
    PROBE_AND_BITS,
    PROBE_OR_BITS,
    PROBE_RESULT_COUNT,
} probe_result;

typedef enum probe_mask {
    PROBE_LESS,
    PROBE_LESS_EQUAL,
    PROBE_EQUAL,
    PROBE_LESS_BITS,
    PROBE_AND,
    PROBE_OR,
    PROBE_NOT,
    PROBE_CHOICE,
    PROBE_HAS_BITS,
    PROBE_MASK_COUNT,
} probe_mask;

// What PROBE_HAS_BITS looks for: one bit of the exponent and one of the fraction.
enum { PROBED_BITS = 0x40000001 };

typedef struct probe_output {
    float results[PROBE_RESULT_COUNT][MOST_LANES];
    uint32_t masks[PROBE_MASK_COUNT];
} probe_output;

typedef enum probe_addressing { BY_POINTER, BY_OFFSET, BY_INDEX, CONSECUTIVE, ADDRESSING_COUNT } probe_addressing;

typedef struct simd_probe {
    uint32_t lanes;
    void (*compute)(const float *a, const float *b, probe_output *output);
    // Each lane's row of four floats is `offsets` bytes past `base`; a column holds one component of every row.
    void (*gather)(probe_addressing how, const char *base, const uint32_t *offsets, float columns[4][MOST_LANES]);
    void (*scatter)(probe_addressing how, char *base, const uint32_t *offsets, float columns[4][MOST_LANES]);
    // Items are three doubles. The first two of each lane's are rounded.
    void (*round_pairs)(const double *items, const uint32_t *indices, float *x, float *y);
    float (*least)(const float *lanes);
    void (*add_floats)(double *pair, const float *floats);
    void (*turn)(const float *angles, float *cosines_less_one, float *sines);
} simd_probe;

DECLARE_KERNELS(simd_probe, probe);

// Each returns NULL, or a description of the first fault. They need no test framework, so emulators run them too.
const char *check_simd_arithmetic(const simd_probe *probe);
const char *check_simd_rows(const simd_probe *probe);
const char *check_simd_turns(const simd_probe *probe);
