// Telling an island that is at rest from one that is only slow. Both tests come after its solve.
#pragma once
#include "physics/step.h"

// The square of the speed of its rim, if it is a disc. Its reach would not tell, since a wheel has none.
static inline float rim_speed_squared(const step *now, uint32_t solver_row, body_row velocity) {
    const mover_detail *own = &now->world->state.details.items[now->scratch->mover_rows.items[solver_row]];
    return 2 * square(velocity.angular) * own->inertia / own->mass;
}

// Balls that set off down a gentle slope are slow for a long while, but are not at rest. Nor is a mechanism that is in
// no hurry to stop, like a door on a soft spring or a lift that is about to turn back. Their rest is only not counted
// meanwhile, so that bodies which tremble to and fro do fall asleep. The fastest body speaks for its island, since in
// a heap some body is always gaining, but seldom that one.
bool crm_is_under_way(const step *now, const island *subject);

// Whether it may be setting off from rest. Its bodies may have rested for long while another kept them awake, and be
// alone for the first time.
bool crm_is_setting_off(const step *now, const island *subject);
