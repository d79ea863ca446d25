// How hard surfaces bounce, and the whole of a collision at one point.
#pragma once
#include "solver/rows.h"
#include <carom/types.h>

// How fast surfaces part after closing at `speed`. Restitution sets in above `threshold`, and falls with speed.
float crm_parting_speed(const carom_mix *mix, float threshold, float speed);

// A body that is as free along one axis as along the other, or one that nothing can move.
typedef struct struck_body {
    body_row velocity;
    float inverse_mass, inverse_inertia;
    float normal_arm, tangent_arm; // from its centre to the point, crossed with the normal and with it turned right
} struck_body;

// Poisson's rule with Coulomb's friction, for a point that is closing. Returns the normal impulse; or zero, with
// nothing done, if the point would not part, or where turning is so much easier than moving that rounding would decide.
float crm_bounce_at_point(struck_body *a, struck_body *b, vec2 normal, const carom_mix *mix, float threshold);
