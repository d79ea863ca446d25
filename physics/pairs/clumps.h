// Bodies that were put inside one another by the dozen. Such a body is marked as buried, and until it is clear it keeps
// only a sample of its pairs with others like it, has no impacts with dynamic bodies, and gains little speed.
#pragma once
#include "physics/step.h"

static inline bool part_is_buried(const carom_world *world, uint32_t index) {
    return world->state.tally.has_buried &&
           (world->state.movers.items[part_at(world, index)->row].flags & MOVER_BURIED);
}

// Before the bodies in these rows get their first pairs: buries those that lie on one spot.
void crm_bury_newcomers(step *now, index_array rows);
// The grid finds no pairs between the parts of buried bodies, and this reports a few for each in their place.
void crm_sample_clumps(step *now, pair_sink *sink, void *context);
