// Rebuilding the moving grid. It keeps its levels from one rebuild to the next, and plans them again now and then, or
// at once when the count of the buckets shows that they no longer suit.
#include "broadphase/crowd.h"
#include "broadphase/plan.h"
#include "broadphase/sort.h"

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
};

_Static_assert(MOST_GRID_LEVELS == MOST_PLANNED_LEVELS + 1, "the last level is for boxes that outgrow the plan");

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
    if (recent) census = crm_sort_into_levels(grid, pool);
    if (!recent || !plan_suits(grid, census)) {
        plan_levels(grid);
        census = crm_sort_into_levels(grid, pool);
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
    level->spread = sort_kernels_of(grid)->gather(grid, (slot_run){0, grid->count}, false);
}

void crm_grid_rebuild(moving_grid *grid, task_pool *pool) {
    crm_hash_clear(&grid->tail);
    grid->proxies.count = grid->count;
    grid->has_skips = false;
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++)
        grid->edges[side].count = grid->count ? grid->count + SPARE_SLOTS : 0;
    if (grid->count == 0) {
        grid->level_count = grid->planned_count = grid->starts.count = 0;
        return;
    }
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++)
        memset(grid->edges[side].items + grid->count, 0, SPARE_SLOTS * sizeof(float));
    if (grid->count <= MOST_UNSORTED)
        list_proxies(grid);
    else
        sort_proxies(grid, pool);
}
