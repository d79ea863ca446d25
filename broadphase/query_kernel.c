// Searching the grid for one box.
#include "broadphase/runs.h"

typedef struct grid_query {
    const moving_grid *grid;
    box_visitor *visit;
    void *context;
} grid_query;

FORCE_INLINE bool report_slot(void *context, uint32_t slot) {
    const grid_query *query = context;
    return query->visit(query->context, slot_id(query->grid, slot));
}

static bool query_grid(const moving_grid *grid, const aabb *box, box_visitor *visit, void *context) {
    grid_query query = {grid, visit, context};
    for (const cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count && !search_level(grid, level, *box, report_slot, &query)) return false;
    return true;
}

FORCE_INLINE uint32_t overlaps_just_one(const void *wanted, wide_box boxes) {
    const wide_box *two = wanted;
    return overlapping_lanes(two[0], boxes) ^ overlapping_lanes(two[1], boxes);
}

static void query_changes(const moving_grid *grid, const aabb *from, const aabb *to, box_visitor *visit,
                          void *context) {
    grid_query query = {grid, visit, context};
    const wide_box two[2] = {splat_box(*from), splat_box(*to)};
    const slot_search search = {edges_of(grid), overlaps_just_one, two, report_slot, &query};
    for (const cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count) search_near(search, grid, level, aabb_union(*from, *to));
}

static bool query_cells(const moving_grid *grid, const cell_level *level, const cell_range *cells, const aabb *box,
                        slot_visitor *visit, void *context) {
    wide_box wanted = splat_box(*box);
    return search_cells((slot_search){edges_of(grid), overlaps_box, &wanted, visit, context}, grid, level, *cells);
}

const query_kernels KERNEL(crm_query_kernels) = {query_grid, query_changes, query_cells};
