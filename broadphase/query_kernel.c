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

static bool query_cells(const moving_grid *grid, const cell_level *level, const cell_range *cells, const aabb *box,
                        slot_visitor *visit, void *context) {
    wide_box wanted = splat_box(*box);
    return search_cells((slot_search){edges_of(grid), overlaps_box, &wanted, visit, context}, grid, level, *cells);
}

const query_kernels KERNEL(crm_query_kernels) = {query_grid, query_cells};
