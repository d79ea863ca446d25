// A body whose velocity changes at a stroke strikes what it rests against. Soft contacts would pass that through a row
// or a stack as a bounce, so its pairs are made to land afresh, which admission leaves to the replay.
#pragma once
#include "physics/world.h"

// Whether a dynamic body is asleep or has been lying against something, outside a crowd. One whose velocity the game
// sets at every step has not: that is a steady push, and too common to replay.
bool crm_is_lying_still(const carom_world *world, uint32_t body);

// For a body that is awake, with its velocities.
void crm_jolt_body(carom_world *world, uint32_t body, body_row before, body_row after);
