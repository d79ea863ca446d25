#include "broadphase/crowd.h"

enum {
    CROWD_SIZE = 24,
    // The pairs with others in a crowd that a proxy's scan keeps: in its own level, and in each other level.
    KEPT_WITHIN = 16,
    KEPT_ACROSS = 4,
};

// Boxes nearly coincide when no side of one is farther from the other's than this fraction of its size. Shapes that
// do not overlap cannot lie two dozen deep within it unless their boxes have a hundred times their area.
#define COINCIDENCE 0.25F

typedef struct crowd_search {
    const moving_grid *grid;
    aabb box;
    vec2 tolerance;
    uint32_t tag, found;
} crowd_search;

static bool is_within(vec2 a, vec2 b, vec2 tolerance) {
    return (fabsf(a.x - b.x) <= tolerance.x) & (fabsf(a.y - b.y) <= tolerance.y);
}

static bool count_coincident(void *context, uint32_t slot) {
    crowd_search *search = context;
    aabb box = slot_box(search->grid, slot);
    if (is_within(box.min, search->box.min, search->tolerance) &&
        is_within(box.max, search->box.max, search->tolerance)) {
        uint32_t tag = slot_tag(search->grid, slot);
        search->found += tag != search->tag && !(tag & TAG_NEVER_CAPPED);
    }
    return search->found < CROWD_SIZE;
}

static bool finds_crowd(const moving_grid *grid, const cell_level *level, uint32_t slot) {
    aabb box = slot_box(grid, slot);
    crowd_search search = {grid, box, scale(box_size(box), COINCIDENCE), slot_tag(grid, slot), 0};
    if (search.tag & TAG_NEVER_CAPPED) return false;
    aabb corners = {sub(box.min, search.tolerance), add(box.min, search.tolerance)};
    cell_range cells = {{column_at(level, corners.min.x), column_at(level, corners.max.x)},
                        {row_at(level, corners.min.y), row_at(level, corners.max.y)}};
    // A box that coincides holds the whole of this one's core. Only such a box overlaps the core turned inside out.
    aabb inverted_core = {sub(box.max, search.tolerance), corners.max};
    return !kernels_of(grid)->search(grid, level, &cells, &inverted_core, count_coincident, &search);
}

void crm_mark_crowds(moving_grid *grid) {
    uint32_t next_free = grid->count;
    for (uint32_t i = grid->level_count; i-- > 0;) {
        const cell_level *level = &grid->levels[i];
        const uint32_t *starts = grid->starts.items + level->first;
        for (uint32_t bucket = level->size; bucket-- > 0;) {
            bool full = starts[bucket + 1] - starts[bucket] > CROWDED_BUCKET;
            for (uint32_t slot = starts[bucket + 1]; slot-- > starts[bucket];) {
                if (full && finds_crowd(grid, level, slot))
                    grid->skips.count = grid->count;
                else
                    next_free = slot;
                grid->skips.items[slot] = next_free;
            }
        }
    }
}

typedef struct capped_scan {
    const moving_grid *grid;
    const cell_level *level;
    pair_batch *batch;
    aabb box;
    uint32_t id, tag;
    uint32_t allowance;
    bool dropped;
} capped_scan;

// Once it has dropped a pair, the scan steps over crowds without looking at them.
static void scan_run(capped_scan *scan, slot_run run) {
    const moving_grid *grid = scan->grid;
    for (uint32_t slot = run.begin; slot < run.end; slot++) {
        if (scan->dropped) slot = grid->skips.items[slot];
        if (slot >= run.end) return;
        aabb box = slot_box(grid, slot);
        if (!aabb_overlaps(box, scan->box) || slot_tag(grid, slot) == scan->tag) continue;

        if (in_crowd(grid, slot)) {
            scan->dropped = scan->allowance == 0;
            if (scan->dropped) continue;
            scan->allowance--;
        }
        add_pair(scan->batch, scan->id, slot_id(grid, slot));
    }
}

static void scan_own_level(capped_scan *scan, uint32_t slot) {
    slot_run runs[4];
    runs_ahead(scan->grid, scan->level, span_of_block(scan->grid, scan->level, slot, 1), runs);
    for (size_t i = 0; i < COUNT_OF(runs); i++) scan_run(scan, runs[i]);
}

static void scan_other_level(capped_scan *scan) {
    const cell_level *level = scan->level;
    aabb box = box_intersection(scan->box, level->spread.bounds);
    if (!is_box(box)) return;
    cell_range cells = cells_near(level, box);
    if (!is_walkable(level, cells)) {
        scan_run(scan, level_slots(scan->grid, level));
        return;
    }
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        slot_run runs[2];
        uint32_t bucket = bucket_at(level, cells.columns.first, row);
        bucket_runs(scan->grid, level, bucket, (uint32_t)span_length(cells.columns), runs);
        for (size_t i = 0; i < COUNT_OF(runs); i++) scan_run(scan, runs[i]);
    }
}

bool crm_pair_crowded(const moving_grid *grid, const cell_level *level, uint32_t slot, pair_batch *batch) {
    slot_run members = level_slots(grid, level);
    bool own = members.begin <= slot && slot < members.end;
    capped_scan scan = {.grid = grid,
                        .level = level,
                        .batch = batch,
                        .box = slot_box(grid, slot),
                        .id = slot_id(grid, slot),
                        .tag = slot_tag(grid, slot),
                        .allowance = own ? KEPT_WITHIN : KEPT_ACROSS};
    if (own)
        scan_own_level(&scan, slot);
    else
        scan_other_level(&scan);
    return !scan.dropped;
}
