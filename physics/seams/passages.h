// A passage is a pair at a seam that a callback or a one-way surface is letting through. Such a part must not hide the
// floor from that visitor, or a body in a doorway would fall. Threads that ask about it may be changing the pairs' own
// flags, so passages are noted apart, once a step.
#pragma once
#include "physics/pairs/pairs.h"

// The values in the state's `passages`.
typedef enum passage_kind { NO_PASSAGE, PASSAGE_BY_VETO, PASSAGE_BY_CONTACT } passage_kind;

static inline passage_kind passage_between(const carom_world *world, uint32_t a, uint32_t b) {
    const uint32_t kind = map_get(&world->state.passages, pair_key(a, b, false));
    return kind == NO_INDEX ? NO_PASSAGE : (passage_kind)kind;
}

// When a pair ends, or is judged afresh.
static inline void forget_passage(carom_world *world, const part_pair *pair) {
    if (passage_between(world, pair->a, pair->b))
        crm_map_remove(&world->state.passages, pair_key(pair->a, pair->b, false));
}
