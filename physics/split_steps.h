// A long step is split into pieces, and the state's `motions` tell only of the last. What is drawn, and what a
// character feels, must follow the whole step. So the motions of the earlier pieces are summed, for the bodies that had
// any.
#pragma once
#include "physics/world.h"

// Seconds. Contacts are made once a step and would go stale in a longer one, so it is split.
#define LONGEST_STEP 0.034F

// For this many movers, awake or not, so that waking needs no more.
bool crm_reserve_early_motions(carom_world *world, uint32_t total);
// After each piece but the last.
void crm_note_early_motions(carom_world *world);
// Before each whole step.
void crm_clear_early_motions(carom_world *world);

// How far the whole of the last step took the centre of a body of any type, and turned it.
body_row crm_whole_motion(const carom_world *world, uint32_t body);
// Makes it as if a body that is not static had been where it is throughout the last step, except to the list of
// moved bodies.
void crm_forget_motion(carom_world *world, uint32_t body);

static inline bool last_step_was_split(const carom_world *world) {
    return world->state.tally.whole_dt > world->state.tally.last_dt;
}
