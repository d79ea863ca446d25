// What the step's begins and ends share with the search for them.
#pragma once
#include "physics/step.h"

static inline float normal_force_of(const carom_world *world, uint32_t index) {
    if (!(world->state.pairs.items[index].flags & PAIR_SOLID)) return 0;
    return contact_force(&world->state.contacts.items[index]);
}

// Sets the scratch's `marks` for the awake pairs whose touch may have begun or ended. False when memory runs out.
bool crm_mark_changing_touches(step *now);
