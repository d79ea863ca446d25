// Pairing the grid by a search for each box's partners.
#include "broadphase/runs.h"

typedef struct partner_search {
    pair_batch *batch;
    uint32_t seeker; // a proxy, or the id of an outsider
    aabb box;        // of an outsider
} partner_search;

FORCE_INLINE bool pair_with_slot(void *context, uint32_t slot) {
    const partner_search *state = context;
    const moving_grid *grid = state->batch->grid;
    const aabb *earlier = state->batch->request->earlier_boxes;
    uint32_t other = grid->proxies.items[slot];
    bool known = earlier && aabb_overlaps(earlier[state->seeker], earlier[other]);
    if (!known && grid->labels.items[state->seeker].tag != grid->labels.items[other].tag)
        add_pair(state->batch, grid->labels.items[state->seeker].id, grid->labels.items[other].id);
    return true;
}

FORCE_INLINE bool pair_with_outsider(void *context, uint32_t slot) {
    const partner_search *state = context;
    add_outsider(state->batch, slot, state->box, state->seeker);
    return true;
}

static void pair_across(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch) {
    wide_box bounds = splat_box(level->spread.bounds);
    const slot_search meeting = {.edges = edges_of(grid), .test = overlaps_box, .wanted = &bounds};
    for (; slots.begin < slots.end; slots.begin += BLOCK) {
        for (uint32_t lanes = test_block(meeting, slots); lanes; lanes &= lanes - 1) {
            uint32_t slot = slots.begin + lowest_bit(lanes);
            partner_search state = {.batch = batch, .seeker = grid->proxies.items[slot]};
            search_level(grid, level, slot_box(grid, slot), pair_with_slot, &state);
        }
    }
}

typedef struct stranger_search {
    partner_search partners;
    uint32_t slot, common_tag;
} stranger_search;

// Two strangers find each other, so the earlier makes the pair.
FORCE_INLINE bool pair_with_later(void *context, uint32_t slot) {
    stranger_search *state = context;
    bool found_before = slot <= state->slot && slot_tag(state->partners.batch->grid, slot) != state->common_tag;
    return found_before || pair_with_slot(&state->partners, slot);
}

static void pair_strangers(const moving_grid *grid, const cell_level *level, slot_run slots, uint32_t common_tag,
                           pair_batch *batch) {
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (slot_tag(grid, slot) == common_tag) continue;
        stranger_search state = {{.batch = batch, .seeker = grid->proxies.items[slot]}, slot, common_tag};
        search_level(grid, level, slot_box(grid, slot), pair_with_later, &state);
    }
}

static void pair_outsider(const moving_grid *grid, const cell_level *level, aabb box, uint32_t id, pair_batch *batch) {
    partner_search state = {batch, id, box};
    search_level(grid, level, box, pair_with_outsider, &state);
}

const partner_kernels KERNEL(crm_partner_kernels) = {pair_strangers, pair_across, pair_outsider};
