#include "tests/base/simd_probe.h"

#include "base/compiler.h"
#include "base/math.h"

#include <float.h>
#include <math.h>
#include <string.h>

// 1 + epsilon times 1 - epsilon shows up a fused multiply-add.
static const float AWKWARD[] = {0.0F,
                                -0.0F,
                                1,
                                -1,
                                0.1F,
                                3,
                                -7.3F,
                                1 + FLT_EPSILON,
                                1 - FLT_EPSILON,
                                FLT_MIN,
                                -FLT_MIN,
                                FLT_TRUE_MIN,
                                -FLT_MIN / 3,
                                FLT_MAX,
                                -FLT_MAX,
                                1e-20F,
                                1e20F,
                                INFINITY,
                                -INFINITY,
                                NAN,
                                -NAN};

// Processors differ in the sign and payload of the NaN that they make.
static bool same_float(float a, float b) { return (isnan(a) && isnan(b)) || memcmp(&a, &b, sizeof a) == 0; }

static const char *check_lane(float a, float b, const probe_output *output, uint32_t lane) {
    volatile float product = a * b;
    const struct {
        const char *name;
        float value;
    } results[PROBE_RESULT_COUNT] = {
        [PROBE_ADD] = {"wide_add", a + b},
        [PROBE_SUB] = {"wide_sub", a - b},
        [PROBE_MUL] = {"wide_mul", product},
        [PROBE_DIV] = {"wide_div", a / b},
        [PROBE_SQRT] = {"wide_sqrt", sqrtf(a)},
        [PROBE_NEGATE] = {"wide_negate", -a},
        [PROBE_TIMES_SIGN] = {"wide_times_sign", signbit(b) ? -a : a},
        [PROBE_ABS] = {"wide_abs", fabsf(a)},
        [PROBE_MIN] = {"wide_min", a < b ? a : b},
        [PROBE_MAX] = {"wide_max", a > b ? a : b},
        [PROBE_SELECT] = {"wide_select", a > 0 ? b : a},
        [PROBE_KEEP] = {"wide_keep", a > 0 ? b : 0},
        [PROBE_INVERSE] = {"wide_inverse", a > 0 ? 1 / a : 0},
        [PROBE_ADD_PRODUCT] = {"wide_add_product", product - 1},
        [PROBE_AND_BITS] = {"wide_and_bits", float_of_bits(bits_of_float(a) & bits_of_float(b))},
        [PROBE_OR_BITS] = {"wide_or_bits", float_of_bits(bits_of_float(a) | bits_of_float(b))},
    };
    const struct {
        const char *name;
        bool value;
    } masks[PROBE_MASK_COUNT] = {
        [PROBE_LESS] = {"wide_less", a < b},
        [PROBE_LESS_EQUAL] = {"wide_less_equal", a <= b},
        [PROBE_EQUAL] = {"wide_equal", a == b},
        [PROBE_AND] = {"mask_and", a < b && a > 0},
        [PROBE_OR] = {"mask_or", a < b || a > 0},
        [PROBE_NOT] = {"mask_not", !(a < b)},
        [PROBE_CHOICE] = {"mask_select", a > 0 ? a < b : a == b},
        [PROBE_HAS_BITS] = {"wide_has_bits", (bits_of_float(a) & PROBED_BITS) != 0},
        [PROBE_LESS_BITS] = {"wide_less_bits", (int32_t)bits_of_float(a) < (int32_t)bits_of_float(b)},
    };
    for (int i = 0; i < PROBE_RESULT_COUNT; i++)
        if (!same_float(output->results[i][lane], results[i].value)) return results[i].name;
    for (int i = 0; i < PROBE_MASK_COUNT; i++)
        if ((output->masks[i] >> lane & 1) != masks[i].value) return masks[i].name;
    return NULL;
}

static const char *check_least(const simd_probe *probe) {
    for (uint32_t lowest = 0; lowest < probe->lanes; lowest++) {
        float lanes[MOST_LANES];
        for (uint32_t lane = 0; lane < MOST_LANES; lane++) lanes[lane] = lane % 3 ? (float)lane - 4 : INFINITY;
        lanes[lowest] = -7.3F;
        if (probe->least(lanes) != lanes[lowest]) return "wide_least";
    }
    return NULL;
}

// Every pair of values passes through every lane, with different neighbours.
const char *check_simd_arithmetic(const simd_probe *probe) {
    const size_t count = COUNT_OF(AWKWARD);
    for (size_t pair = 0; pair < count * count; pair++) {
        float a[MOST_LANES], b[MOST_LANES];
        for (size_t lane = 0; lane < MOST_LANES; lane++) {
            a[lane] = AWKWARD[(pair + lane) % count];
            b[lane] = AWKWARD[(pair / count + 2 * lane) % count];
        }
        probe_output output;
        probe->compute(a, b, &output);
        if (output.masks[PROBE_NOT] >> probe->lanes) return "mask_bits";
        for (uint32_t lane = 0; lane < probe->lanes; lane++) {
            const char *fault = check_lane(a[lane], b[lane], &output, lane);
            if (fault) return fault;
        }
    }
    return check_least(probe);
}

