// After an advance a body is shown part of the way back along its last motion. The simulation's record of that motion
// does not outlast a change of type, disabling or sleep, and is of the centre of mass, which an edit may move. So such
// an edit first keeps a copy, which only what is shown reads, until the next step.
#pragma once
#include "physics/world.h"

// For this many movers, so that keeping never allocates.
bool crm_reserve_shown_motions(carom_world *world, uint32_t total);
// Before such an edit.
void crm_keep_shown_motion(carom_world *world, uint32_t body);
// After a teleport, and before the body's record is used again.
void crm_drop_shown_motion(carom_world *world, uint32_t body);

bool crm_has_shown_motion(const carom_world *world, uint32_t body);
// Where a steady motion would have had a body at a share of the way through the whole of the last step.
body_pose crm_blended_pose(const carom_world *world, uint32_t body, float fraction);
