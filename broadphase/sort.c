// Many proxies are first dealt into bins of consecutive buckets. Each bin is then sorted on its own, by any thread and
// within the cache. The order comes out the same either way.
#include "broadphase/sort.h"

#include "base/claim.h"
#include "broadphase/crowd.h"

#include <string.h>

enum {
    // Proxies are dealt in parts of at least this many, into bins of about as many, which fit the nearest cache.
    SMALLEST_PART = 2048,
    MOST_PARTS = 16,
    MOST_BINS = 128,
    // Dealing costs more than a second thread saves on fewer proxies than this.
    FEWEST_TO_DEAL = 16384,
    // Slots. No processor follows so many streams of stores by itself.
    DEALT_AHEAD = 16,
};

// What sorting some bins has shown.
typedef struct sort_findings {
    bucket_census census;
    box_spread spreads[MOST_GRID_LEVELS];
} sort_findings;

// A run of buckets, and their slots.
typedef struct sort_bin {
    slot_run buckets, slots;
} sort_bin;

typedef struct grid_sort {
    moving_grid *grid;
    bool is_distant; // the grid is in other threads' caches, or in none
    uint32_t parts, bin_count;
    uint64_t bins_a_bucket;                 // in 32 fractional bits
    uint32_t shares[MOST_PARTS][MOST_BINS]; // by part and bin: how many proxies, and then the first slot for them
    sort_findings findings[MOST_PARTS];     // for each part of the bins
} grid_sort;

// What has been dealt to a bin waits in the room of its own edges, which are written last.
static uint32_t *dealt_buckets(const moving_grid *grid) { return (void *)grid->edges[MIN_X].items; }
static uint32_t *dealt_proxies(const moving_grid *grid) { return (void *)grid->edges[MIN_Y].items; }

static uint32_t bucket_count(const moving_grid *grid) { return grid->starts.count - 1; }

static uint32_t first_bucket_of(const grid_sort *sort, uint32_t bin) {
    if (bin == sort->bin_count) return bucket_count(sort->grid);
    return (uint32_t)((((uint64_t)bin << 32) + sort->bins_a_bucket - 1) / sort->bins_a_bucket);
}

static slot_run proxies_of(const grid_sort *sort, uint32_t part) {
    return part_of((slot_run){0, sort->grid->count}, part, sort->parts);
}

static void count_shares(void *context, uint32_t part) {
    grid_sort *sort = context;
    const slot_run proxies = proxies_of(sort, part);
    sort_kernels_of(sort->grid)->find_buckets(sort->grid, proxies);
    const uint32_t *buckets = sort->grid->places.items;
    uint32_t shares[MOST_BINS] = {0};
    UNROLL for (size_t i = proxies.begin; i < proxies.end; i++) shares[buckets[i] * sort->bins_a_bucket >> 32]++;
    memcpy(sort->shares[part], shares, sort->bin_count * sizeof *shares);
}

static void place_shares(grid_sort *sort) {
    uint32_t slot = 0;
    for (uint32_t bin = 0; bin < sort->bin_count; bin++) {
        for (uint32_t part = 0; part < sort->parts; part++) {
            uint32_t count = sort->shares[part][bin];
            sort->shares[part][bin] = slot;
            slot += count;
        }
    }
}

static void deal_shares(void *context, uint32_t part) {
    const grid_sort *sort = context;
    const slot_run proxies = proxies_of(sort, part);
    const uint32_t *buckets = sort->grid->places.items;
    const uint64_t bins_a_bucket = sort->bins_a_bucket;
    const uint32_t prefetch_limit = sort->grid->count - DEALT_AHEAD;
    uint32_t *to_buckets = dealt_buckets(sort->grid);
    uint32_t *to_proxies = dealt_proxies(sort->grid);
    uint32_t cursors[MOST_BINS];
    memcpy(cursors, sort->shares[part], sort->bin_count * sizeof *cursors);
    UNROLL for (size_t i = proxies.begin; i < proxies.end; i++) {
        uint32_t bucket = buckets[i];
        uint32_t slot = cursors[bucket * bins_a_bucket >> 32]++;
        if (slot < prefetch_limit) {
            CLAIM(&to_buckets[slot + DEALT_AHEAD]);
            CLAIM(&to_proxies[slot + DEALT_AHEAD]);
        }
        to_buckets[slot] = bucket;
        to_proxies[slot] = (uint32_t)i;
    }
}

