// Taking back pending events that tell the game nothing new.
#pragma once
#include "physics/step.h"

// For an edit that has made a shape's pairs anew, though it may touch all that it did. The ends since `moment` are in
// doubt: the next step takes back each one whose shapes begin again, along with that begin.
void crm_doubt_ends(carom_world *world, uint32_t moment);
// Lets them stand, before the game sees them.
void crm_confirm_ends(carom_world *world);

// Makes one hit of those since `moment` that are between the same two shapes and along one way. It uses the scratch's
// keys.
void crm_merge_rattles(step *now, uint32_t moment);
