// The sorted order of the moving grid, as the files that build it and search it see it.
#pragma once
#include "broadphase/cells.h"
#include "broadphase/grid.h"

enum { MIN_X, MIN_Y, MAX_X, MAX_Y };

enum {
    // A search tests this many slots at a time in every build.
    BLOCK = 8,
    // The edge arrays end in this many unused slots.
    SPARE_SLOTS = MOST_LANES,

    // The place of a proxy is its bucket, which threads can write without sharing memory. With one of these bits it is
    // instead its slot, since its bucket is too full to look through, or its entry in the tail.
    AT_SLOT = 1 << 29,
    IN_TAIL = 1 << 30,
};

// From `begin` up to but not including `end`.
typedef struct slot_run {
    uint32_t begin, end;
} slot_run;

static inline uint32_t first_fit(const moving_grid *grid, aabb box) {
    uint32_t level = 0;
    while (!level_fits(&grid->levels[level], box_size(box)) && level + 1 < grid->level_count) level++;
    return level;
}

static inline aabb slot_box(const moving_grid *grid, uint32_t slot) {
    return (aabb){{grid->edges[MIN_X].items[slot], grid->edges[MIN_Y].items[slot]},
                  {grid->edges[MAX_X].items[slot], grid->edges[MAX_Y].items[slot]}};
}

static inline void set_slot_box(moving_grid *grid, uint32_t slot, aabb box) {
    grid->edges[MIN_X].items[slot] = box.min.x;
    grid->edges[MIN_Y].items[slot] = box.min.y;
    grid->edges[MAX_X].items[slot] = box.max.x;
    grid->edges[MAX_Y].items[slot] = box.max.y;
}

static inline uint32_t slot_id(const moving_grid *grid, uint32_t slot) {
    return grid->labels.items[grid->proxies.items[slot]].id;
}

static inline uint32_t slot_tag(const moving_grid *grid, uint32_t slot) {
    return grid->labels.items[grid->proxies.items[slot]].tag;
}

static inline slot_run level_slots(const moving_grid *grid, const cell_level *level) {
    return (slot_run){grid->starts.items[level->first], grid->starts.items[level->first + level->size]};
}

// One of `parts` nearly equal parts of a run.
static inline slot_run part_of(slot_run run, uint32_t part, uint32_t parts) {
    if (parts == 1) return run;
    uint64_t length = run.end - run.begin;
    return (slot_run){run.begin + (uint32_t)(length * part / parts),
                      run.begin + (uint32_t)(length * (part + 1) / parts)};
}

// The slots of `count` buckets from `bucket` on. The second run is empty unless they pass the end of the table.
static inline void bucket_runs(const moving_grid *grid, const cell_level *level, uint32_t bucket, uint32_t count,
                               slot_run runs[2]) {
    const uint32_t *starts = grid->starts.items + level->first;
    uint32_t end = min_index(bucket + count, level->size);
    runs[0] = (slot_run){starts[bucket], starts[end]};
    runs[1] = (slot_run){starts[0], starts[bucket + count - end]};
}

// The buckets of the first and the last of some consecutive slots, and the slot after them.
typedef struct block_span {
    uint32_t first, last, next_slot;
} block_span;

static inline uint32_t bucket_of_slot(const moving_grid *grid, const cell_level *level, uint32_t slot) {
    return bucket_at(level, column_at(level, grid->edges[MIN_X].items[slot]),
                     row_at(level, grid->edges[MIN_Y].items[slot]));
}

FORCE_INLINE block_span span_of_block(const moving_grid *grid, const cell_level *level, uint32_t slot, uint32_t count) {
    if (level->size == 1) return (block_span){0, 0, slot + count};
    return (block_span){bucket_of_slot(grid, level, slot), bucket_of_slot(grid, level, slot + count - 1), slot + count};
}

// What lies ahead of a slot: the rest of its cell, the next cell, and the three above. Of two overlapping boxes in one
// level, exactly one lies ahead of the other. This gives what lies ahead of any slot of a span, outside the span.
FORCE_INLINE void runs_ahead(const moving_grid *grid, const cell_level *level, block_span span, slot_run runs[4]) {
    if (level->size == 1) {
        runs[0] = (slot_run){span.next_slot, level_slots(grid, level).end};
        runs[1] = runs[2] = runs[3] = (slot_run){0, 0};
        return;
    }
    bucket_runs(grid, level, span.last, 2, runs);
    runs[0].begin = span.next_slot;
    // Each row starts as far after the one below as the second after the first, or one bucket more.
    bucket_runs(grid, level, bucket_at(level, span.first - 1, 1), span.last - span.first + 4, runs + 2);
}
