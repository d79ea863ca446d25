// A motor, a conveyor or a drift through empty space may be slower than a body at rest ever trembles, and must not stop
// for that.
#pragma once
#include "physics/step.h"

// Restarts the clock toward sleep of each awake body that is ready for it, but is keeping up with a motor, a drive or a
// conveyor, or is adrift. One that is stalled, as against a stop, is left to sleep. Returns whether there was any.
bool crm_rouse_driven_bodies(const step *now);

// Whether a motor of the island is asked to move, whether or not it can.
bool crm_has_running_motor(const step *now, const island *subject);