static const char *check_addressing(const simd_probe *probe, probe_addressing how) {
    enum { FLOATS = 8 * MOST_LANES };
    float source[FLOATS], written[FLOATS] = {0}, expected[FLOATS] = {0}, columns[4][MOST_LANES];
    for (int i = 0; i < FLOATS; i++) source[i] = (float)(i + 1);
    // Unaligned and, unless consecutive, out of order with gaps between.
    uint32_t offsets[MOST_LANES];
    for (uint32_t lane = 0; lane < MOST_LANES; lane++)
        offsets[lane] =
            (uint32_t)sizeof(float) * (1 + (how == CONSECUTIVE ? 4 * lane : 7 * ((5 * lane + 3) % MOST_LANES)));

    probe->gather(how, (const char *)source, offsets, columns);
    for (uint32_t lane = 0; lane < probe->lanes; lane++) {
        for (size_t component = 0; component < 4; component++) {
            size_t index = offsets[lane] / sizeof(float) + component;
            if (columns[component][lane] != source[index]) return "a gather";
            expected[index] = source[index];
        }
    }
    probe->scatter(how, (char *)written, offsets, columns);
    return memcmp(written, expected, sizeof written) != 0 ? "a scatter" : NULL;
}

// Among them are ties that round down and up to even, and numbers too small for a normal float.
static const char *check_rounding(const simd_probe *probe) {
    static const double ITEMS[] = {1 + 0x1p-24, 1 + 0x3p-24, 9,        0.1,       -0.0,       9,          1e-40,
                                   -1e-50,      9,           1e9 + 33, -1e9 - 31, 9,          -7.3,       3e38,
                                   9,           2e-3,        5,        9,         16777217.0, 16777219.0, 9};
    const uint32_t count = COUNT_OF(ITEMS) / 3;
    for (uint32_t first = 0; first < count; first++) {
        uint32_t indices[MOST_LANES];
        float x[MOST_LANES], y[MOST_LANES];
        for (uint32_t lane = 0; lane < MOST_LANES; lane++) indices[lane] = (first + 3 * lane) % count;
        probe->round_pairs(ITEMS, indices, x, y);
        for (uint32_t lane = 0; lane < probe->lanes; lane++) {
            const double *item = ITEMS + (size_t)3 * indices[lane];
            if (!same_float(x[lane], (float)item[0]) || !same_float(y[lane], (float)item[1])) return "wide_round_pairs";
        }
    }
    return NULL;
}

// Neither sum fits a float, and the doubles on either side must stay as they are.
static const char *check_adding(const simd_probe *probe) {
    const float floats[] = {9, 0.1F, -1e-6F, 9};
    double doubles[] = {7, 1e9, -1e3, 7};
    probe->add_floats(doubles + 1, floats + 1);
    bool added = doubles[1] == 1e9 + (double)floats[1] && doubles[2] == -1e3 + (double)floats[2];
    return added && doubles[0] == 7 && doubles[3] == 7 ? NULL : "add_to_pair";
}

// Angles from a millionth of a radian to a hundred radians, with small and large ones side by side.
const char *check_simd_turns(const simd_probe *probe) {
    static const float RANGES[] = {1e-3F, 100, 0.6F, -7, -0.05F};
    for (size_t trial = 1; trial <= 1000; trial++) {
        float angles[MOST_LANES], x[MOST_LANES], y[MOST_LANES];
        for (size_t lane = 0; lane < MOST_LANES; lane++)
            angles[lane] = RANGES[(trial + lane) % COUNT_OF(RANGES)] * (float)trial / 1000;
        probe->turn(angles, x, y);
        for (uint32_t lane = 0; lane < probe->lanes; lane++) {
            float scalar_x, scalar_y;
            probe_scalar.turn(&angles[lane], &scalar_x, &scalar_y);
            double angle = angles[lane];
            double error = hypot((double)x[lane] + 2 * sin(angle / 2) * sin(angle / 2), (double)y[lane] - sin(angle));
            // A few times the rounding of the angle itself.
            if (!(error <= 4 * (double)FLT_EPSILON * fabs(angle)) || !same_float(x[lane], scalar_x) ||
                !same_float(y[lane], scalar_y))
                return "turn_through";
        }
    }
    return NULL;
}

const char *check_simd_rows(const simd_probe *probe) {
    const char *fault = check_rounding(probe);
    if (!fault) fault = check_adding(probe);
    for (int how = 0; how < ADDRESSING_COUNT && !fault; how++) fault = check_addressing(probe, (probe_addressing)how);
    return fault;
}
