// The occupied cells of the hash and of the grid, for a debug overlay.
#include "broadphase/slots.h"

enum { REMEMBERED_CELLS = 16 };

typedef struct outliner {
    aabb view;
    cell_visitor *visit;
    void *context;
    const cell_level *level;
    uint32_t level_index;
    // The latest cells of the current bucket, so that a cell is drawn once however many boxes it has.
    vec2 corners[REMEMBERED_CELLS];
    uint32_t count;
} outliner;

static void outline_cell_of(outliner *state, aabb box) {
    aabb cell = cell_outline(state->level, box);
    if (!aabb_overlaps(cell, state->view)) return;
    for (uint32_t i = 0; i < min_index(state->count, REMEMBERED_CELLS); i++)
        if (same_vec2(state->corners[i], cell.min)) return;
    state->corners[state->count++ % REMEMBERED_CELLS] = cell.min;
    state->visit(state->context, cell, state->level_index);
}

// False when the level has no cells to draw. One with a single bucket is a plain list, and is drawn as its bounds.
static bool enter_level(outliner *state, const cell_level *levels, uint32_t index) {
    const cell_level *level = &levels[index];
    state->level = level;
    state->level_index = index;
    if (level->count && level->size == 1 && aabb_overlaps(level->spread.bounds, state->view))
        state->visit(state->context, level->spread.bounds, index);
    return level->count && level->size > 1;
}

void crm_hash_cells(const spatial_hash *hash, aabb view, cell_visitor *visit, void *context) {
    outliner state = {.view = view, .visit = visit, .context = context};
    for (uint32_t i = 0; i < hash->level_count; i++) {
        if (!enter_level(&state, hash->levels, i)) continue;
        const uint32_t *heads = hash->buckets.items + state.level->first;
        for (uint32_t bucket = 0; bucket < state.level->size; bucket++) {
            state.count = 0;
            for (uint32_t entry = heads[bucket]; entry != NO_INDEX; entry = hash->entries.items[entry].next)
                outline_cell_of(&state, hash->entries.items[entry].box);
        }
    }
}

void crm_grid_cells(const moving_grid *grid, aabb view, cell_visitor *visit, void *context) {
    outliner state = {.view = view, .visit = visit, .context = context};
    for (uint32_t i = 0; i < grid->level_count; i++) {
        if (!enter_level(&state, grid->levels, i)) continue;
        const uint32_t *starts = grid->starts.items + state.level->first;
        for (uint32_t bucket = 0; bucket < state.level->size; bucket++) {
            state.count = 0;
            for (uint32_t slot = starts[bucket]; slot < starts[bucket + 1]; slot++)
                if (is_box(slot_box(grid, slot))) outline_cell_of(&state, slot_box(grid, slot));
        }
    }
    crm_hash_cells(&grid->tail, view, visit, context);
}
