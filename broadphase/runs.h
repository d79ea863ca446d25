// Reading a range of cells of the grid. The cells of a row are one run of slots, which is tested a block at a time.
#pragma once
#define AT_MOST_EIGHT_LANES // see BLOCK
#include "broadphase/lanes.h"

// A search tests this many rows side by side.
enum { ROWS_AT_ONCE = 3 };

// A bit for each lane whose box a search wants.
typedef uint32_t box_test(const void *wanted, wide_box boxes);

typedef struct slot_search {
    edge_arrays edges;
    box_test *test;
    const void *wanted;
    slot_visitor *visit;
    void *context;
} slot_search;

FORCE_INLINE uint32_t overlaps_box(const void *wanted, wide_box boxes) {
    return overlapping_lanes(*(const wide_box *)wanted, boxes);
}

// A bit for each wanted slot, of the block at the start of a run.
FORCE_INLINE uint32_t test_block(slot_search search, slot_run run) {
    uint32_t length = min_index(run.end - run.begin, BLOCK);
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < (LANES > 1 ? BLOCK : length); i += LANES)
        lanes |= search.test(search.wanted, load_slots(search.edges, (size_t)run.begin + i)) << i;
    return lanes & ((1U << length) - 1);
}

FORCE_INLINE bool search_run(slot_search search, slot_run run) {
    for (; run.begin < run.end; run.begin += BLOCK) {
        for (uint32_t lanes = test_block(search, run); lanes; lanes &= lanes - 1)
            if (!search.visit(search.context, run.begin + lowest_bit(lanes))) return false;
    }
    return true;
}

// Searches short runs side by side, which leaves one loop to mispredict instead of several.
FORCE_INLINE bool search_runs(slot_search search, slot_run runs[ROWS_AT_ONCE]) {
    uint32_t longest = 0;
    UNROLL for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) longest = max_index(longest, runs[i].end - runs[i].begin);
    for (;; longest -= BLOCK) {
        uint32_t lanes = 0;
        UNROLL for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) lanes |= test_block(search, runs[i]) << (i * BLOCK);
        for (; lanes; lanes &= lanes - 1) {
            if (!search.visit(search.context, runs[lowest_bit(lanes) / BLOCK].begin + lowest_bit(lanes) % BLOCK))
                return false;
        }
        if (longest <= BLOCK) return true;
        UNROLL for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
            runs[i].begin = min_index(runs[i].begin + BLOCK, runs[i].end);
        }
    }
}

// Visits the wanted slots of `cells`, and maybe some of other cells. False if the visitor stopped it.
FORCE_INLINE bool search_cells(slot_search search, const moving_grid *grid, const cell_level *level, cell_range cells) {
    if (!is_walkable(level, cells)) return search_run(search, level_slots(grid, level));
    const uint32_t *starts = grid->starts.items + level->first;
    uint32_t columns = (uint32_t)span_length(cells.columns);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row += ROWS_AT_ONCE) {
        slot_run runs[ROWS_AT_ONCE];
        uint32_t farthest = 0; // no two rows share a bucket, so one at most passes the end of the table
        UNROLL for (uint32_t i = 0; i < ROWS_AT_ONCE; i++) {
            // A row that is not wanted repeats the last, with no slots, so that it touches no more memory.
            bool wanted = row + i <= cells.rows.last;
            uint32_t bucket = bucket_at(level, cells.columns.first, wanted ? row + i : cells.rows.last);
            uint32_t end = bucket + (columns & (0U - wanted));
            runs[i] = (slot_run){starts[bucket], starts[min_index(end, level->size)]};
            farthest = max_index(farthest, end);
        }
        if (!search_runs(search, runs)) return false;
        if (farthest > level->size && !search_run(search, (slot_run){starts[0], starts[farthest - level->size]}))
            return false;
    }
    return true;
}

// Visits the wanted slots of a level, all of which overlap a box.
FORCE_INLINE bool search_near(slot_search search, const moving_grid *grid, const cell_level *level, aabb box) {
    box = box_intersection(box, level->spread.bounds);
    if (!is_box(box)) return true;
    if (level->size == 1) return search_run(search, level_slots(grid, level));
    return search_cells(search, grid, level, cells_near(level, box));
}

// Visits the slots of a level that overlap a box.
FORCE_INLINE bool search_level(const moving_grid *grid, const cell_level *level, aabb box, slot_visitor *visit,
                               void *context) {
    wide_box wanted = splat_box(box_intersection(box, level->spread.bounds));
    return search_near((slot_search){edges_of(grid), overlaps_box, &wanted, visit, context}, grid, level, box);
}
