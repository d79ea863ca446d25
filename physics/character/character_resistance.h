// What lies beyond a body that a character pushes.
#pragma once
#include "physics/shapes/parts.h"

typedef struct resistance {
    float force;
    float arm; // its torque about the centre of mass, over its force
} resistance;

// The greatest force with which the body pressed flat on a dynamic one in the last step, along the unit direction
// `way`, and that with which its joints held it back. A round or slanted contact does not count, since more force would
// shoot one of the two out of it; nor does a slanted rope or rod, which would swing the body off the ground.
resistance crm_resistance_beyond(const carom_world *world, uint32_t body, vec2 way);
