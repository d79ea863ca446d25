// The counting sort of the moving grid. It keeps its levels from one rebuild to the next, and plans them again now and
// then, or at once when the count of the buckets shows that they no longer suit.
//
// Many proxies are first dealt into bins of consecutive buckets. Each bin is then sorted on its own, by any thread and
// within the cache. The order comes out the same either way.
#include "broadphase/crowd.h"
#include "broadphase/plan.h"

#include <string.h>

enum {
    // Testing every pair of this many boxes is quicker than sorting them.
    MOST_UNSORTED = 64,
    // A level with no more boxes than this keeps them in one bucket.
    MOST_LISTED = 24,
    // Fewer buckets would confuse the rows above and below a block of slots.
    SMALLEST_TABLE = 32,
    // In rebuilds. Each plan that lasts its whole life is followed by one that may last twice as long.
    SHORTEST_PLAN_LIFE = 32,
    LONGEST_PLAN_LIFE = 256,
    // Proxies are dealt in parts of at least this many, into bins of about as many, which fit the nearest cache.
    SMALLEST_PART = 2048,
    MOST_PARTS = 16,
    MOST_BINS = 256,
    // Slots. No processor follows so many streams of stores by itself.
    DEALT_AHEAD = 16,
};

_Static_assert(MOST_GRID_LEVELS == MOST_PLANNED_LEVELS + 1, "the last level is for boxes that outgrow the plan");

typedef struct bucket_census {
    uint64_t mates;   // pairs of proxies that share a bucket
    uint32_t fullest; // the most that one bucket had before its last, to within a factor of two
} bucket_census;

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
    uint32_t parts, bin_count;
    uint32_t bin_shift;                     // takes a bucket to its bin
    uint32_t shares[MOST_PARTS][MOST_BINS]; // by part and bin: how many proxies, and then the first slot for them
    sort_findings findings[MOST_PARTS];     // for each part of the bins
} grid_sort;

static const sort_kernels *kernels_of(const moving_grid *grid) { return PICK_KERNELS(crm_sort_kernels, grid->isa); }

// What has been dealt to a bin waits in the room of its own edges, which are written last.
static uint32_t *dealt_buckets(const moving_grid *grid) { return (void *)grid->edges[MIN_X].items; }
static uint32_t *dealt_proxies(const moving_grid *grid) { return (void *)grid->edges[MIN_Y].items; }

// Up to one and a half boxes to a bucket cost no more time than fewer, so a table has under 4/3 of a bucket to a box.
static void fit_table(cell_level *level) {
    size_table(level, level->count <= MOST_LISTED ? 1 : max_index(level->count - level->count / 3, SMALLEST_TABLE));
}

static void plan_levels(moving_grid *grid) {
    plan_request request = {.boxes = grid->boxes.items,
                            .stride = sizeof(aabb),
                            .length = grid->count,
                            .scratch = grid->starts.items,
                            .mate_cost = 0.25,
                            .level_cost = 0.1,
                            .wanted_mates = 0.7,
                            .headroom = 1.06F};
    grid->level_count = crm_plan_levels(&request, grid->levels);
    grid->levels[grid->level_count++] = make_level_for_any_box();
    for (uint32_t i = 0; i < grid->count; i++) grid->levels[first_fit(grid, grid->boxes.items[i])].count++;

    uint32_t buckets = 0;
    for (cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        level->first = buckets;
        fit_table(level);
        buckets += level->size;
    }
    grid->starts.count = buckets + 1;
    grid->planned_count = grid->count;
    bool lasted = grid->plan_life > 0 && grid->rebuilds == grid->plan_life;
    grid->plan_life = lasted ? min_index(2 * grid->plan_life, LONGEST_PLAN_LIFE) : SHORTEST_PLAN_LIFE;
    grid->rebuilds = 0;
}

static slot_run proxies_of(const grid_sort *sort, uint32_t part) {
    return part_of((slot_run){0, sort->grid->count}, part, sort->parts);
}

