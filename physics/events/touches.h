// What the step's begins and ends share with the search for them, and with the call that puts bodies to sleep.
#pragma once
#include "physics/step.h"

static inline float normal_force_of(const carom_world *world, uint32_t index) {
    if (!(world->state.pairs.items[index].flags & PAIR_SOLID)) return 0;
    return contact_force(&world->state.contacts.items[index]);
}

// Whether a pair that has begun to touch is known to do so still, without being measured. Its rows are up to date.
bool crm_surely_touches(const carom_world *world, uint32_t index);

// Sets the scratch's `marks` for the awake pairs whose touch may have begun or ended. False when memory runs out.
bool crm_mark_changing_touches(step *now);

// The same tests as a step's, for a pair in which nothing is awake. A begin is within reserved room, and they all come
// before any end.
void crm_begin_sleeping_touch(carom_world *world, uint32_t index);
void crm_end_sleeping_touch(carom_world *world, uint32_t index);
