// While the list holds every pair whose boxes overlap, the boxes alone tell what has changed: a pair is new only if its
// earlier boxes were apart, and ends when its present ones are. Otherwise each pair that a search finds is looked up
// and marked as seen, and the rest end.
#include "physics/pairs/pairing.h"

#include "physics/harvest.h"
#include "physics/pairs/clumps.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/pairs/slants.h"

typedef struct pair_search {
    key_harvest fresh;
    bool marks; // what it finds with PAIR_SEEN, since the boxes do not tell
} pair_search;

aabb *crm_room_for_earlier_boxes(step *now) {
    const world_state *state = &now->world->state;
    // Where pairs are fewer than parts, looking them up is cheaper than the copy.
    if (!pairs_are_complete(state) || state->tally.awake_pairs < state->grid.count) return NULL;
    if (!secure(now, array_reserve(&now->world->memory, &now->scratch->earlier_boxes, state->grid.count))) return NULL;
    return now->scratch->earlier_boxes.items;
}

static void mark_seen(const carom_world *world, uint32_t index) {
    part_pair *pairs = world->state.pairs.items;
    pairs[index].flags |= PAIR_SEEN;
    if (!(pairs[index].flags & PAIR_ARC)) return;
    uint32_t second = pair_between(world, pairs[index].a, pairs[index].b, true);
    if (second != NO_INDEX) pairs[second].flags |= PAIR_SEEN;
}

// Hands in a key for each lobe of those that may pair.
static void hand_in_allowed(key_harvest *fresh, const uint64_t *keys, size_t count) {
    const carom_world *world = fresh->now->world;
    uint64_t allowed[2 * KEYS_TO_A_BATCH];
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = (uint32_t)(keys[i] >> 32);
        const uint32_t b = (uint32_t)keys[i];
        if (!crm_parts_may_pair(world, a, b)) continue;
        allowed[kept] = keys[i];
        allowed[kept + 1] = keys[i] | SECOND_LOBE_KEY;
        kept += lobe_count(part_at(world, a)->kind, part_at(world, b)->kind);
    }
    if (kept) hand_in(fresh, allowed, kept);
}

// Each stage asks for the memory that the next will read.
static void sift_pairs(void *context, const id_pair *found, uint32_t count) {
    pair_search *search = context;
    const carom_world *world = search->fresh.now->world;
    for (const id_pair *end = found + count; found < end;) {
        const uint32_t length = min_index((uint32_t)(end - found), KEYS_TO_A_BATCH);
        uint64_t keys[KEYS_TO_A_BATCH];
        uint32_t listed[KEYS_TO_A_BATCH];
        for (size_t i = 0; i < length; i++, found++) keys[i] = pair_key(found->a, found->b, false);
        crm_map_get_all(&world->state.pair_index, keys, length, listed);
        size_t known = 0;
        size_t unknown = 0;
        for (size_t i = 0; i < length; i++) {
            const bool is_known = is_index(listed[i]);
            keys[unknown] = keys[i];
            listed[known] = listed[i];
            known += is_known;
            unknown += !is_known;
        }
        for (size_t i = 0; i < unknown; i++) {
            PREFETCH(part_at(world, (uint32_t)(keys[i] >> 32)));
            PREFETCH(part_at(world, (uint32_t)keys[i]));
        }
        if (search->marks) {
            for (size_t i = 0; i < known; i++) PREFETCH(&world->state.pairs.items[listed[i]].flags);
            for (size_t i = 0; i < known; i++) mark_seen(world, listed[i]);
        }
        hand_in_allowed(&search->fresh, keys, unknown);
    }
}

static bool are_far_apart(void *context, uint32_t a, uint32_t b) {
    return crm_parts_stayed_clear(((const pair_search *)context)->fresh.now->world, a, b);
}

// Gathers the keys of the new pairs. False if the crowd cap dropped any.
static bool search_grid(step *now, const aabb *earlier, pair_search *search) {
    carom_world *world = now->world;
    const world_state *state = &world->state;
    enum { OTHERS = 2 };
    const spatial_hash *const others[OTHERS] = {&state->static_hash, &state->sleeper_hash};
    const bool has_aloof =
        !state->tally.static_sensors && row_count(rows_of(world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE));
    const pair_request request = {
        others,       OTHERS, earlier, sift_pairs, are_far_apart, search, has_aloof ? &state->static_hash : NULL,
        TAG_KINEMATIC};
    key_array *keys = &now->scratch->keys;
    keys->count = 0;
    bool complete;
    do {
        *search = (pair_search){{now, {0}, keys->capacity}, !earlier};
        complete = crm_grid_find_pairs(&state->grid, &request, world->pool);
        crm_sample_clumps(now, sift_pairs, search);
    } while (has_overflowed(&search->fresh) &&
             secure(now, array_reserve(&world->memory, keys, search->fresh.count.value)));
    return complete;
}

void crm_pair_all_parts(step *now, const aabb *earlier) {
    carom_world *world = now->world;
    world_tally *tally = &world->state.tally;
    crm_grid_rebuild(&world->state.grid, world->pool);
    tally->regrown_proxies = 0;
    pair_search search;
    bool complete = search_grid(now, earlier, &search);
    bool overflowed = has_overflowed(&search.fresh);
    tally->must_rebuild = !crm_turn_pairs_over(now, overflowed ? 0 : search.fresh.count.value, earlier) || overflowed;
    tally->crowd_capped = !complete || tally->has_buried;
}
