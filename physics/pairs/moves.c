// Giving a few parts new boxes without rebuilding the grid. A pair can begin or end only if one part's box overlaps
// just one of the other's two, the old and the new. Those are sought before the moves, and then among the boxes that
// moved.
#include "physics/harvest.h"
#include "physics/pairs/pairing.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"

enum { MOVES_TO_A_TASK = 32, KEYS_AHEAD = 8 };

typedef struct change_search {
    key_harvest *harvest;
    const box_move *move;
    uint32_t count;
    uint64_t keys[KEYS_TO_A_BATCH];
} change_search;

typedef struct change_job {
    key_harvest harvest;
    bool moved;
} change_job;

static bool note_change(void *context, uint32_t other) {
    change_search *search = context;
    if (other == search->move->part) return true;
    search->keys[search->count++] = pair_key(search->move->part, other, false);
    if (search->count < KEYS_TO_A_BATCH) return true;
    hand_in(search->harvest, search->keys, search->count);
    search->count = 0;
    return true;
}

static bool note_if_changed(void *context, uint32_t other) {
    const change_search *search = context;
    const carom_world *world = search->harvest->now->world;
    const box_move *move = search->move;
    if (other == move->part) return true;
    aabb box = crm_proxy_box(world, part_at(world, other));
    return aabb_overlaps(move->from, box) == aabb_overlaps(move->to, box) || note_change(context, other);
}

static void seek_changes(step *now, void *context, uint32_t begin, uint32_t end) {
    const world_state *state = &now->world->state;
    enum { HASHES = 3 }; // the level's is last, so that a part which shuns it can stop short
    const spatial_hash *const hashes[HASHES] = {&state->grid.tail, &state->sleeper_hash, &state->static_hash};
    change_job *job = context;
    change_search search;
    search.harvest = &job->harvest;
    search.count = 0;
    for (search.move = now->scratch->moves.items + begin; search.move < now->scratch->moves.items + end;
         search.move++) {
        aabb both = aabb_union(search.move->from, search.move->to);
        const bool is_aloof = shuns_the_level(now->world, part_at(now->world, search.move->part));
        for (size_t i = 0; i < (job->moved ? 1U : HASHES - (size_t)is_aloof); i++)
            if (hashes[i]->count) crm_hash_query(hashes[i], both, note_if_changed, &search);
        if (!job->moved) crm_grid_query_changes(&state->grid, search.move->from, search.move->to, note_change, &search);
    }
    if (search.count) hand_in(search.harvest, search.keys, search.count);
}

// Adds to the scratch's keys. False when memory runs out.
static bool list_changes(step *now, bool moved) {
    key_array *keys = &now->scratch->keys;
    for (;;) {
        change_job job = {{now, {keys->count}, keys->capacity}, moved};
        crm_split_work((task_split){now, 0, now->scratch->moves.count, MOVES_TO_A_TASK, seek_changes, &job});
        uint32_t count = job.harvest.count.value;
        if (count <= keys->capacity) {
            keys->count = count;
            return true;
        }
        if (!secure(now, array_reserve(&now->world->memory, keys, count))) return false;
    }
}

static bool settle_pair(step *now, uint32_t a, uint32_t b, pair_verdict *last) {
    carom_world *world = now->world;
    if (aabb_overlaps(crm_proxy_box(world, part_at(world, a)), crm_proxy_box(world, part_at(world, b))))
        return secure(now, crm_ensure_pair(world, a, b, last));
    uint32_t pair = pair_between(world, a, b, false);
    if (pair == NO_INDEX) return true;
    bool has_second = world->state.pairs.items[pair].flags & PAIR_ARC;
    crm_remove_pair(world, pair);
    pair = has_second ? pair_between(world, a, b, true) : NO_INDEX;
    if (pair != NO_INDEX) crm_remove_pair(world, pair);
    return true;
}

bool crm_move_boxes(step *now) {
    world_state *state = &now->world->state;
    step_scratch *scratch = now->scratch;
    if (!scratch->moves.count) return true;
    scratch->keys.count = 0;
    if (!list_changes(now, false)) return false;
    for (const box_move *move = scratch->moves.items; move < scratch->moves.items + scratch->moves.count; move++)
        crm_grid_move(&state->grid, move->proxy, move->to);
    state->tally.regrown_proxies += scratch->moves.count;
    bool complete = list_changes(now, true) && sort_keys(now, scratch->keys.count);
    scratch->keys.count = crm_drop_repeats(scratch->keys.items, scratch->keys.count);
    const uint64_t *keys = scratch->keys.items;
    pair_verdict last = NO_VERDICT;
    for (uint32_t i = 0; i < scratch->keys.count && complete; i++) {
        claim_key(&state->pair_index, keys[min_index(i + KEYS_AHEAD, scratch->keys.count - 1)]);
        complete = settle_pair(now, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i], &last);
    }
    state->tally.must_rebuild = !complete;
    return complete;
}
