#include "base/simd_turn.h"
#include "tests/base/simd_probe.h"

// Pointers are passed this many bytes early, so that the offset argument has something to do.
enum { FIELD_OFFSET = 4 };

static void compute(const float *a_lanes, const float *b_lanes, probe_output *output) {
    wide a = wide_load(a_lanes), b = wide_load(b_lanes);
    wide_mask less = wide_less(a, b), positive = wide_greater(a, wide_zero());
    const wide results[PROBE_RESULT_COUNT] = {
        [PROBE_ADD] = wide_add(a, b),
        [PROBE_SUB] = wide_sub(a, b),
        [PROBE_MUL] = wide_mul(a, b),
        [PROBE_DIV] = wide_div(a, b),
        [PROBE_SQRT] = wide_sqrt(a),
        [PROBE_NEGATE] = wide_negate(a),
        [PROBE_TIMES_SIGN] = wide_times_sign(a, b),
        [PROBE_ABS] = wide_abs(a),
        [PROBE_MIN] = wide_min(a, b),
        [PROBE_MAX] = wide_max(a, b),
        [PROBE_SELECT] = wide_select(positive, b, a),
        [PROBE_KEEP] = wide_keep(positive, b),
        [PROBE_INVERSE] = wide_inverse(a),
        [PROBE_ADD_PRODUCT] = wide_add_product(wide_splat(-1), a, b),
        [PROBE_AND_BITS] = wide_and_bits(a, b),
        [PROBE_OR_BITS] = wide_or_bits(a, b),
    };
    const wide_mask masks[PROBE_MASK_COUNT] = {
        [PROBE_LESS] = less,
        [PROBE_LESS_EQUAL] = wide_less_equal(a, b),
        [PROBE_EQUAL] = wide_equal(a, b),
        [PROBE_LESS_BITS] = wide_less_bits(a, b),
        [PROBE_AND] = mask_and(less, positive),
        [PROBE_OR] = mask_or(less, positive),
        [PROBE_NOT] = mask_not(less),
        [PROBE_CHOICE] = mask_select(positive, less, wide_equal(a, b)),
        [PROBE_HAS_BITS] = wide_has_bits(a, PROBED_BITS),
    };
    for (int i = 0; i < PROBE_RESULT_COUNT; i++) wide_store(output->results[i], results[i]);
    for (int i = 0; i < PROBE_MASK_COUNT; i++) output->masks[i] = mask_bits(masks[i]);
}

static void index_floats(const uint32_t *offsets, uint32_t indices[LANES]) {
    for (int lane = 0; lane < LANES; lane++) indices[lane] = (offsets[lane] - FIELD_OFFSET) / (uint32_t)sizeof(float);
}

static void gather(probe_addressing how, const char *base, const uint32_t *offsets, float columns[4][MOST_LANES]) {
    const void *rows[LANES];
    for (int lane = 0; lane < LANES; lane++) rows[lane] = base + offsets[lane] - FIELD_OFFSET;
    uint32_t indices[LANES];
    index_floats(offsets, indices);
    wide_row row = how == BY_POINTER  ? wide_gather(rows, FIELD_OFFSET)
                   : how == BY_OFFSET ? wide_gather_at(base, offsets)
                   : how == BY_INDEX  ? wide_gather_items(base, sizeof(float), FIELD_OFFSET, indices)
                                      : wide_load_rows(base + offsets[0]);
    wide_store(columns[0], row.x);
    wide_store(columns[1], row.y);
    wide_store(columns[2], row.z);
    wide_store(columns[3], row.w);
}

static void scatter(probe_addressing how, char *base, const uint32_t *offsets, float columns[4][MOST_LANES]) {
    void *rows[LANES];
    for (int lane = 0; lane < LANES; lane++) rows[lane] = base + offsets[lane] - FIELD_OFFSET;
    wide_row row = {wide_load(columns[0]), wide_load(columns[1]), wide_load(columns[2]), wide_load(columns[3])};
    uint32_t indices[LANES];
    index_floats(offsets, indices);
    if (how == BY_INDEX) wide_scatter_items(base, sizeof(float), FIELD_OFFSET, indices, row);
    if (how == BY_POINTER) wide_scatter(rows, FIELD_OFFSET, row);
    if (how == BY_OFFSET) wide_scatter_at(base, offsets, row);
    if (how == CONSECUTIVE) wide_store_rows(base + offsets[0], row);
}

static void round_pairs(const double *items, const uint32_t *indices, float *x, float *y) {
    wide_vec2 rounded = wide_gather_rounded(items, sizeof(double[3]), indices);
    wide_store(x, rounded.x);
    wide_store(y, rounded.y);
}

static float least(const float *lanes) { return wide_least(wide_load(lanes)); }

static void add_floats(double *pair, const float *floats) { add_to_pair(pair, floats); }

static void turn(const float *angles, float *cosines_less_one, float *sines) {
    wide_vec2 turned = turn_through(wide_load(angles));
    wide_store(cosines_less_one, turned.x);
    wide_store(sines, turned.y);
}

const simd_probe KERNEL(probe) = {LANES, compute, gather, scatter, round_pairs, least, add_floats, turn};
