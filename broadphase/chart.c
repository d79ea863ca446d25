#include "broadphase/chart.h"

#include "broadphase/hash_pages.h"

enum {
    FEWEST_BOXES = 64,
    // In cells of the fullest level. Boxes that lie farther apart than such blocks can reach share the chart's bits.
    WIDEST_BLOCK = 16,
    // In blocks. A cast that is wider, or that starts too far off to be placed so well, does without the chart.
    WIDEST_CAST = 32,
};

// In blocks. It covers the rounding of the fixed point and of the doubles.
#define BLOCK_MARGIN 0.002

hash_chart crm_plan_chart(const cell_level *fullest, uint32_t count) {
    if (count < FEWEST_BOXES) return (hash_chart){0};
    const vec2 size = box_size(fullest->spread.bounds);
    const float widest = WIDEST_BLOCK * max_float(fullest->limit.x, fullest->limit.y);
    hash_chart chart = {.bounds = NO_BOX, .rows = 1, .words_to_a_row = 1};
    vec2 block = {size.x / BLOCKS_TO_A_WORD, size.y};
    while (2 * chart_words(&chart) <= count / ENTRIES_TO_A_CHART_WORD) {
        const bool wraps_both_ways = min_float(block.x, block.y) > widest;
        const bool is_wide = wraps_both_ways ? chart.words_to_a_row * BLOCKS_TO_A_WORD < chart.rows : block.x > block.y;
        *(is_wide ? &chart.words_to_a_row : &chart.rows) *= 2;
        *(is_wide ? &block.x : &block.y) /= 2;
    }
    chart.block = min_float(max_float(block.x, block.y), widest);
    if (!crm_chart_takes(&chart, fullest)) return (hash_chart){0};
    chart.scale = (double)((float)CELL_UNIT / chart.block);
    return chart;
}

bool crm_chart_takes(const hash_chart *chart, const cell_level *level) {
    return max_float(level->limit.x, level->limit.y) <= chart->block;
}

static cell_range blocks_of(const hash_chart *chart, aabb box) {
    return (cell_range){{cell_at((double)box.min.x, chart->scale), cell_at((double)box.max.x, chart->scale)},
                        {cell_at((double)box.min.y, chart->scale), cell_at((double)box.max.y, chart->scale)}};
}

static uint32_t word_at(const hash_chart *chart, uint64_t column, uint64_t row) {
    return ((uint32_t)row & (chart->rows - 1)) * chart->words_to_a_row +
           ((uint32_t)(column / BLOCKS_TO_A_WORD) & (chart->words_to_a_row - 1));
}

void crm_chart_box(spatial_hash *hash, aabb box) {
    hash_chart *chart = &hash->chart;
    const cell_range blocks = blocks_of(chart, box);
    chart->bounds = aabb_union(chart->bounds, box);
    for (uint64_t row = blocks.rows.first; row <= blocks.rows.last; row++) {
        for (uint64_t column = blocks.columns.first; column <= blocks.columns.last; column++) {
            const uint32_t word = word_at(chart, column, row);
            const uint32_t bit = 1U << column % BLOCKS_TO_A_WORD;
            if (!(hash->buckets.items[word] & bit)) *edit_bucket(hash, word) |= bit;
        }
    }
}

// Finds the lowest occupied block in some columns of a row, or the highest.
FORCE_INLINE bool find_block(const spatial_hash *hash, cell_span columns, uint64_t row, bool highest, uint64_t *found) {
    const uint64_t first = columns.first / BLOCKS_TO_A_WORD;
    const uint64_t last = columns.last / BLOCKS_TO_A_WORD;
    for (uint64_t passed = 0; passed <= last - first; passed++) {
        const uint64_t word = highest ? last - passed : first + passed;
        uint32_t bits = hash->buckets.items[word_at(&hash->chart, word * BLOCKS_TO_A_WORD, row)];
        bits &= UINT32_MAX << (word == first ? columns.first % BLOCKS_TO_A_WORD : 0);
        bits &= UINT32_MAX >> (word == last ? ~columns.last % BLOCKS_TO_A_WORD : 0);
        if (bits) {
            *found = word * BLOCKS_TO_A_WORD + (highest ? highest_bit(bits) : lowest_bit(bits));
            return true;
        }
        if (passed == hash->chart.words_to_a_row) break; // the rest would repeat these
    }
    return false;
}

