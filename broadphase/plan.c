// Boxes are put into groups of like size. A sample tells how dense each group is where its members lie, which its
// bounds alone cannot tell of a clump. Groups then merge for as long as a level saved is worth the fuller cells.
#include "broadphase/plan.h"

#include <string.h>

enum {
    MOST_GROUPS = 32,
    GROUP_TABLE_BITS = 7,
    // Dropping this many bits of a float leaves its half octave.
    FINEST_SIZE_SHIFT = 22,
    // A sample of 16 sqrt(n) boxes holds about 128 pairs of cell mates when each box has one mate.
    SAMPLE_FACTOR = 16,
    MOST_DENSITY_TRIALS = 6,
    // A word of the tally holds a cell's fingerprint above this mask and its count within it.
    TALLY_MASK = 0xFFF,
};

// In searches: what a level costs however few boxes it has, and what a box costs that must search another level.
#define FIXED_LEVEL_COST 8.0
#define CROSS_SEARCH_COST 1.5
// A trial cell with more mates than this is too coarse to have seen the true density.
#define MOST_TRIAL_MATES 2.0
// Cells that are far smaller than the searches grow until they hold this many.
#define FEW_MATES 4.0

typedef struct size_group {
    box_spread spread;
    uint32_t count;
    double density; // members per square metre, as a member sees it
} size_group;

typedef struct census {
    size_group groups[MOST_GROUPS];
    uint32_t count, size_shift;
    uint32_t keys[1U << GROUP_TABLE_BITS]; // zero where free
    uint8_t group_at[1U << GROUP_TABLE_BITS];
} census;

static aabb box_at(const plan_request *request, uint32_t index) {
    return *(const aabb *)((const char *)request->boxes + (size_t)index * request->stride);
}

// Where the size class of a box is, or would go, in the table. A box up to twice as long as wide counts as a square.
FORCE_INLINE uint32_t find_class(const census *sizes, aabb box, uint32_t *key) {
    vec2 size = max_vec2(box_size(box), (vec2){SMALLEST_CELL, SMALLEST_CELL});
    uint32_t width = bits_of_float(size.x);
    uint32_t height = bits_of_float(size.y);
    uint32_t longest = max_index(width, height);
    uint32_t half_of_longest = longest - (1U << (FLT_MANT_DIG - 1U));
    width = width >= half_of_longest ? longest : width;
    height = height >= half_of_longest ? longest : height;
    *key = (width >> sizes->size_shift << 16U) | (height >> sizes->size_shift);

    uint32_t place = *key * 0x9E3779B9U >> (32U - GROUP_TABLE_BITS);
    while (sizes->keys[place] != *key && sizes->keys[place]) place = (place + 1) % COUNT_OF(sizes->keys);
    return place;
}

// False when classes this fine make too many groups.
static bool take_census(census *sizes, const plan_request *request, uint32_t size_shift) {
    sizes->count = 0;
    sizes->size_shift = size_shift;
    memset(sizes->keys, 0, sizeof sizes->keys);
    for (uint32_t i = 0; i < request->length; i++) {
        aabb box = box_at(request, i);
        if (box.min.x > box.max.x) continue;
        uint32_t key;
        uint32_t place = find_class(sizes, box, &key);
        if (!sizes->keys[place]) {
            if (sizes->count == MOST_GROUPS) return false;
            sizes->keys[place] = key;
            sizes->group_at[place] = (uint8_t)sizes->count;
            sizes->groups[sizes->count++] = (size_group){.spread = NO_SPREAD};
        }
        size_group *group = &sizes->groups[sizes->group_at[place]];
        group->spread = join_spreads(group->spread, spread_of(box));
        group->count++;
    }
    return true;
}

static double area_of(vec2 size) {
    return (double)max_float(size.x, SMALLEST_CELL) * (double)max_float(size.y, SMALLEST_CELL);
}

// The squarest cell that fits `least` and, where that allows, holds `mates` other boxes.
static cell_level level_for(vec2 least, double density, double mates) {
    double largest_area = (double)LARGEST_CELL * (double)LARGEST_CELL;
    double area = density * largest_area > mates ? mates / density : largest_area;
    double side = min_double(sqrt(area), area / (double)max_float(max_float(least.x, least.y), SMALLEST_CELL));
    return make_level(max_vec2(least, (vec2){(float)side, (float)side}));
}

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 32U)) * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ (bits >> 29U)) * UINT64_C(0xBF58476D1CE4E5B9);
}

static uint32_t scale_below(uint64_t bits, uint32_t bound) { return (uint32_t)((bits >> 32U) * bound >> 32U); }

// Counts one more box in a cell, and returns how many it had.
static uint32_t tally_cell(uint32_t *tally, uint32_t length, uint64_t cell_hash) {
    uint32_t fingerprint = (uint32_t)cell_hash & ~(uint32_t)TALLY_MASK;
    uint32_t place = scale_below(cell_hash, length);
    while (tally[place] && (tally[place] ^ fingerprint) > TALLY_MASK) place = place + 1 < length ? place + 1 : 0;
    uint32_t before = tally[place] & TALLY_MASK;
    tally[place] = fingerprint | min_index(before + 1, TALLY_MASK);
    return before;
}

