// The awake pairs, strung together by the parts that move. A replay with many impacts for its pairs makes these chains,
// which take one pass, and then need not search the hashes for the pairs of each part.
#pragma once
#include "base/array.h"

// A link is twice a pair's index, and one more for b. Parts share a chain when their last bits are the same.
typedef struct pair_chains {
    index_array heads; // a power of two of them, or none if there are no chains
    index_array next;  // by link
} pair_chains;

typedef struct step step;

bool crm_reserve_chains(pair_chains *chains, heap *memory, uint32_t pairs);

// Call it before a replay, once the first impacts are booked.
void crm_open_chains(step *now);

// Takes in the pairs that have been made or woken since the last call. False if there are no chains.
bool crm_update_chains(step *now);

static inline uint32_t head_of(const pair_chains *chains, uint32_t index) {
    return 1 + (index & (chains->heads.count - 1));
}

// A chain ends in NO_INDEX.
static inline uint32_t first_link_of(const pair_chains *chains, uint32_t index) {
    return chains->heads.items[head_of(chains, index)];
}
