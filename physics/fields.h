// What the rest of the world may do to force fields.
#pragma once
#include "physics/world.h"

// At the start of a step: adds each field's force to the `force` and `torque` of the awake dynamic movers within it,
// and gives them MOVER_PUSHED. Returns how many parts it visited.
uint32_t crm_apply_fields(carom_world *world, float dt);
// After every body has moved by minus `origin`.
void crm_shift_fields(carom_world *world, dvec2 origin);
// Folds the state of all fields into a digest.
uint64_t crm_digest_fields(const carom_world *world, uint64_t digest);
