#include "physics/impacts/pair_chains.h"

#include "physics/step.h"

#include <string.h>

// Chaining this many pairs costs as much as the searches of one impact.
enum { PAIRS_TO_AN_IMPACT = 128 };

static uint32_t head_count(uint32_t pairs) { return 2U << highest_bit(pairs | 1); }

bool crm_reserve_chains(pair_chains *chains, heap *memory, uint32_t pairs) {
    return array_reserve_tight(memory, &chains->heads, head_count(pairs) + 1) &&
           array_reserve(memory, &chains->next, 2 * pairs);
}

void crm_open_chains(step *now) {
    pair_chains *chains = &now->scratch->chains;
    const uint32_t pairs = now->world->state.tally.awake_pairs;
    chains->heads.count = chains->next.count = 0;
    if (pairs / PAIRS_TO_AN_IMPACT >= now->scratch->queue.count ||
        !secure(now, crm_reserve_chains(chains, &now->world->memory, pairs)))
        return;
    chains->heads.count = head_count(pairs);
    memset(chains->heads.items, 0xFF, (chains->heads.count + 1) * sizeof(uint32_t));
}

// The level's parts would make long chains, and go to the spare head.
FORCE_INLINE void add_link(pair_chains chains, size_t link, uint32_t index, uint32_t row) {
    uint32_t *head = &chains.heads.items[head_of(&chains, index) & (0U - (row != STILL_ROW))];
    chains.next.items[link] = *head;
    *head = (uint32_t)link;
}

bool crm_update_chains(step *now) {
    pair_chains *chains = &now->scratch->chains;
    const uint32_t end = now->world->state.tally.awake_pairs;
    if (!chains->heads.count || !secure(now, array_reserve(&now->world->memory, &chains->next, 2 * end))) return false;
    const pair_chains own = *chains; // a copy, which the links cannot alias
    const part_pair *pairs = now->world->state.pairs.items;
    UNROLL for (size_t i = own.next.count / 2; i < end; i++) {
        add_link(own, 2 * i, pairs[i].a, pairs[i].row_a);
        add_link(own, 2 * i + 1, pairs[i].b, pairs[i].row_b);
    }
    chains->next.count = 2 * end;
    return true;
}
