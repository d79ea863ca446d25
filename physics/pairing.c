// While the list holds every pair whose boxes overlap, the boxes alone tell what has changed: a pair is new only if its
// earlier boxes were apart, and ends when its present ones are. Otherwise each pair that a search finds is looked up
// and marked as seen, and the rest end.
#include "physics/pairing.h"

#include "physics/clumps.h"
#include "physics/harvest.h"
#include "physics/pairs.h"
#include "physics/slants.h"

enum { KEYS_AHEAD = 8, PAIRS_TO_A_TASK = 32 * PAIRS_TO_A_WORD, PAIRS_TO_A_ROUND = 64 * PAIRS_TO_A_TASK };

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

// Each stage asks for the memory that the next will read.
static void sift_pairs(void *context, const id_pair *found, uint32_t count) {
    pair_search *search = context;
    const carom_world *world = search->fresh.now->world;
    for (const id_pair *end = found + count; found < end;) {
        const uint32_t length = min_index((uint32_t)(end - found), KEYS_TO_A_BATCH);
        for (uint32_t i = 0; i < length; i++)
            prefetch_key(&world->state.pair_index, pair_key(found[i].a, found[i].b, false));
        uint64_t keys[KEYS_TO_A_BATCH];
        uint32_t listed[KEYS_TO_A_BATCH];
        size_t counts[2] = {0, 0};
        for (uint32_t i = 0; i < length; i++, found++) {
            uint32_t index = listed[counts[0]] = pair_between(world, found->a, found->b, false);
            keys[counts[1]] = unordered_key(found->a, found->b);
            counts[0] += index != NO_INDEX;
            counts[1] += index == NO_INDEX;
        }
        for (size_t i = 0; i < counts[1]; i++) {
            PREFETCH(part_at(world, (uint32_t)(keys[i] >> 32)));
            PREFETCH(part_at(world, (uint32_t)keys[i]));
        }
        for (size_t i = 0; i < counts[0] && search->marks; i++) mark_seen(world, listed[i]);
        uint32_t fresh = 0;
        for (uint32_t i = 0; i < counts[1]; i++)
            if (crm_parts_may_pair(world, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i])) keys[fresh++] = keys[i];
        if (fresh) hand_in(&search->fresh, keys, fresh);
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
    const pair_request request = {others, OTHERS, earlier, sift_pairs, are_far_apart, search};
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

static uint32_t find_unseen(part_pair *pairs, uint32_t count) {
    uint32_t ended = 0;
    for (uint32_t i = 0; i < count; i++) {
        ended |= (uint32_t) !(pairs[i].flags & PAIR_SEEN) << i;
        pairs[i].flags &= (uint16_t)~PAIR_SEEN;
    }
    return ended;
}

// A bit for each pair of a round, set if it ends.
typedef struct pair_endings {
    bool by_boxes;
    uint32_t words[PAIRS_TO_A_ROUND / PAIRS_TO_A_WORD];
} pair_endings;

static uint32_t *word_of(pair_endings *endings, uint32_t pair) {
    return &endings->words[pair % PAIRS_TO_A_ROUND / PAIRS_TO_A_WORD];
}

static void find_endings(step *now, void *context, uint32_t begin, uint32_t end) {
    pair_endings *endings = context;
    const pairing_kernels *kernels = PICK_KERNELS(crm_pairing_kernels, now->world->isa);
    for (; begin < end; begin += PAIRS_TO_A_WORD) {
        part_pair *pairs = now->world->state.pairs.items + begin;
        uint32_t count = min_index(end - begin, PAIRS_TO_A_WORD);
        *word_of(endings, begin) =
            endings->by_boxes ? kernels->find_parted(now->world, pairs, count) : find_unseen(pairs, count);
    }
}

// A pair that ends gives its index to a later one, so the last go first. It allocates nothing, since a pair that
// outlived its boxes could never be found again.
static void end_pairs(step *now, bool by_boxes) {
    pair_endings endings;
    endings.by_boxes = by_boxes;
    for (uint32_t end = now->world->state.tally.awake_pairs; end > 0;) {
        const uint32_t begin = (end - 1) / PAIRS_TO_A_ROUND * PAIRS_TO_A_ROUND;
        crm_split_work((task_split){now, begin, end, PAIRS_TO_A_TASK, find_endings, &endings});
        while (end > begin) {
            end = (end - 1) / PAIRS_TO_A_WORD * PAIRS_TO_A_WORD;
            for (uint32_t ended = *word_of(&endings, end); ended; ended ^= 1U << highest_bit(ended))
                crm_remove_pair(now->world, end + highest_bit(ended));
        }
    }
}

// False when memory runs out.
static bool add_pairs(step *now, uint32_t count) {
    carom_world *world = now->world;
    if (!sort_keys(now, count) || !secure(now, crm_reserve_pairs(world, world->state.pairs.count + count)))
        return false;
    const uint64_t *keys = now->scratch->keys.items;
    pair_verdict last = NO_VERDICT;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t coming = keys[min_index(i + KEYS_AHEAD, count - 1)];
        prefetch_key(&world->state.pair_index, coming);
        PREFETCH(part_at(world, (uint32_t)(coming >> 32)));
        PREFETCH(part_at(world, (uint32_t)coming));
        if (i && keys[i] == keys[i - 1]) continue; // a clump's sample may draw a pair twice
        if (!secure(now, crm_add_pair(world, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i], &last))) return false;
    }
    return true;
}

void crm_pair_all_parts(step *now, const aabb *earlier) {
    carom_world *world = now->world;
    world_tally *tally = &world->state.tally;
    crm_grid_rebuild(&world->state.grid, world->pool);
    tally->regrown_proxies = 0;
    pair_search search;
    bool complete = search_grid(now, earlier, &search);
    end_pairs(now, earlier != NULL);
    tally->must_rebuild = has_overflowed(&search.fresh) || !add_pairs(now, search.fresh.count.value);
    tally->crowd_capped = !complete || tally->has_buried;
}