// Fills a bin's slots with its proxies. Both lists are by slot; without `proxies`, each is its index.
// A bucket is counted in the start of the next, and filling it then advances that start to its true place.
FORCE_INLINE bucket_census fill_buckets(moving_grid *grid, sort_bin bin, const uint32_t *buckets,
                                        const uint32_t *proxies) {
    const slot_run range = bin.buckets;
    const slot_run slots = bin.slots;
    uint32_t *cursors = grid->starts.items + 1;
    memset(cursors + range.begin, 0, (range.end - range.begin) * sizeof *cursors);
    bucket_census census = {0, 0};
    UNROLL for (size_t i = slots.begin; i < slots.end; i++) {
        uint32_t before = cursors[buckets[i]]++;
        census.mates += before;
        census.fullest |= before;
    }
    uint32_t total = slots.begin;
    UNROLL for (size_t i = range.begin; i < range.end; i++) {
        uint32_t count = cursors[i];
        cursors[i] = total;
        total += count;
    }
    uint32_t *sorted = grid->proxies.items;
    UNROLL for (size_t i = slots.begin; i < slots.end; i++) sorted[cursors[buckets[i]]++] =
        proxies ? proxies[i] : (uint32_t)i;
    return census;
}

// The bin before may not have written the start of this one's first bucket yet.
static uint32_t start_within(const moving_grid *grid, sort_bin bin, uint32_t bucket) {
    return bucket <= bin.buckets.begin ? bin.slots.begin : grid->starts.items[min_index(bucket, bin.buckets.end)];
}

static bucket_census join_censuses(bucket_census a, bucket_census b) {
    return (bucket_census){a.mates + b.mates, a.fullest | b.fullest};
}

static sort_bin bin_at(const grid_sort *sort, uint32_t bin) {
    return (sort_bin){{first_bucket_of(sort, bin), first_bucket_of(sort, bin + 1)},
                      {sort->shares[0][bin], bin + 1 < sort->bin_count ? sort->shares[0][bin + 1] : sort->grid->count}};
}

static bucket_census fill_bin(const grid_sort *sort, sort_bin bin) {
    moving_grid *grid = sort->grid;
    if (sort->is_distant) {
        CLAIM_ITEMS(grid->starts.items + bin.buckets.begin, bin.buckets.end - bin.buckets.begin);
        CLAIM_ITEMS(grid->proxies.items + bin.slots.begin, bin.slots.end - bin.slots.begin);
    }
    const bucket_census census = sort->bin_count > 1 ? fill_buckets(grid, bin, dealt_buckets(grid), dealt_proxies(grid))
                                                     : fill_buckets(grid, bin, grid->places.items, NULL);
    for (uint32_t bucket = bin.buckets.begin; census.fullest >= FULL_BUCKET && bucket < bin.buckets.end; bucket++) {
        slot_run slots = {start_within(grid, bin, bucket), grid->starts.items[bucket + 1]};
        if (slots.end - slots.begin > FULL_BUCKET) pin_slots(grid, slots);
    }
    return census;
}

// Copies the boxes of some of a filled bin's slots.
static void gather_slots(const grid_sort *sort, sort_bin bin, slot_run some, sort_findings *found) {
    moving_grid *grid = sort->grid;
    for (uint32_t i = 0; i < grid->level_count; i++) {
        const cell_level *level = &grid->levels[i];
        const slot_run slots = {max_index(start_within(grid, bin, level->first), some.begin),
                                min_index(start_within(grid, bin, level->first + level->size), some.end)};
        if (slots.begin < slots.end)
            found->spreads[i] =
                join_spreads(found->spreads[i], sort_kernels_of(grid)->gather(grid, slots, sort->is_distant));
    }
}

