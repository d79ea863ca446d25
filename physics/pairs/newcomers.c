// Finding the pairs of the bodies that the game has made, moved or changed since the last step.
#include "physics/pairs/clumps.h"
#include "physics/pairs/pair_walks.h"
#include "physics/pairs/pairing.h"
#include "physics/pairs/proxies.h"

typedef struct part_search {
    step *now;
    uint32_t index;
} part_search;

static bool pair_up(void *context, uint32_t other) {
    const part_search *search = context;
    return secure(search->now, crm_ensure_pair(search->now->world, search->index, other, &NO_VERDICT));
}

static void pair_part(step *now, uint32_t index) {
    carom_world *world = now->world;
    part_search search = {now, index};
    if (!crm_query_partners(world, index, pair_up, &search)) world->state.tally.must_rebuild = true;
}

// Their rows, in the room of the scratch's `actor_of`, which is free until the islands.
static index_array take_newcomers(carom_world *world) {
    index_array rows = {.items = world->scratch->actor_of.items, .capacity = world->scratch->actor_of.capacity};
    mover *movers = world->state.movers.items;
    for (row_range awake = awake_rows(world); awake.begin < awake.end; awake.begin++) {
        uint16_t *flags = &movers[awake.begin].flags;
        if (!(*flags & (MOVER_UNPAIRED | MOVER_RECENTRED))) continue;
        if (*flags & MOVER_UNPAIRED) array_push(&rows, awake.begin);
        *flags &= (uint16_t) ~(MOVER_UNPAIRED | MOVER_RECENTRED);
    }
    world->state.tally.has_unpaired = false;
    return rows;
}

// False if they turn out to be too many.
static bool pair_singly(step *now, index_array rows) {
    carom_world *world = now->world;
    const world_state *state = &world->state;
    const uint32_t most_parts = singles_left(state, NEW_PART_COST);
    uint32_t parts = 0;
    for (uint32_t i = 0; i < rows.count && parts <= most_parts; i++)
        FOR_EACH_PART(world, body_in_row(world, rows.items[i]), index) parts++;
    if (parts > most_parts || state->tally.must_rebuild) return false;
    // Pairs that come faster than this are of bodies in a heap, which only the grid's own search keeps bounded.
    const uint32_t most_pairs = state->pairs.count + 32 * (state->grid.count + 64);
    for (uint32_t i = 0; i < rows.count; i++) {
        if (state->pairs.count >= most_pairs) return false;
        FOR_EACH_PART(world, body_in_row(world, rows.items[i]), index) {
            if (part_at(world, index)->place == PLACE_AWAKE) pair_part(now, index);
        }
    }
    return true;
}

void crm_pair_new_parts(step *now) {
    carom_world *world = now->world;
    if (!world->state.tally.has_unpaired && !world->state.tally.must_rebuild) return;
    index_array rows = take_newcomers(world);
    crm_bury_newcomers(now, rows);
    if (pair_singly(now, rows)) return;
    // With room ahead, this search may serve for the end of the step too.
    world->state.tally.snug_steps = world->state.tally.box_age = 0;
    crm_renew_boxes(now, NULL);
    crm_pair_all_parts(now, NULL);
}

static void sort_placed_pair(void *context, uint32_t pair, uint32_t other) {
    (void)other;
    crm_set_pair_awake(context, pair, has_awake_part(context, pair));
}

void crm_pair_placed_sensors(step *now) {
    carom_world *world = now->world;
    const placed_sensors *placed = &world->state.tally.placed;
    for (uint32_t i = 0; i < placed->count; i++)
        if (part_at(world, placed->parts[i])->place == PLACE_STATIC) pair_part(now, placed->parts[i]);
    crm_visit_placed_pairs(world, sort_placed_pair, world);
}