static void count_shares(void *context, uint32_t part) {
    grid_sort *sort = context;
    const slot_run proxies = proxies_of(sort, part);
    kernels_of(sort->grid)->find_buckets(sort->grid, proxies);
    const uint32_t *buckets = sort->grid->places.items;
    uint32_t shares[MOST_BINS] = {0};
    UNROLL for (size_t i = proxies.begin; i < proxies.end; i++) shares[buckets[i] >> sort->bin_shift]++;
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
    const uint32_t shift = sort->bin_shift;
    const uint32_t count = sort->grid->count;
    uint32_t *to_buckets = dealt_buckets(sort->grid);
    uint32_t *to_proxies = dealt_proxies(sort->grid);
    uint32_t cursors[MOST_BINS];
    memcpy(cursors, sort->shares[part], sort->bin_count * sizeof *cursors);
    UNROLL for (size_t i = proxies.begin; i < proxies.end; i++) {
        uint32_t bucket = buckets[i];
        uint32_t slot = cursors[bucket >> shift]++;
        PREFETCH(&to_buckets[min_index(slot + DEALT_AHEAD, count)]);
        PREFETCH(&to_proxies[min_index(slot + DEALT_AHEAD, count)]);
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

static void pin_slots(moving_grid *grid, slot_run slots) {
    for (uint32_t slot = slots.begin; slot < slots.end; slot++)
        grid->places.items[grid->proxies.items[slot]] = AT_SLOT | slot;
}

static bucket_census join_censuses(bucket_census a, bucket_census b) {
    return (bucket_census){a.mates + b.mates, a.fullest | b.fullest};
}

static void sort_one_bin(const grid_sort *sort, sort_bin bin, sort_findings *found) {
    moving_grid *grid = sort->grid;
    const bucket_census census = sort->parts > 1 ? fill_buckets(grid, bin, dealt_buckets(grid), dealt_proxies(grid))
                                                 : fill_buckets(grid, bin, grid->places.items, NULL);
    found->census = join_censuses(found->census, census);
    for (uint32_t i = 0; i < grid->level_count; i++) {
        const cell_level *level = &grid->levels[i];
        slot_run slots = {start_within(grid, bin, level->first), start_within(grid, bin, level->first + level->size)};
        if (slots.begin < slots.end)
            found->spreads[i] = join_spreads(found->spreads[i], kernels_of(grid)->gather(grid, slots));
    }
    for (uint32_t bucket = bin.buckets.begin; census.fullest >= FULL_BUCKET && bucket < bin.buckets.end; bucket++) {
        slot_run slots = {start_within(grid, bin, bucket), grid->starts.items[bucket + 1]};
        if (slots.end - slots.begin > FULL_BUCKET) pin_slots(grid, slots);
    }
}

static uint32_t parts_of_bins(const grid_sort *sort) { return min_index(sort->parts, sort->bin_count); }

static void sort_bins(void *context, uint32_t part) {
    grid_sort *sort = context;
    const moving_grid *grid = sort->grid;
    const slot_run bins = part_of((slot_run){0, sort->bin_count}, part, parts_of_bins(sort));
    sort_findings found = {.census = {0, 0}};
    for (uint32_t i = 0; i < grid->level_count; i++) found.spreads[i] = NO_SPREAD;
    for (uint32_t i = bins.begin; i < bins.end; i++) {
        const sort_bin bin = {{i << sort->bin_shift, min_index((i + 1) << sort->bin_shift, grid->starts.count - 1)},
                              {sort->shares[0][i], i + 1 < sort->bin_count ? sort->shares[0][i + 1] : grid->count}};
        sort_one_bin(sort, bin, &found);
    }
    sort->findings[part] = found;
}

static void deal_proxies(grid_sort *sort, task_pool *pool) {
    moving_grid *grid = sort->grid;
    const bool worth_dealing = crm_pool_thread_count(pool) > 1 || grid->count > CACHED_PROXIES;
    const uint32_t bins = worth_dealing ? min_index(max_index(grid->count / SMALLEST_PART, 1), MOST_BINS) : 1;
    const uint32_t last_bucket = grid->starts.count - 2;
    sort->parts = min_index(bins, MOST_PARTS);
    sort->bin_shift = last_bucket < bins ? 0 : 1 + highest_bit(last_bucket / bins);
    sort->bin_count = 1 + (last_bucket >> sort->bin_shift);
    if (sort->parts == 1) {
        sort->shares[0][0] = 0;
        kernels_of(grid)->find_buckets(grid, (slot_run){0, grid->count});
        return;
    }
    crm_pool_for(pool, sort->parts, count_shares, sort);
    place_shares(sort);
    crm_pool_for(pool, sort->parts, deal_shares, sort);
}

static bucket_census sort_into_levels(moving_grid *grid, task_pool *pool) {
    grid_sort sort;
    sort.grid = grid;
    grid->starts.items[0] = 0;
    deal_proxies(&sort, pool);
    crm_pool_for(pool, parts_of_bins(&sort), sort_bins, &sort);

    const sort_findings *end = sort.findings + parts_of_bins(&sort);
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

static bool plan_is_recent(const moving_grid *grid) {
    return grid->rebuilds < grid->plan_life && grid->count <= grid->planned_count + grid->planned_count / 4 &&
           grid->count >= grid->planned_count / 2;
}

static bool plan_suits(const moving_grid *grid, bucket_census census) {
    return grid->levels[grid->level_count - 1].count <= MOST_LISTED &&
           census.mates <= grid->planned_mates + (grid->planned_mates + grid->count) / 2;
}

static void sort_proxies(moving_grid *grid, task_pool *pool) {
    bucket_census census = {0, 0};
    bool recent = plan_is_recent(grid);
    if (recent) census = sort_into_levels(grid, pool);
    if (!recent || !plan_suits(grid, census)) {
        plan_levels(grid);
        census = sort_into_levels(grid, pool);
        grid->planned_mates = census.mates;
    }
    grid->rebuilds++;
    if (census.fullest >= FULL_BUCKET) crm_mark_crowds(grid);
}

static void list_proxies(moving_grid *grid) {
    for (uint32_t i = 0; i < grid->count; i++) grid->proxies.items[i] = i;
    pin_slots(grid, (slot_run){0, grid->count});
    grid->starts.items[0] = 0;
    grid->starts.items[1] = grid->count;
    grid->starts.count = 2;
    grid->planned_count = 0;
    grid->level_count = 1;
    cell_level *level = grid->levels;
    *level = make_level_for_any_box();
    size_table(level, 1);
    level->count = grid->count;
    level->spread = kernels_of(grid)->gather(grid, (slot_run){0, grid->count});
}

void crm_grid_rebuild(moving_grid *grid, task_pool *pool) {
    crm_hash_clear(&grid->tail);
    grid->proxies.count = grid->count;
    grid->has_skips = false;
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++)
        grid->edges[side].count = grid->count ? grid->count + BLOCK : 0;
    if (grid->count == 0) {
        grid->level_count = grid->planned_count = grid->starts.count = 0;
        return;
    }
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++)
        memset(grid->edges[side].items + grid->count, 0, BLOCK * sizeof(float));
    if (grid->count <= MOST_UNSORTED)
        list_proxies(grid);
    else
        sort_proxies(grid, pool);
}