static sort_findings no_findings(const moving_grid *grid) {
    sort_findings found = {.census = {0, 0}};
    for (uint32_t i = 0; i < grid->level_count; i++) found.spreads[i] = NO_SPREAD;
    return found;
}

static void sort_bins(void *context, uint32_t part) {
    grid_sort *sort = context;
    const slot_run bins = part_of((slot_run){0, sort->bin_count}, part, sort->parts);
    sort_findings found = no_findings(sort->grid);
    for (uint32_t i = bins.begin; i < bins.end; i++) {
        const sort_bin bin = bin_at(sort, i);
        found.census = join_censuses(found.census, fill_bin(sort, bin));
        gather_slots(sort, bin, bin.slots, &found);
    }
    sort->findings[part] = found;
}

static void find_buckets(void *context, uint32_t part) {
    const grid_sort *sort = context;
    sort_kernels_of(sort->grid)->find_buckets(sort->grid, proxies_of(sort, part));
}

static void gather_part(void *context, uint32_t part) {
    grid_sort *sort = context;
    sort_findings found = no_findings(sort->grid);
    gather_slots(sort, bin_at(sort, 0), proxies_of(sort, part), &found);
    sort->findings[part] = found;
}

// Threads share all but the counting.
static void sort_in_one_bin(grid_sort *sort, task_pool *pool) {
    const uint32_t wanted = min_index(sort->grid->count / SMALLEST_PART, crm_pool_thread_count(pool));
    sort->parts = min_index(max_index(wanted, 1), MOST_PARTS);
    sort->shares[0][0] = 0;
    crm_pool_for(pool, sort->parts, find_buckets, sort);
    const bucket_census census = fill_bin(sort, bin_at(sort, 0));
    crm_pool_for(pool, sort->parts, gather_part, sort);
    sort->findings[0].census = census;
}

static void sort_in_bins(grid_sort *sort, task_pool *pool) {
    sort->parts = min_index(sort->bin_count, MOST_PARTS);
    crm_pool_for(pool, sort->parts, count_shares, sort);
    place_shares(sort);
    crm_pool_for(pool, sort->parts, deal_shares, sort);
    crm_pool_for(pool, sort->parts, sort_bins, sort);
}

static uint32_t count_bins(const moving_grid *grid, const task_pool *pool) {
    const uint64_t helpers = crm_pool_thread_count(pool) - 1;
    const bool worth_dealing = helpers * grid->count > FEWEST_TO_DEAL || is_uncached(grid);
    const uint32_t wanted = min_index(min_index(grid->count / SMALLEST_PART, bucket_count(grid)), MOST_BINS);
    // A power of two is shared evenly among most numbers of threads.
    return worth_dealing ? 1U << highest_bit(wanted | 1) : 1;
}

bucket_census crm_sort_into_levels(moving_grid *grid, task_pool *pool) {
    grid_sort sort;
    sort.grid = grid;
    sort.is_distant = crm_pool_thread_count(pool) > 1 || is_uncached(grid);
    grid->starts.items[0] = 0;
    sort.bin_count = count_bins(grid, pool);
    sort.bins_a_bucket = ((uint64_t)sort.bin_count << 32) / bucket_count(grid);
    (sort.bin_count > 1 ? sort_in_bins : sort_in_one_bin)(&sort, pool);

    const sort_findings *end = sort.findings + sort.parts;
    for (uint32_t i = 0; i < grid->level_count; i++) {
        cell_level *level = &grid->levels[i];
        slot_run slots = level_slots(grid, level);
        level->count = slots.end - slots.begin;
        level->spread = NO_SPREAD;
        for (const sort_findings *found = sort.findings; found < end; found++)
            level->spread = join_spreads(level->spread, found->spreads[i]);
    }
    bucket_census census = {0, 0};
    for (const sort_findings *found = sort.findings; found < end; found++)
        census = join_censuses(census, found->census);
    return census;
}
