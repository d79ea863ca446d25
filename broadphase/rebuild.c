// The counting sort of the moving grid. It keeps its levels from one rebuild to the next, and plans them again now and
// then, or at once when the count of the buckets shows that they no longer suit.
#include "broadphase/crowd.h"
#include "broadphase/plan.h"

#include <string.h>

enum {
    // Testing every pair of this many boxes is quicker than sorting them.
    MOST_UNSORTED = 64,
    // A level with no more boxes than this keeps them in one bucket. A table of fewer than 32 buckets
    // would confuse the rows above and below a block of slots.
    MOST_LISTED = 24,
    REBUILDS_PER_PLAN = 32,
    MOST_PARTS = 16,
    // Fewer proxies than this are not worth handing to another thread.
    SMALLEST_PART = 4096,
};

_Static_assert(MOST_GRID_LEVELS == MOST_PLANNED_LEVELS + 1, "the last level is for boxes that outgrow the plan");

typedef struct rebuild {
    moving_grid *grid;
    uint32_t parts;
    box_spread spreads[MOST_PARTS][MOST_GRID_LEVELS];
} rebuild;

typedef struct bucket_census {
    uint64_t mates;   // pairs of proxies that share a bucket
    uint32_t fullest; // the most that one bucket had before its last, to within a factor of two
} bucket_census;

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
        size_table(level, level->count <= MOST_LISTED ? 1 : level->count);
        buckets += level->size;
    }
    grid->starts.count = buckets + 1;
    grid->planned_count = grid->count;
    grid->rebuilds = 0;
}

// Until the proxies are placed, `places` holds their buckets.
static void find_buckets(void *context, uint32_t part) {
    const rebuild *job = context;
    kernels_of(job->grid)->find_buckets(job->grid, part_of((slot_run){0, job->grid->count}, part, job->parts));
}

// Leaves the count of each bucket in the start of the next.
static bucket_census count_buckets(rebuild *job, task_pool *pool) {
    moving_grid *grid = job->grid;
    crm_pool_for(pool, job->parts, find_buckets, job);
    memset(grid->starts.items, 0, grid->starts.count * sizeof *grid->starts.items);
    uint32_t *counts = grid->starts.items + 1;
    const uint32_t *buckets = grid->places.items;
    bucket_census census = {0, 0};
    const size_t count = grid->count;
    UNROLL for (size_t i = 0; i < count; i++) {
        uint32_t before = counts[buckets[i]]++;
        census.mates += before;
        census.fullest |= before;
    }
    return census;
}

static bool plan_is_recent(const moving_grid *grid) {
    return grid->rebuilds < REBUILDS_PER_PLAN && grid->count <= grid->planned_count + grid->planned_count / 4 &&
           grid->count >= grid->planned_count / 2;
}

static bool plan_suits(const moving_grid *grid, bucket_census census) {
    uint32_t outgrown = grid->starts.items[grid->starts.count - 1];
    return outgrown <= MOST_LISTED && census.mates <= grid->planned_mates + (grid->planned_mates + grid->count) / 2;
}

// Turns the counts into starts that are one place late. Filling a bucket then advances its start to the next one's.
static void place_proxies(moving_grid *grid) {
    uint32_t *cursors = grid->starts.items + 1;
    uint32_t total = 0;
    const size_t buckets = grid->starts.count - 1;
    UNROLL for (size_t i = 0; i < buckets; i++) {
        uint32_t count = cursors[i];
        cursors[i] = total;
        total += count;
    }
    uint32_t *places = grid->places.items;
    uint32_t *proxies = grid->proxies.items;
    UNROLL for (size_t i = 0; i < total; i++) {
        uint32_t slot = cursors[places[i]]++;
        places[i] = slot;
        proxies[slot] = (uint32_t)i;
    }
}

static void gather_boxes(void *context, uint32_t part) {
    rebuild *job = context;
    moving_grid *grid = job->grid;
    for (uint32_t i = 0; i < grid->level_count; i++) {
        slot_run slots = part_of(level_slots(grid, &grid->levels[i]), part, job->parts);
        job->spreads[part][i] = slots.begin < slots.end ? kernels_of(grid)->gather(grid, slots) : NO_SPREAD;
    }
}

static void sort_proxies(moving_grid *grid, task_pool *pool) {
    rebuild job;
    job.grid = grid;
    job.parts = crm_pool_thread_count(pool) > 1 ? min_index(1 + grid->count / SMALLEST_PART, MOST_PARTS) : 1;

    bucket_census census = {0, 0};
    bool recent = plan_is_recent(grid);
    if (recent) census = count_buckets(&job, pool);
    if (!recent || !plan_suits(grid, census)) {
        plan_levels(grid);
        census = count_buckets(&job, pool);
        grid->planned_mates = census.mates;
    }
    grid->rebuilds++;
    place_proxies(grid);
    crm_pool_for(pool, job.parts, gather_boxes, &job);

    for (uint32_t i = 0; i < grid->level_count; i++) {
        cell_level *level = &grid->levels[i];
        slot_run slots = level_slots(grid, level);
        level->count = slots.end - slots.begin;
        level->spread = NO_SPREAD;
        for (uint32_t part = 0; part < job.parts; part++)
            level->spread = join_spreads(level->spread, job.spreads[part][i]);
    }
    if (census.fullest >= FULL_BUCKET) crm_mark_crowds(grid);
}

static void list_proxies(moving_grid *grid) {
    for (uint32_t i = 0; i < grid->count; i++) grid->places.items[i] = grid->proxies.items[i] = i;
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
    grid->skips.count = 0;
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