// Estimates, for each group in `open`, how many mates a member has in the group's trial cells.
static void sample_mates(const census *sizes, const plan_request *request, const cell_level *trials, uint32_t open,
                         double *mates) {
    uint32_t step = max_index(1, (uint32_t)sqrt(request->length) / SAMPLE_FACTOR);
    uint32_t samples = request->length / step;
    uint64_t pairs[MOST_GROUPS] = {0};
    memset(request->scratch, 0, sizeof *request->scratch * 2 * samples);
    for (uint32_t i = 0; i < samples; i++) {
        // An even step would fall in with the rows of a lattice.
        aabb box = box_at(request, i * step + scale_below(scramble(i), step));
        if (box.min.x > box.max.x) continue;
        uint32_t key;
        uint32_t group = sizes->group_at[find_class(sizes, box, &key)];
        if (!(open >> group & 1U)) continue;
        uint64_t row = scramble(row_at(&trials[group], box.min.y) * MOST_GROUPS + group);
        pairs[group] += tally_cell(request->scratch, 2 * samples, scramble(row + column_at(&trials[group], box.min.x)));
    }
    // One pair may be chance.
    for (uint32_t i = 0; i < sizes->count; i++)
        mates[i] = pairs[i] ? 2 * (double)(pairs[i] - 1) * step * step / sizes->groups[i].count : 0;
}

// Starts from members spread evenly over their bounds, and looks closer while the cells turn out fuller than that.
static void measure_densities(census *sizes, const plan_request *request) {
    uint32_t open = 0;
    for (uint32_t i = 0; i < sizes->count; i++) {
        size_group *group = &sizes->groups[i];
        group->density = (group->count - 1) / area_of(box_size(group->spread.bounds));
        if (group->count - 1 > MOST_TRIAL_MATES) open |= 1U << i;
    }
    for (uint32_t trial = 0; open && trial < MOST_DENSITY_TRIALS; trial++) {
        cell_level trials[MOST_GROUPS];
        double mates[MOST_GROUPS];
        for (uint32_t i = 0; i < sizes->count; i++)
            trials[i] = level_for(sizes->groups[i].spread.reach, sizes->groups[i].density, 1);
        sample_mates(sizes, request, trials, open, mates);
        for (uint32_t i = 0; i < sizes->count; i++) {
            size_group *group = &sizes->groups[i];
            double area = area_of(trials[i].limit);
            if (mates[i] <= MOST_TRIAL_MATES || area <= area_of(group->spread.reach)) open &= ~(1U << i);
            if (mates[i] > 1) group->density = max_double(group->density, mates[i] / area);
        }
    }
}

// A search that is wider than a thin cell reads several, and so meets the mates of them all.
static double mates_within(const size_group *group, vec2 cell, const plan_request *request) {
    const double longest = (double)max_float(cell.x, cell.y);
    const double mates =
        max_double(group->density * area_of(cell), sqrt(group->density) * longest * request->search_width);
    return max_double(min_double(mates, group->count - 1), request->wanted_mates);
}

static double cost_of_growing(const size_group *group, vec2 cell, const plan_request *request) {
    double more = mates_within(group, cell, request) - mates_within(group, group->spread.reach, request);
    return group->count * more * request->mate_cost;
}

static double gain_of_merging(const size_group *a, const size_group *b, const plan_request *request) {
    vec2 cell = max_vec2(a->spread.reach, b->spread.reach);
    double saved = FIXED_LEVEL_COST + request->level_cost * (a->count + b->count) +
                   CROSS_SEARCH_COST * min_index(a->count, b->count);
    return saved - cost_of_growing(a, cell, request) - cost_of_growing(b, cell, request);
}

// Assumes that the two groups mingle as far as their densities allow.
static size_group merge(const size_group *a, const size_group *b) {
    double mingled = min_double(a->count * b->density, b->count * a->density);
    uint32_t count = a->count + b->count;
    double density = (a->count * a->density + b->count * b->density + 2 * mingled) / count;
    return (size_group){join_spreads(a->spread, b->spread), count, density};
}

// False when no merge is needed or worth making.
static bool merge_best_pair(census *sizes, const plan_request *request) {
    size_group *into = NULL;
    size_group *from = NULL;
    double best = sizes->count > MOST_PLANNED_LEVELS ? -DBL_MAX : 0;
    for (uint32_t a = 0; a < sizes->count; a++) {
        for (uint32_t b = a + 1; b < sizes->count; b++) {
            double gain = gain_of_merging(&sizes->groups[a], &sizes->groups[b], request);
            if (gain <= best) continue;
            best = gain;
            into = &sizes->groups[a];
            from = &sizes->groups[b];
        }
    }
    if (!into) return false;
    *into = merge(into, from);
    *from = sizes->groups[--sizes->count];
    return true;
}

uint32_t crm_plan_levels(const plan_request *request, cell_level *levels) {
    census sizes;
    uint32_t size_shift = FINEST_SIZE_SHIFT;
    while (!take_census(&sizes, request, size_shift)) size_shift++;
    measure_densities(&sizes, request);
    while (merge_best_pair(&sizes, request)) {
    }

    for (uint32_t i = 0; i < sizes.count; i++) {
        const size_group *group = &sizes.groups[i];
        const double mates = min_double(group->density * (double)square(request->least_cell), FEW_MATES);
        cell_level level = level_for(scale(group->spread.reach, request->headroom), group->density,
                                     max_double(mates, request->wanted_mates));
        uint32_t place = i;
        for (; place > 0 && area_of(levels[place - 1].limit) > area_of(level.limit); place--)
            levels[place] = levels[place - 1];
        levels[place] = level;
    }
    return sizes.count;
}
