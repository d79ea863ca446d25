// One pass over the contacts of a collision, each in turn.
#pragma once
#include "solver/collision.h"

// The velocities and masses that a solve works on.
typedef struct moving_bodies {
    body_row *velocities;
    const body_row *inverse_masses;
} moving_bodies;

static inline float inverse_or_zero(float value) { return value >= FLT_MIN ? 1 / value : 0; }

static inline float pressure_of(const collision_contact *contact) {
    return contact->points[0].impulse + (contact->point_count == 2 ? contact->points[1].impulse : 0);
}

// Lists the contacts that a solve takes. While one is `bouncing`, which may be NULL, the others that can bounce wait.
void crm_order_contacts(collision *problem, const collision_contact *bouncing);
// Readies all the contacts for a solve from nothing.
void crm_weigh_contacts(collision *problem, const body_row *inverse_masses);
// Returns the largest change of speed that it makes.
float crm_solve_contacts(collision *problem, moving_bodies bodies, bool with_friction);
// Repeats what the last pass with friction did to a contact, so many times over.
void crm_repeat_changes(collision_contact *contact, moving_bodies bodies, float times);
void crm_set_impulse(const collision_contact *contact, collision_point *point, moving_bodies bodies, float impulse);
