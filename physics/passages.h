// A passage is a pair at a seam that a callback or a one-way surface is letting through. Such a part hides no edge from
// that visitor, or a body in a doorway would lose the floor. Threads that ask about it may be changing the pairs' own
// flags, so passages are noted apart, once a step.
#pragma once
#include "physics/pairs.h"

static inline bool is_a_passage(const carom_world *world, uint32_t a, uint32_t b) {
    return map_get(&world->state.passages, pair_key(a, b, false)) != NO_INDEX;
}

// When a pair ends, or is judged afresh.
static inline void forget_passage(carom_world *world, const part_pair *pair) {
    if (is_a_passage(world, pair->a, pair->b))
        crm_map_remove(&world->state.passages, pair_key(pair->a, pair->b, false));
}