bool crm_is_open(const spatial_hash *hash, const aabb *box) {
    const aabb near = box_intersection(*box, hash->chart.bounds);
    if (!is_box(near)) return true;
    const cell_range blocks = blocks_of(&hash->chart, near);
    uint64_t column;
    for (uint64_t i = 0; i < span_length(blocks.rows) && i < hash->chart.rows; i++)
        if (find_block(hash, blocks.columns, blocks.rows.first + i, false, &column)) return false;
    return true;
}

// One axis of a cast, in the chart's fixed point.
typedef struct chart_axis {
    double origin, delta, inverse;
    double lead; // from the centre to the front of the moving box, which is negative if it goes backward
    bool backward;
} chart_axis;

static chart_axis chart_axis_of(float origin, float delta, float half, double scale) {
    chart_axis axis = {.origin = (double)origin * scale, .backward = delta < 0};
    const double sign = axis.backward ? -1 : 1;
    axis.delta = sign * max_double(fabs((double)delta * scale), (double)FLT_MIN);
    axis.inverse = 1 / axis.delta;
    axis.lead = sign * ((double)half * scale + BLOCK_MARGIN * CELL_UNIT + fabs(axis.origin) * (8 * DBL_EPSILON));
    return axis;
}

// Fractions of a cast.
typedef struct stretch {
    double from, to;
} stretch;

// The part of a stretch in which the moving box meets a slab.
static stretch within_slab(const chart_axis *axis, stretch whole, double low, double high) {
    const double near = axis->backward ? high : low;
    const double far = axis->backward ? low : high;
    return (stretch){max_double(whole.from, (near - axis->lead - axis->origin) * axis->inverse),
                     min_double(whole.to, (far + axis->lead - axis->origin) * axis->inverse)};
}

static stretch within_block(const chart_axis *axis, stretch whole, uint64_t block) {
    const double low = cell_position(block) * CELL_UNIT;
    return within_slab(axis, whole, low, low + CELL_UNIT);
}

static cell_span blocks_passed(const chart_axis *axis, stretch way) {
    const uint64_t start = cell_holding(axis->origin + axis->delta * way.from - axis->lead);
    const uint64_t end = cell_holding(axis->origin + axis->delta * way.to + axis->lead);
    return axis->backward ? (cell_span){end, start} : (cell_span){start, end};
}

// It takes the rows in the order in which the cast reaches them.
double crm_open_until(const spatial_hash *hash, const box_cast *cast, double from, double max_fraction) {
    const hash_chart *chart = &hash->chart;
    const double scale = chart->scale;
    const chart_axis x = chart_axis_of(cast->origin.x, cast->delta.x, cast->half_extent.x, scale);
    const chart_axis y = chart_axis_of(cast->origin.y, cast->delta.y, cast->half_extent.y, scale);
    if (max_double(fabs(x.lead), fabs(y.lead)) > WIDEST_CAST * CELL_UNIT) return from;
    stretch way = {max_double(from, 0), max_fraction};
    way = within_slab(&x, way, (double)chart->bounds.min.x * scale, (double)chart->bounds.max.x * scale);
    way = within_slab(&y, way, (double)chart->bounds.min.y * scale, (double)chart->bounds.max.y * scale);
    if (!(way.from <= way.to)) return NEVER;
    const cell_span rows = blocks_passed(&y, way);
    if (span_length(rows) > hash->count) return way.from; // reading every box would cost less
    double until = NEVER;
    for (uint64_t i = 0; i < span_length(rows); i++) {
        const uint64_t row = y.backward ? rows.last - i : rows.first + i;
        const stretch in_row = within_block(&y, way, row);
        if (in_row.from >= until) break;
        uint64_t column;
        if (in_row.from <= in_row.to && find_block(hash, blocks_passed(&x, in_row), row, x.backward, &column))
            until = min_double(until, within_block(&x, in_row, column).from);
    }
    return until;
}
