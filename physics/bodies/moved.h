// Which bodies the last call moved. Most are awake and show it by their last motion. Those that may no longer do so are
// listed, each once. Room for every mover is reserved, and only a step can give a body a motion, so it never runs out.
#pragma once
#include "physics/world.h"

// For a body that has moved in this call, or in the last.
void crm_list_as_moved(carom_world *world, uint32_t body);
// Before each further step of a call, in which any of them may stand still.
void crm_list_moving_bodies(carom_world *world);
// Before the first step of a call.
void crm_clear_moved(carom_world *world);
