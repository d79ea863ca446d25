// What the rest of the world may do to a body.
#pragma once
#include "physics/world.h"

// Wakes a body, with all that fell asleep with it; or restarts the clock of one that is awake. Does nothing to a static
// or disabled one. It changes rows, but never those of awake dynamic bodies unless `body` is kinematic.
void crm_wake_body(carom_world *world, uint32_t body);

// After a change to its shapes or their density. Keeps its origin and its velocity, and wakes it.
void crm_update_mass(carom_world *world, uint32_t body);

// Adds to the velocity of a dynamic mover. `arm` is from its centre of mass.
static inline void apply_impulse(body_row *velocity, body_row inverse_mass, vec2 impulse, vec2 arm) {
    velocity->linear.x += inverse_mass.linear.x * impulse.x;
    velocity->linear.y += inverse_mass.linear.y * impulse.y;
    velocity->angular += inverse_mass.angular * cross(arm, impulse);
}
