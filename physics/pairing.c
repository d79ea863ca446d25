#include "physics/pairing.h"

#include "physics/clumps.h"
#include "physics/harvest.h"
#include "physics/pairs.h"
#include "physics/proxies.h"

static void sift_pairs(void *context, const id_pair *found, uint32_t count) {
    key_harvest *harvest = context;
    const carom_world *world = harvest->now->world;
    part_pair *pairs = world->state.pairs.items;
    uint64_t fresh[KEYS_TO_A_BATCH];
    uint32_t fresh_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = pair_between(world, found[i].a, found[i].b, false);
        if (index != NO_INDEX) {
            pairs[index].flags |= PAIR_SEEN;
            if (!(pairs[index].flags & PAIR_ARC)) continue;
            index = pair_between(world, found[i].a, found[i].b, true);
            if (index != NO_INDEX) pairs[index].flags |= PAIR_SEEN;
        } else if (crm_parts_may_pair(world, found[i].a, found[i].b)) {
            fresh[fresh_count++] = unordered_key(found[i].a, found[i].b);
            if (fresh_count < KEYS_TO_A_BATCH) continue;
            hand_in(harvest, fresh, fresh_count);
            fresh_count = 0;
        }
    }
    if (fresh_count) hand_in(harvest, fresh, fresh_count);
}

static void end_unseen_pairs(carom_world *world) {
    for (uint32_t index = world->state.tally.awake_pairs; index-- > 0;) {
        part_pair *pair = &world->state.pairs.items[index];
        if (pair->flags & PAIR_SEEN)
            pair->flags &= (uint16_t)~PAIR_SEEN;
        else
            crm_remove_pair(world, index);
    }
}

void crm_pair_all_parts(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    key_array *keys = &now->scratch->keys;
    enum { OTHERS = 2 };
    const spatial_hash *const others[OTHERS] = {&state->static_hash, &state->sleeper_hash};
    crm_grid_rebuild(&state->grid, world->pool);
    state->tally.regrown_proxies = 0;
    keys->count = 0;
    key_harvest harvest;
    bool complete;
    do {
        harvest = (key_harvest){now, {0}, keys->capacity};
        complete = crm_grid_find_pairs(&state->grid, others, OTHERS, world->pool, sift_pairs, &harvest);
        crm_sample_clumps(now, sift_pairs, &harvest);
    } while (harvest.count.value > harvest.capacity &&
             secure(now, array_reserve(&world->memory, keys, harvest.count.value)));
    end_unseen_pairs(world);

    uint32_t count = harvest.count.value;
    bool added = count <= harvest.capacity && sort_keys(now, count) &&
                 secure(now, crm_reserve_pairs(world, state->pairs.count + count));
    for (uint32_t i = 0; i < count && added; i++) {
        if (i && keys->items[i] == keys->items[i - 1]) continue; // a clump's sample may draw a pair twice
        added = secure(now, crm_add_pair(world, (uint32_t)(keys->items[i] >> 32), (uint32_t)keys->items[i]));
    }
    state->tally.crowd_capped = !complete || state->tally.has_buried;
    state->tally.must_rebuild = !added;
}

typedef struct part_search {
    step *now;
    uint32_t index;
} part_search;

static bool pair_up(void *context, uint32_t other) {
    const part_search *search = context;
    carom_world *world = search->now->world;
    if (other == search->index || pair_between(world, search->index, other, false) != NO_INDEX ||
        !crm_parts_may_pair(world, search->index, other))
        return true;
    return secure(search->now, crm_add_pair(world, search->index, other));
}

void crm_pair_part(step *now, uint32_t index) {
    carom_world *world = now->world;
    part_search search = {now, index};
    if (!crm_query_parts(world, crm_proxy_box(world, part_at(world, index)), pair_up, &search))
        world->state.tally.must_rebuild = true;
}

void crm_pair_new_parts(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    if (!state->tally.has_unpaired && !state->tally.must_rebuild) return;
    row_range rows = awake_rows(world);
    uint32_t count = 0;
    uint32_t parts = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        if (!(state->movers.items[row].flags & MOVER_UNPAIRED)) continue;
        count++;
        FOR_EACH_PART(world, state->movers.items[row].body, index) parts++;
    }
    crm_bury_newcomers(now, count);
    bool singly = parts <= singles_left(state) && !state->tally.must_rebuild;
    // Pairs that come faster than this are of bodies in a heap, which only the grid's own search keeps bounded.
    uint32_t most_pairs = state->pairs.count + 32 * (state->grid.count + 64);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        mover *own = &state->movers.items[row];
        if (!(own->flags & MOVER_UNPAIRED)) continue;
        own->flags &= (uint16_t) ~(MOVER_UNPAIRED | MOVER_RECENTRED);
        singly = singly && state->pairs.count < most_pairs;
        if (!singly) continue;
        FOR_EACH_PART(world, own->body, index) {
            if (part_at(world, index)->place == PLACE_AWAKE) crm_pair_part(now, index);
        }
    }
    state->tally.has_unpaired = false;
    if (!singly) crm_pair_all_parts(now);
}
